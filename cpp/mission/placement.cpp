// Robots are placed one after another, by the law of the run's start, redrawing any that would
// overlap a robot or a wall.
#include <algorithm>
#include <stdexcept>

#include "controllers/angles.hpp"
#include "cpp/mission/draws.hpp"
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
  return mission.arena.contains(point) && !in_any(mission.obstacles, point) &&
         std::none_of(placed.begin(), placed.end(), touches_robot) &&
         std::none_of(mission.faces.begin(), mission.faces.end(), touches_wall);
}

Point on_ring(const Start::Ring& ring, SetupDraws& draws) {
  const Point direction = direction_at(wrapped(draws.between(ring.first_turn, ring.last_turn)));
  const Point point = ring.centre + direction * draws.between(ring.least_radius, ring.most_radius);
  return draws.in_box(point, {ring.jitter, ring.jitter});
}

}  // namespace

std::vector<Pose> try_to_place_robots(const Mission& mission, uint32_t seed, int attempts) {
  if (!mission.poses.empty()) return mission.poses;
  const WorldDraw world = draw_world(mission, seed);
  const Start& start = mission.cases[world.case_index].start;
  const Point shift = start.region.zone == kUnset ? Point() : world.centres[start.region.zone];
  // Draws fall in the smaller bounding box, so that a vast starting region does not make them all miss.
  const auto area = [](const Region& region) { return region.half_size.x * region.half_size.y; };
  const bool is_vast = area(start.region) > area(mission.arena);
  const Point centre = is_vast ? mission.arena.centre : start.region.centre + shift;
  const Point half_size = (is_vast ? mission.arena : start.region).half_size;
  SetupDraws draws(scramble(~seed));
  // An unlucky start can leave no room for the last robots, so try again from the first.
  for (int attempt = 0; attempt < attempts; ++attempt) {
    std::vector<Pose> placed;
    for (int failures = 0; failures < kDrawsPerRobot; ++failures) {
      const Point point = start.ring ? on_ring(*start.ring, draws) : draws.in_box(centre, half_size);
      if (!start.region.contains(point - shift) || !is_free(mission, placed, point)) continue;
      placed.push_back({point, draws.symmetric() / 2});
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
