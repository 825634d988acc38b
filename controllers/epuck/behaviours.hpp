// The six behaviours. Four of them steer along a weighted sum of percepts and differ only in the
// weights, so each lane can run another behaviour through the same instructions.
#pragma once

#include "controllers/epuck/machine.hpp"
#include "controllers/epuck/percepts.hpp"
#include "controllers/wheels.hpp"

namespace swarmsmith::epuck {

constexpr float kTopSpeed = 0.12f;  // m/s

using swarmsmith::Wheels;

// The percepts that a module depends on, as bits.
enum Use : int32_t { kObstacles = 1, kLight = 2, kNeighbourVector = 4, kNeighbourCount = 8, kFloor = 16 };

struct BehaviourSetting {
  int32_t uses;
  float light_gain, neighbour_gain, obstacle_gain;
  float turn_ticks;
};

inline BehaviourSetting setting_of(const State& state) {
  // The reference stack stores every one of these parameters in an integer.
  const float a = static_cast<float>(std::floor(state.parameters[0]));
  switch (state.behaviour) {
    case Behaviour::exploration:
      return {kObstacles, 0, 0, 0, a};
    case Behaviour::phototaxis:
      return {kObstacles | kLight, 1, 0, -5, 0};
    case Behaviour::anti_phototaxis:
      return {kObstacles | kLight, -1, 0, -5, 0};
    case Behaviour::attraction:
      return {kObstacles | kNeighbourVector, 0, a, -6, 0};
    case Behaviour::repulsion:
      return {kObstacles | kNeighbourVector, 0, -a * a, -5, 0};
    default:
      return {0, 0, 0, 0, 0};
  }
}

// The outer wheel runs at top speed. A vector too short to trust means straight ahead.
template <class Real>
Wheels<Real> steer_along(Vector<Real> direction) {
  const Real norm = length(direction);
  const Real top = kTopSpeed;
  const Real inner = select(norm < 0.1f, top, top * direction.x / max(norm, Real(0.1f)));
  const MaskOf<Real> leftwards = direction.y > 0.0f;
  return {select(leftwards, inner, top), select(leftwards, top, inner)};
}

// Exploration's memory: it drives straight until an obstacle makes it spin for a random time.
template <class Real>
class Spin {
  using Mask = MaskOf<Real>;

 public:
  void cancel(Mask lanes) { ticks_left_ = select(lanes, Real(0.0f), ticks_left_); }
  Mask active() const { return ticks_left_ > 0.0f; }

  // Replaces `wheels` in the lanes that are spinning.
  Wheels<Real> step(Mask exploring, Vector<Real> obstacle, Real ticks_drawn, Wheels<Real> wheels) {
    const Mask spinning = active();
    const Mask blocked = exploring && !spinning && length_squared(obstacle) >= 0.01f && obstacle.x >= 0.0f;
    wheels = {select(spinning, -right_wheel_, wheels.left), select(spinning, right_wheel_, wheels.right)};
    const Real duration = max(to_real(truncate(ticks_drawn)), Real(1.0f));
    ticks_left_ = select(blocked, duration, max(ticks_left_ - 1.0f, Real(0.0f)));
    right_wheel_ = select(blocked, select(obstacle.y < 0.0f, Real(kTopSpeed), Real(-kTopSpeed)), right_wheel_);
    return wheels;
  }

 private:
  Real ticks_left_{}, right_wheel_{};
};

}  // namespace swarmsmith::epuck
