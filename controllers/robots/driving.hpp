// The three ways in which a behaviour's two numbers drive a robot with two wheels.
#pragma once

#include <cfloat>
#include <stdexcept>
#include <string>

#include "controllers/vector.hpp"

namespace swarmsmith {

template <class Real>
struct Wheels {
  Real left{}, right{};  // m/s
};

enum Driving : int32_t { kByWheels = 1, kBySteering = 2, kByTurning = 4 };  // bits

inline Driving driving_named(const std::string& name) {
  if (name == "wheels") return kByWheels;
  if (name == "steer") return kBySteering;
  if (name == "drive") return kByTurning;
  throw std::invalid_argument("the library has the unknown way of driving '" + name + "'");
}

// The outer wheel runs at top speed. A vector too short to trust means straight ahead.
template <class Real>
Wheels<Real> steer_along(Vector<Real> direction, Real top) {
  const Real norm = length(direction);
  const Real inner = select(norm < 0.1f, top, top * direction.x / max(norm, Real(0.1f)));
  const MaskOf<Real> leftwards = direction.y > 0.0f;
  return {select(leftwards, inner, top), select(leftwards, top, inner)};
}

// `turn` is half the difference between the wheels. At the speed limit the robot slows down rather than turn less.
template <class Real>
Wheels<Real> drive_and_turn(Real forward, Real turn, float top) {
  turn = clamp(turn, -top, top);
  const Real room = top - abs(turn);
  forward = max(min(forward, room), -room);
  return {forward - turn, forward + turn};
}

// `driving` is each lane's way, and `in_use` has all that occur. A number that is not finite stops the robot.
template <class Real>
Wheels<Real> wheels_from(Real first, Real second, Real driving, int32_t in_use, float top) {
  Wheels<Real> wheels{clamp(first, -top, top), clamp(second, -top, top)};
  const auto replace = [&](MaskOf<Real> lanes, Wheels<Real> by) {
    wheels = {select(lanes, by.left, wheels.left), select(lanes, by.right, wheels.right)};
  };
  if (in_use & kBySteering) replace(driving == float(kBySteering), steer_along<Real>({first, second}, top));
  if (in_use & kByTurning) replace(driving == float(kByTurning), drive_and_turn(first, second, top));
  replace(!(abs(first) <= FLT_MAX && abs(second) <= FLT_MAX), {});
  return wheels;
}

}  // namespace swarmsmith
