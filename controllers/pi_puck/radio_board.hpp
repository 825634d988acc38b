// The range-and-bearing board. A packet is the sender's id in one byte, which its firmwares agree on.
#pragma once

#include <vector>

#include "controllers/pi_puck/bus.hpp"

namespace swarmsmith::pi_puck {

constexpr double kRadioPeriod = 0.02;  // s between turns, as the vendors' programs have it

struct Packet {
  int sender;
  double bearing;  // radians, anticlockwise from ahead
  int strength;
};

class RadioBoard {
 public:
  explicit RadioBoard(Platform& platform) : platform_(platform), device_(platform, 0x20) {}

  // `attenuation` runs from 0, the full range, to 255. No robot should be sending, for the board measures the
  // ambient light.
  bool start(int attenuation) const {
    return set(kAttenuation, attenuation, 0.02) && set(kWhoComputes, 0, 0.02) && set(kStoreAmbientLight, 0, 0.15);
  }

  bool send(int id) const { return device_.write({kSendHigh, 0}) && device_.write({kSendLow, uint8_t(id)}); }

  // Appends what is waiting.
  bool receive(std::vector<Packet>& packets) const {
    for (int count = 0; count < kMostPerTurn; ++count) {
      const std::optional<int> waiting = device_.byte_at(kWaiting);
      if (!waiting || !*waiting) return waiting.has_value();
      const auto data = device_.big_endian_at(kData);
      const auto bearing = data ? device_.big_endian_at(kBearing) : std::nullopt;
      const auto strength = bearing ? device_.big_endian_at(kStrength) : std::nullopt;
      if (!strength) return false;
      const int sender = *data & 0xFF;
      if (sender != 0 && *bearing <= kFullTurn) packets.push_back({sender, *bearing * 1e-4, *strength});
    }
    return true;
  }

 private:
  enum Register : uint8_t {
    kWaiting = 0,
    kData = 1,
    kBearing = 3,
    kStrength = 5,
    kAttenuation = 12,
    kSendHigh = 13,
    kSendLow = 14,
    kStoreAmbientLight = 16,
    kWhoComputes = 17,
  };
  static constexpr int kMostPerTurn = 3;  // each takes about 3 ms of the bus
  static constexpr int kFullTurn = 62832;

  bool set(Register reg, int value, double seconds_to_settle) const {
    if (!device_.write({reg, uint8_t(value)})) return false;
    platform_.sleep_until(platform_.now() + seconds_to_settle);
    return true;
  }

  Platform& platform_;
  const Device device_;
};

}  // namespace swarmsmith::pi_puck
