// How well robots are spread over a term's fixed points.
#pragma once

#include "cpp/mission/world_state.hpp"

namespace swarmsmith {

constexpr float kFarAway = 1e6f;  // where a robot that does not count is put

template <class Real>
using LaneTotals = std::array<double, kLanesOf<Real>>;

// Of groups of equal size, the one with the lowest-numbered robot is kept.
template <class Real>
void keep_largest_group(Positions<Real>& robots, int lane, float link) {
  std::vector<Point> places;
  for (const auto& robot : robots) places.push_back({get_lane(robot.x, lane), get_lane(robot.y, lane)});
  std::vector<int> group_of(places.size(), kUnset), members;
  size_t most = 0;
  int largest = kUnset;
  for (int first = 0; first < int(places.size()); ++first) {
    if (group_of[first] != kUnset || places[first].x == kFarAway) continue;
    members.assign(1, group_of[first] = first);
    for (size_t k = 0; k < members.size(); ++k) {
      for (int other = first + 1; other < int(places.size()); ++other) {
        if (group_of[other] != kUnset || length_squared(places[other] - places[members[k]]) >= link * link) continue;
        group_of[other] = first;
        members.push_back(other);
      }
    }
    if (members.size() > most) most = members.size(), largest = first;
  }
  for (size_t i = 0; i < robots.size(); ++i) {
    if (group_of[i] != largest) set_lane(robots[i].x, lane, kFarAway);
  }
}

// The sum over the points of the capped distance to the nearest robot, or else the number that are covered.
template <class Real>
LaneTotals<Real> spread_over(const Term& term, const WorldState<Real>& world, Positions<Real> robots) {
  for (auto& robot : robots) {
    const MaskOf<Real> is_inside = MaskOf<Real>(term.inside.empty()) || world.in_any(term.inside, robot);
    robot.x = select(is_inside && !world.in_any(term.outside, robot), robot.x, Real(kFarAway));
  }
  for (int lane = 0; term.link > 0 && lane < kLanesOf<Real>; ++lane) keep_largest_group(robots, lane, term.link);
  LaneTotals<Real> totals{};
  for (const Point& point : term.points) {
    Real least = kFarAway;
    for (const auto& robot : robots) least = min(least, length_squared(robot - point));
    const Real value = term.kind == Term::Kind::distance
                           ? min(sqrt(least), Real(term.radius))
                           : select(least <= term.radius * term.radius, Real(1.0f), Real(0.0f));
    for (int lane = 0; lane < kLanesOf<Real>; ++lane) totals[lane] += get_lane(value, lane);
  }
  return totals;
}

}  // namespace swarmsmith
