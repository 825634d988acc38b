// The range-and-bearing radio. Most packets are lost, so loss is drawn before lines of sight are tested.
#pragma once

#include "controllers/epuck/percepts.hpp"
#include "cpp/simulator/neighbourhood.hpp"
#include "cpp/simulator/walls.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

inline void listen(const World& world, const Company& company, Mask wanted, Vec position, Vec facing,
                   const Draws<Real> draws, epuck::Readings<Real>& readings) {
  const float units = world.units_per_metre;
  const Word range_squared = uint32_t(kRadioRange * units * kRadioRange * units);
  const Word lost_up_to = uint32_t(double(world.mission.noise.packet_loss) * UINT32_MAX);
  const auto arrives = [&](int row) {
    return squared(company.offsets[row]) < range_squared &&
           as_unsigned(draws.integer_at(company.draw_keys[row])) > lost_up_to;
  };
  for_each_chosen(company, wanted, arrives, [&](Mask present, Offset offset) {
    const Offset sender = select(present, offset, 0);
    const Vec to_sender = unpack(sender) * (1 / units);
    Mask blocked = passes_a_robot(company, sender, kRobotRadius * units);
    for (const Face& face : world.radio_blockers) blocked = blocked || enters(face, position, to_sender);
    const Real distance = max(length(to_sender), kTinyLength);
    const Real range = 100.0f * (distance - 2 * kRobotRadius);
    readings.hear(present && !blocked, range, into_frame(to_sender, facing) * (1.0f / distance));
  });
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
