// What the physics needs to know of a kind of robot.
#pragma once

#include "controllers/robots/epuck.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith {

struct EpuckBody {
  static constexpr float kRadius = kRobotRadius, kWheelBase = 0.053f;
  static constexpr float kTick = epuck::kTick, kSubstep = 0.01f;  // s; a tick has ten
  static constexpr float kGain = 0.0375f;                         // m/s per substep: 1.5 N on 0.4 kg
  static constexpr float kDeepest = 0.0024f;  // in a wall: two substeps at top speed; more is the solver's error
  static constexpr float kWallReach = kRayStart + kRayLength;  // from the centre, of its rays and its body
  static constexpr float kContactReach = 0.17f;                // two that are further apart cannot touch within a tick
};

struct KheperaBody {
  static constexpr float kRadius = 0.07f, kWheelBase = 0.1054f;
  static constexpr float kTick = 0.032f, kSubstep = 0.0032f;
  static constexpr float kGain = 0.012f;  // the e-puck's acceleration, for want of a published one
  static constexpr float kDeepest = 0.0016f;
  static constexpr float kWallReach = kRadius + 0.2f;
  static constexpr float kContactReach = 0.24f;
};

}  // namespace swarmsmith
