// The light sensors, and the shadows of robots and walls.
#pragma once

#include "controllers/epuck/percepts.hpp"
#include "cpp/simulator/angles.hpp"
#include "cpp/simulator/neighbourhood.hpp"
#include "cpp/simulator/walls.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// The line from the robot's centre on the floor up to the light is blocked where it enters a body
// while it is still below that body's top.
inline Mask in_shadow(const World& world, size_t light_index, const Company& company, Vec position) {
  const Light& light = world.mission.lights[light_index];
  const auto fraction_below = [&](float top) { return swarmsmith::min(top / light.height, 1.0f); };
  const Vec to_light = light.position - position;
  const Vec low_part = capped(to_light * fraction_below(kRobotHeight), world.shadow_reach);
  const Offset end = pack(low_part * world.units_per_metre);
  const float radius = kRobotRadius * world.units_per_metre;

  Mask shaded = passes_a_robot(company, end, radius);
  const Word radius_squared = uint32_t(radius * radius);
  for (int row = 0; row < company.size; ++row) {
    shaded = shaded || squared(subtract_halves(company.offsets[row], end)) < radius_squared;
  }
  for (const Face& face : world.shading[light_index]) {
    shaded = shaded || enters(face, position, to_light, fraction_below(face.height));
  }
  return shaded;
}

inline epuck::Ring<Real> light_readings(const World& world, const Company& company, Vec position, Real heading) {
  epuck::Ring<Real> readings{};
  for (size_t index = 0; index < world.mission.lights.size(); ++index) {
    const Light& light = world.mission.lights[index];
    const Vec to_light = light.position - position;
    const Real dimming = sqrt(length_squared(to_light) + light.height * light.height) * (1 / light.intensity);
    const Mask dark = dimming > kLightReach || in_shadow(world, index, company, position);
    const Real strength = select(dark, 0.0f, exponential(-2.0f * dimming));
    const Real bearing = 4.0f * wrapped(angle_of(to_light) - heading);  // in right angles
    for (int k = 0; k < epuck::kRingSensors; ++k) {
      const float degrees = epuck::kReportedDegrees[k];
      const Real apart = abs(bearing - (degrees > 180 ? degrees - 360 : degrees) / 90);
      readings[k] = readings[k] + strength * max(abs(apart - 2.0f) - 1.0f, 0.0f);  // 1 - apart, either way round
    }
  }
  return readings;
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
