// What the e-puck's omnidirectional camera has in view. The argos3-epuck plugin has had two shapes for it.
#pragma once

#include "cpp/mission/mission.hpp"

namespace swarmsmith {

constexpr float kLensHeight = 0.122f, kRobotLedHeight = 0.0765f, kWallLedHeight = 0.067f;
constexpr float kSquareView = 0.335192f;  // half the side: the lens's height times tan 70 degrees
constexpr float kRoundView = 0.331f;      // the same reach from the lens, at the height of the LEDs
constexpr float kCameraReach = 0.48f;     // from the lens to an LED in the square's corner, and a little more

// `offset` is along the arena's axes, with which the square is aligned.
template <class Real>
MaskOf<Real> is_in_view(const Mission& mission, Vector<Real> offset) {
  if (mission.has_round_camera) return length_squared(offset) < kRoundView * kRoundView;
  return max(abs(offset.x), abs(offset.y)) < kSquareView;
}

}  // namespace swarmsmith
