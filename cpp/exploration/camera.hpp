// The Khepera's camera, as a pinhole that sees a strip of the walls. Vectors are in the robot's frame, from the camera.
#pragma once

#include "cpp/mission/mission.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

constexpr float kCameraAhead = 0.06f;   // of the robot's centre
constexpr float kBeforePoint = 0.002f;  // where a line of sight ends, short of the wall that the point is on

struct Sighting {
  Real share;  // of the image's width
  Vec middle;  // just before the part that is in view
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
  const Real towards = select(cross(span, from) < 0.0f, Real(kBeforePoint), -kBeforePoint) / length(span);
  return {select(enters < leaves, width * (0.5f / spread), 0.0f),
          (first + last) * 0.5f + Vec(-span.y, span.x) * towards};
}

// The faces that can come between a camera and a point of interest that fills enough of its image.
inline std::vector<Face> possible_screens(const Mission& mission, float spread, float least_share) {
  const float least_angle = std::atan(spread) - std::atan(spread * (1 - 2 * least_share));  // at the image's edge
  std::vector<Face> screens;
  for (const Face& face : mission.faces) {
    const auto is_near = [&](const Face& point) {
      const float furthest = 0.55f * point.length * std::max(1 / std::tan(least_angle / 2), 1.0f);
      return face.distance_to(point.from + point.along * (point.length / 2)) < furthest;
    };
    const auto& points = mission.points_of_interest;
    if (std::any_of(points.begin(), points.end(), is_near)) screens.push_back(face);
  }
  return screens;
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
