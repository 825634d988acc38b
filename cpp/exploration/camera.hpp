// The Khepera's camera, as a pinhole that sees a strip of the walls. Vectors are in the robot's frame, from the camera.
#pragma once

#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

constexpr float kCameraAhead = 0.06f;  // of the robot's centre

struct Sighting {
  Real share;  // of the image's width
  Vec middle;  // of the part that is in view
};

// `spread` is the tangent of half the angle of view.
inline Sighting sighting_of(Vec from, Vec to, float spread) {
  const Vec span = to - from;
  Real enters = 0.0f, leaves = 1.0f;  // as fractions of the span
  for (const float side : {1.0f, -1.0f}) {
    const Real inside = from.x * spread + side * from.y, change = span.x * spread + side * span.y;
    const Real crossing = -inside / select(change == 0.0f, kTinyLength, change);
    enters = select(change >= 0.0f, max(enters, crossing), enters);
    leaves = select(change < 0.0f, min(leaves, crossing), leaves);
  }
  const Vec first = from + span * enters, last = from + span * leaves;
  const Real width = abs(cross(first, last)) / max(first.x * last.x, kTinyLength);
  return {select(enters < leaves, width * (0.5f / spread), 0.0f), (first + last) * 0.5f};
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
