// The ground sensor board.
#pragma once

#include "controllers/pi_puck/bus.hpp"
#include "controllers/robots/epuck.hpp"

namespace swarmsmith::pi_puck {

class GroundBoard {
 public:
  using Raw = std::array<int, epuck::kGroundSensors>;  // left, centre, right

  explicit GroundBoard(Platform& platform) : device_(platform, 0x60) {}

  std::optional<Raw> sense() const {
    Raw raw;
    for (size_t i = 0; i < raw.size(); ++i) {
      const std::optional<int> value = device_.big_endian_at(uint8_t(2 * i));
      if (!value || *value > kHighestPlausible) return std::nullopt;
      raw[i] = *value;
    }
    return raw;
  }

 private:
  // White reads about 1,000, and a data line that nothing drives reads as ones.
  static constexpr int kHighestPlausible = 4095;

  const Device device_;
};

}  // namespace swarmsmith::pi_puck
