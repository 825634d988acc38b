// The light sensors, and the shadows of robots and walls.
#pragma once

#include "controllers/angles.hpp"
#include "controllers/robots/epuck.hpp"
#include "cpp/simulator/sightline.hpp"
#include "cpp/simulator/walls.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// The line from the robot's centre on the floor up to the light is blocked where it enters a body
// while it is still below that body's top.
inline float fraction_below(float top, const Light& light) { return swarmsmith::min(top / light.height, 1.0f); }

// The part of that line in which a robot would block it.
inline Sightline low_part(const World& world, const Light& light, const NeighbourList& neighbours, Vec position) {
  const Vec to_light = light.position - position;
  const Real distance = max(length(to_light), kTinyLength);
  const Real reach = min(distance * fraction_below(kRobotHeight, light), world.shadow_reach);
  return Sightline(world, neighbours, to_light * (1.0f / distance), reach);
}

inline Mask behind_a_wall(const Light& light, const std::vector<Face>& faces, Vec position) {
  Mask shaded{false};
  for (const Face& face : faces) {
    shaded = shaded || enters(face, position, light.position - position, fraction_below(face.height, light));
  }
  return shaded;
}

inline void add_light(const Light& light, Mask shaded, Vec position, Real heading, const epuck::Ring<Real>& before,
                      epuck::Ring<Real>& readings) {
  const Vec to_light = light.position - position;
  const Real dimming = sqrt(length_squared(to_light) + light.height * light.height) * (1 / light.intensity);
  const Real strength = select(shaded || dimming > kLightReach, 0.0f, exponential(-2.0f * dimming));
  const Real bearing = 4.0f * wrapped(angle_of(to_light) - heading);  // in right angles
  for (int k = 0; k < epuck::kRingSensors; ++k) {
    const float degrees = epuck::kReportedDegrees[k];
    const Real apart = abs(bearing - (degrees > 180 ? degrees - 360 : degrees) / 90);
    readings[k] = before[k] + strength * max(abs(apart - 2.0f) - 1.0f, 0.0f);  // 1 - apart, either way round
  }
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
