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

int index(const Json& owner, const std::string& key) {
  return owner.has(key) ? owner[key].integer(0, 1 << 20) : kUnset;
}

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
  Region region{
      shapes.at(scene["shape"].text()), point(scene["centre"]), point(scene["half_size"]), {}, index(scene, "zone")};
  const std::vector<Point> corners = list(scene, "corners", point);
  for (size_t i = 0; i < corners.size(); ++i) {
    const Point from = corners[i], to = corners[(i + 1) % corners.size()];
    if (from.y != to.y) region.edges.push_back({from, to.y, (to.x - from.x) / (to.y - from.y)});
  }
  return region;
}

void read_grid(const Json& scene, Term& term) {
  term.origin = point(scene["origin"]);
  term.cell_size = number(scene["cell_size"]);
  term.columns = scene["columns"].integer(0, 1 << 20);
  term.rows = scene["rows"].integer(0, 1 << 20);
  for (char cell : scene["cells"].text()) term.cells.push_back(cell == '1');
  require(term.cell_size > 0 && term.cells.size() == size_t(term.columns) * term.rows, "coverage grid");
}

Term::Source source(const Json& scene) { return {scene["value"].number(), list(scene, "regions", region)}; }

Term term(const Json& scene) {
  using Kind = Term::Kind;
  const std::map<std::string, Kind> kinds = {
      {"presence", Kind::presence}, {"fullest", Kind::fullest},     {"foraging", Kind::foraging},
      {"coverage", Kind::coverage}, {"crossings", Kind::crossings}, {"motion", Kind::motion},
      {"time", Kind::time},         {"distance", Kind::distance},   {"covered", Kind::covered}};
  require(kinds.count(scene["kind"].text()), "objective '" + scene["kind"].text() + "'");
  Term term{};
  term.kind = kinds.at(scene["kind"].text());
  term.multiplier = scene["weight"].number();
  term.divisor = scene["divisor"].number();
  term.exponent = scene["exponent"].integer(1, 64);
  term.every_tick = scene["every_tick"].flag();
  term.after = index(scene, "after");
  term.before = index(scene, "before");
  term.only_case = index(scene, "case");
  term.event = index(scene, "event");
  term.regions = list(scene, "regions", region);
  term.sources = list(scene, "sources", source);
  term.points = list(scene, "points", point);
  term.inside = list(scene, "inside", region);
  term.outside = list(scene, "outside", region);
  if (term.kind == Kind::coverage) read_grid(scene, term);
  if (term.kind == Kind::crossings) term.line = face(scene["line"]);
  if (term.kind == Kind::motion) {
    term.threshold = number(scene["threshold"]);
    term.counts_moving = scene["counts_moving"].flag();
    term.is_by_axes = scene["is_by_axes"].flag();
  }
  if (term.kind == Kind::distance || term.kind == Kind::covered) {
    term.radius = number(scene["radius"]);
    term.link = number(scene["link"]);
  }
  return term;
}

Repainting repainting(const Json& scene) {
  return {
      list(scene, "patches", [](const Json& each) { return std::pair(index(each, "index"), number(each["shade"])); }),
      list(scene, "wall_lights",
           [](const Json& each) { return std::pair(index(each, "index"), index(each, "colour")); })};
}

WorldEvent event(const Json& scene) {
  const int first = scene["first_tick"].integer(0, kMaxTicks);
  return {first, scene["last_tick"].integer(first, kMaxTicks), list(scene, "regions", region), repainting(scene)};
}

Case one_case(const Json& scene) {
  Start start{region(scene["start"]), {}};
  if (scene.has("ring")) {
    const Json& ring = scene["ring"];
    const Point radii = point(ring["radii"]), turns = point(ring["turns"]);
    start.ring = {point(ring["centre"]), radii.x, radii.y, turns.x, turns.y, number(ring["jitter"])};
  }
  return {scene["share"].number(), start, repainting(scene)};
}

WallLight wall_light(const Json& scene) {
  const std::vector<Point> leds = list(scene, "leds", point);
  return {leds, scene["blocks"].integer(1, int(leds.size())), index(scene, "colour")};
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
  if (scene.has("radio_range")) mission.radio_range = number(scene["radio_range"]);
  mission.has_round_camera = scene.has("has_round_camera") && scene["has_round_camera"].flag();
  if (scene.has("least_noise")) mission.least_noise = noise(scene["least_noise"]);
  if (scene.has("most_noise")) mission.most_noise = noise(scene["most_noise"]);
  mission.arena = region(scene["arena"]);
  mission.cases = list(scene, "cases", one_case);
  mission.zones = list(scene, "zones", region);
  mission.obstacles = list(scene, "obstacles", region);
  mission.faces = list(scene, "faces", face);
  mission.patches = list(scene, "patches", patch);
  mission.lights = list(scene, "lights", light);
  mission.wall_lights = list(scene, "wall_lights", wall_light);
  mission.events = list(scene, "events", event);
  mission.terms = list(scene, "terms", term);
  if (scene.has("score_offset")) mission.score_offset = scene["score_offset"].number();
  if (scene.has("lowest_score")) mission.lowest_score = scene["lowest_score"].number();
  mission.poses = list(scene, "poses", pose);
  mission.points_of_interest = list(scene, "points_of_interest", face);
  if (scene.has("constants")) {
    for (const std::string& name : scene["constants"].keys())
      mission.constants[name] = scene["constants"][name].number();
  }
  require(!mission.arena.edges.empty(), "arena");
  require(!mission.cases.empty(), "start");
  require(mission.poses.empty() || int(mission.poses.size()) == mission.robots, "number of poses");
  return mission;
}

}  // namespace swarmsmith
