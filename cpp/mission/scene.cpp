// The scene: a mission as JSON. It reaches the built-in simulator as a string, and the ARGoS loop functions inside
// the experiment file.
#include "controllers/json.hpp"
#include "controllers/random.hpp"
#include "cpp/mission/mission.hpp"

namespace swarmsmith {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::invalid_argument("the scene has an invalid " + what);
}

float number(const Json& value) { return float(value.number()); }
Point point(const Json& pair) { return {number(pair.at(0)), number(pair.at(1))}; }

// A list that is left out is empty.
template <class Read>
auto list(const Json& owner, const std::string& key, Read read) {
  std::vector<decltype(read(owner))> values;
  for (size_t i = 0; owner.has(key) && i < owner[key].items().size(); ++i) values.push_back(read(owner[key].at(i)));
  return values;
}

Face face(const Json& scene) {
  const Point from = point(scene["from"]), span = point(scene["to"]) - from;
  require(length(span) > 0, "wall");
  return {from, span * (1 / length(span)), length(span), number(scene["height"])};
}

Region region(const Json& scene) {
  const std::map<std::string, Region::Shape> shapes = {
      {"disc", Region::Shape::disc}, {"box", Region::Shape::box}, {"polygon", Region::Shape::polygon}};
  require(shapes.count(scene["shape"].text()), "shape");
  Region region{shapes.at(scene["shape"].text()), point(scene["centre"]), point(scene["half_size"]), {}};
  const std::vector<Point> corners = list(scene, "corners", point);
  for (size_t i = 0; i < corners.size(); ++i) {
    const Point from = corners[i], to = corners[(i + 1) % corners.size()];
    if (from.y != to.y) region.edges.push_back({from, to.y, (to.x - from.x) / (to.y - from.y)});
  }
  return region;
}

Term term(const Json& scene) {
  const std::string& kind = scene["kind"].text();
  Term term{};
  term.multiplier = scene["weight"].number();
  term.divisor = scene["divisor"].number();
  if (kind == "presence" || kind == "fullest") {
    term.kind = kind == "presence" ? Term::Kind::presence : Term::Kind::fullest;
    term.every_tick = scene["every_tick"].flag();
    term.regions = list(scene, "regions", region);
  } else if (kind == "foraging") {
    term.kind = Term::Kind::foraging;
    term.regions = list(scene, "sources", region);
    term.nests = list(scene, "nests", region);
  } else {
    require(kind == "coverage", "objective '" + kind + "'");
    term.kind = Term::Kind::coverage;
    term.origin = point(scene["origin"]);
    term.cell_size = number(scene["cell_size"]);
    term.columns = scene["columns"].integer(0, 1 << 20);
    term.rows = scene["rows"].integer(0, 1 << 20);
    for (char cell : scene["cells"].text()) term.cells.push_back(cell == '1');
    require(term.cell_size > 0 && term.cells.size() == size_t(term.columns) * term.rows, "coverage grid");
  }
  return term;
}

Noise noise(const Json& scene) {
  return {number(scene["wheels"]), number(scene["proximity"]), number(scene["light"]), number(scene["ground"]),
          number(scene["packet_loss"])};
}

Patch patch(const Json& scene) { return {region(scene["region"]), number(scene["shade"])}; }
Pose pose(const Json& scene) { return {point(scene["position"]), number(scene["heading"])}; }

Light light(const Json& scene) {
  return {point(scene["position"]), number(scene["height"]), number(scene["intensity"])};
}

}  // namespace

double Mission::constant(const std::string& name) const {
  require(constants.count(name), "or missing " + name);
  return constants.at(name);
}

Mission read_mission(const std::string& text) {
  const Json scene = Json::parse(text);
  Mission mission;
  mission.ticks = scene["ticks"].integer(0, kMaxTicks - 1);
  mission.robots = scene["robots"].integer(1, kMaxRobots);
  mission.robot_radius = number(scene["robot_radius"]);
  if (scene.has("least_noise")) mission.least_noise = noise(scene["least_noise"]);
  if (scene.has("most_noise")) mission.most_noise = noise(scene["most_noise"]);
  mission.arena = region(scene["arena"]);
  mission.start = region(scene["start"]);
  mission.obstacles = list(scene, "obstacles", region);
  mission.faces = list(scene, "faces", face);
  mission.patches = list(scene, "patches", patch);
  mission.lights = list(scene, "lights", light);
  mission.terms = list(scene, "terms", term);
  mission.poses = list(scene, "poses", pose);
  mission.points_of_interest = list(scene, "points_of_interest", face);
  if (scene.has("constants")) {
    for (const std::string& name : scene["constants"].keys())
      mission.constants[name] = scene["constants"][name].number();
  }
  require(!mission.arena.edges.empty(), "arena");
  require(mission.poses.empty() || int(mission.poses.size()) == mission.robots, "number of poses");
  return mission;
}

}  // namespace swarmsmith
