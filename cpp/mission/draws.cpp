// What a run's seed decides before it starts, apart from the robots' places.
#include "cpp/mission/draws.hpp"

#include <stdexcept>

#include "cpp/mission/mission.hpp"

namespace swarmsmith {
namespace {

constexpr int kDrawsPerCentre = 1 << 24;

// The fractional part of the seed times an irrational number. Consecutive seeds cover the range from 0 to 1 evenly, so
// a mean over a few runs is more precise than with independent draws.
float spread_evenly(uint32_t seed, uint32_t step) { return float((seed * step + 0x80000000u) >> 8) * 0x1p-24f; }

int draw_case(const Mission& mission, uint32_t seed) {
  double rest = spread_evenly(seed, 0x298b075bu);  // from the root of 10, which is far from the noise's steps
  size_t index = 0;
  while (index + 1 < mission.cases.size() && (rest -= mission.cases[index].share) >= 0) ++index;
  return int(index);
}

Point draw_centre(const Mission& mission, const Region& zone, SetupDraws& draws) {
  for (int attempt = 0; attempt < kDrawsPerCentre; ++attempt) {
    const Point point = draws.in_box(zone.centre, zone.half_size);
    if (zone.contains(point) && mission.arena.contains(point) && !in_any(mission.obstacles, point)) return point;
  }
  throw std::invalid_argument("a region is too thin to draw a centre from");
}

}  // namespace

Noise draw_noise(const Mission& mission, uint32_t seed) {
  const auto level = [&](float Noise::* source, uint32_t step) {
    const float low = mission.least_noise.*source, high = mission.most_noise.*source;
    return low + (high - low) * spread_evenly(seed, step);
  };
  // The steps are the fractional parts of the square roots of 7, 11 and 2, the golden ratio, and the root of 3.
  return {level(&Noise::wheels, 0xa54ff53bu), level(&Noise::proximity, 0x510e527fu), level(&Noise::light, 0x6a09e667u),
          level(&Noise::ground, 0x9e3779b9u), level(&Noise::packet_loss, 0xbb67ae85u)};
}

WorldDraw draw_world(const Mission& mission, uint32_t seed) {
  // Each kind has its own sequence, so that adding an event moves no region.
  const auto sequence = [&](uint32_t kind) { return SetupDraws(scramble(scramble(~seed) + kind)); };
  SetupDraws ticks = sequence(1), centres = sequence(2), blocks = sequence(3);
  WorldDraw drawn{draw_case(mission, seed), {}, {}, {}};
  for (const WorldEvent& event : mission.events) {
    drawn.event_ticks.push_back(event.first_tick + ticks.below(event.last_tick - event.first_tick + 1));
  }
  for (const Region& zone : mission.zones) drawn.centres.push_back(draw_centre(mission, zone, centres));
  for (const WallLight& light : mission.wall_lights) drawn.blocks.push_back(blocks.below(light.blocks));
  return drawn;
}

}  // namespace swarmsmith
