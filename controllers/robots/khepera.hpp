// What the Khepera IV's modules perceive and do.
#pragma once

#include "controllers/modules/library.hpp"

namespace swarmsmith::khepera {

enum Percept {
  kRangeLeft,
  kRangeAhead,
  kRangeRight,
  kClearance,
  kNearObstacle,
  kPoi,
  kDistress,
  kDistressBearing,
  kDistressCosine,
  kRescueDone,
  kTopSpeed
};
enum Output { kReport, kRepair };

inline RobotInterface interface() {
  return {"khepera",
          {"range_left", "range_ahead", "range_right", "clearance", "near_obstacle", "poi", "distress",
           "distress_bearing", "distress_cosine", "rescue_done", "top_speed"},
          {"report", "repair"},
          {}};  // all its percepts are always worked out
}

template <class Real>
struct Readings {
  Real left{}, ahead{}, right{};  // m, from the three front sensors
  MaskOf<Real> point_of_interest{false}, distress{false}, rescue_done{false};
  Real bearing{}, bearing_cosine{};  // of the nearest broken robot; radians, anticlockwise
};

// Hands each percept to `set`.
template <class Real, class Set>
void perceive(const Readings<Real>& readings, float obstacle_range, float top_speed, Set set) {
  const auto truth = [](MaskOf<Real> lanes) { return select(lanes, Real(1.0f), Real(0.0f)); };
  const Real clearance = min(readings.ahead, min(readings.left, readings.right));
  set(kRangeLeft, readings.left), set(kRangeAhead, readings.ahead), set(kRangeRight, readings.right);
  set(kClearance, clearance), set(kNearObstacle, truth(clearance < obstacle_range));
  set(kPoi, truth(readings.point_of_interest)), set(kRescueDone, truth(readings.rescue_done));
  set(kDistress, truth(readings.distress));
  set(kDistressBearing, readings.bearing), set(kDistressCosine, readings.bearing_cosine);
  set(kTopSpeed, Real(top_speed));
}

}  // namespace swarmsmith::khepera
