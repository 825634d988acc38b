// Each level is the fractional part of the seed times an irrational number. So consecutive seeds cover every range
// evenly, and a mean over a few runs is more precise than with independent draws.
#include "cpp/mission/mission.hpp"

namespace swarmsmith {

Noise draw_noise(const Mission& mission, uint32_t seed) {
  const auto level = [&](float Noise::* source, uint32_t step) {
    const float low = mission.least_noise.*source, high = mission.most_noise.*source;
    const uint32_t fraction = seed * step + 0x80000000u;
    return low + (high - low) * (float(fraction >> 8) * 0x1p-24f);
  };
  // The steps are the fractional parts of the square roots of 7, 11 and 2, the golden ratio, and the root of 3.
  return {level(&Noise::wheels, 0xa54ff53bu), level(&Noise::proximity, 0x510e527fu), level(&Noise::light, 0x6a09e667u),
          level(&Noise::ground, 0x9e3779b9u), level(&Noise::packet_loss, 0xbb67ae85u)};
}

}  // namespace swarmsmith
