// Robots are placed one after another, uniformly in the starting region, redrawing any that would
// overlap a robot or a wall.
#include <algorithm>
#include <stdexcept>

#include "controllers/random.hpp"
#include "cpp/mission/mission.hpp"

namespace swarmsmith {
namespace {

constexpr int kDrawsPerRobot = 20000;
constexpr int kAttempts = 10000;  // a mission only loads if a few suffice, so these never run out

bool is_free(const Mission& mission, const std::vector<Pose>& placed, Point point) {
  const auto touches_robot = [&](const Pose& other) {
    return length_squared(other.position - point) < 4 * mission.robot_radius * mission.robot_radius;
  };
  const auto touches_wall = [&](const Face& face) { return face.distance_to(point) < mission.robot_radius; };
  return mission.start.contains(point) && mission.arena.contains(point) && !in_any(mission.obstacles, point) &&
         std::none_of(placed.begin(), placed.end(), touches_robot) &&
         std::none_of(mission.faces.begin(), mission.faces.end(), touches_wall);
}

}  // namespace

std::vector<Pose> try_to_place_robots(const Mission& mission, uint32_t seed, int attempts) {
  if (!mission.poses.empty()) return mission.poses;
  // Draws fall in the smaller bounding box, so that a vast starting region does not make them all miss.
  const auto area = [](const Region& region) { return region.half_size.x * region.half_size.y; };
  const Region& box = area(mission.start) <= area(mission.arena) ? mission.start : mission.arena;
  uint32_t counter = 0;
  const auto draw = [&, key = scramble(~seed)] {  // in [-1, 1]
    return to_real(as_signed(scramble(key ^ scramble(++counter)))) * 0x1p-31f;
  };
  // An unlucky start can leave no room for the last robots, so try again from the first.
  for (int attempt = 0; attempt < attempts; ++attempt) {
    std::vector<Pose> placed;
    for (int failures = 0; failures < kDrawsPerRobot; ++failures) {
      const Point point = box.centre + Point{draw() * box.half_size.x, draw() * box.half_size.y};
      if (!is_free(mission, placed, point)) continue;
      placed.push_back({point, draw() / 2});
      if (int(placed.size()) == mission.robots) return placed;
      failures = 0;
    }
  }
  return {};
}

std::vector<Pose> place_robots(const Mission& mission, uint32_t seed) {
  std::vector<Pose> poses = try_to_place_robots(mission, seed, kAttempts);
  if (!poses.empty()) return poses;
  throw std::invalid_argument("the robots do not fit in the starting region on seed " + std::to_string(seed));
}

}  // namespace swarmsmith
