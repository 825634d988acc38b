// The scene text: a keyword, then its numbers. It reaches the built-in simulator as a string and the
// ARGoS loop functions inside the experiment file.
#include <locale>
#include <sstream>
#include <stdexcept>

#include "controllers/random.hpp"
#include "cpp/mission/mission.hpp"

namespace swarmsmith {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::invalid_argument("the scene has an invalid " + what);
}

class SceneReader {
 public:
  explicit SceneReader(const std::string& scene) : words_(scene) { words_.imbue(std::locale::classic()); }

  Mission mission() {
    Mission mission;
    for (std::string keyword; words_ >> keyword;) {
      if (keyword == "ticks") {
        mission.ticks = count(kMaxTicks - 1);
      } else if (keyword == "robots") {
        mission.robots = count(kMaxRobots);
      } else if (keyword == "noise") {
        mission.noise = {number(), number(), number(), number(), number()};
      } else if (keyword == "arena") {
        mission.arena = region();
      } else if (keyword == "start") {
        mission.start = region();
      } else if (keyword == "obstacle") {
        mission.obstacles.push_back(region());
      } else if (keyword == "face") {
        mission.faces.push_back(face());
      } else if (keyword == "patch") {
        mission.patches.push_back({region(), number()});
      } else if (keyword == "light") {
        mission.lights.push_back({point(), number(), number()});
      } else if (keyword == "radius") {
        mission.robot_radius = number();
      } else if (keyword == "poi") {
        mission.points_of_interest.push_back(face());
      } else if (keyword == "constant") {
        const auto name = next<std::string>();
        mission.constants[name] = next<double>();
      } else if (keyword == "pose") {
        mission.poses.push_back({point(), number()});
      } else {
        mission.terms.push_back(term(keyword));
      }
    }
    require(mission.robots > 0 && !mission.arena.edges.empty(), "swarm or arena");
    require(mission.poses.empty() || int(mission.poses.size()) == mission.robots, "number of poses");
    return mission;
  }

 private:
  template <class T>
  T next() {
    T value;
    require(bool(words_ >> value), "value");
    return value;
  }

  float number() { return static_cast<float>(next<double>()); }
  Point point() { return Point{number(), number()}; }

  int count(int most = 1 << 20) {
    const int value = next<int>();
    require(value >= 0 && value <= most, "count");
    return value;
  }

  Face face() {
    const Point from = point(), span = point() - from;
    require(length(span) > 0, "wall");
    return {from, span * (1 / length(span)), length(span), number()};
  }

  Region region() {
    const auto shape = next<std::string>();
    Region region{Region::Shape::polygon, point(), point(), {}};
    if (shape == "disc") {
      region.shape = Region::Shape::disc;
    } else if (shape == "box") {
      region.shape = Region::Shape::box;
    } else {
      std::vector<Point> corners(count());
      for (Point& corner : corners) corner = point();
      for (size_t i = 0; i < corners.size(); ++i) {
        const Point from = corners[i], to = corners[(i + 1) % corners.size()];
        if (from.y != to.y) region.edges.push_back({from, to.y, (to.x - from.x) / (to.y - from.y)});
      }
    }
    return region;
  }

  std::vector<Region> regions() {
    std::vector<Region> all(count());
    for (Region& each : all) each = region();
    return all;
  }

  Term term(const std::string& kind) {
    Term term{};
    term.multiplier = next<double>();
    term.divisor = next<double>();
    if (kind == "presence" || kind == "fullest") {
      term.kind = kind == "presence" ? Term::Kind::presence : Term::Kind::fullest;
      term.every_tick = count(1);
      term.regions = regions();
    } else if (kind == "foraging") {
      term.kind = Term::Kind::foraging;
      term.regions = regions();
      term.nests = regions();
    } else {
      require(kind == "coverage", "keyword '" + kind + "'");
      term.kind = Term::Kind::coverage;
      term.origin = point();
      term.cell_size = number();
      term.columns = count();
      term.rows = count();
      for (char cell : next<std::string>()) term.cells.push_back(cell == '1');
      require(term.cell_size > 0 && term.cells.size() == size_t(term.columns) * term.rows, "coverage grid");
    }
    return term;
  }

  std::istringstream words_;
};

}  // namespace

double Mission::constant(const std::string& name) const {
  require(constants.count(name), "or missing " + name);
  return constants.at(name);
}

Mission read_mission(const std::string& scene) { return SceneReader(scene).mission(); }

}  // namespace swarmsmith
