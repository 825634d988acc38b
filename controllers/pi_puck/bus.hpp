// One device on the bus, with retries: about one transfer in a thousand fails.
#pragma once

#include <initializer_list>
#include <optional>
#include <stdexcept>

#include "controllers/pi_puck/platform.hpp"

namespace swarmsmith::pi_puck {

class Device {
 public:
  Device(Platform& platform, uint8_t address) : platform_(platform), address_(address) {}

  bool transfer(const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) const {
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      if (platform_.transfer(address_, out, out_size, in, in_size)) return true;
    }
    return false;
  }

  bool write(std::initializer_list<uint8_t> bytes) const { return transfer(bytes.begin(), bytes.size(), nullptr, 0); }

  std::optional<int> byte_at(uint8_t reg) const {
    uint8_t value;
    return transfer(&reg, 1, &value, 1) ? std::optional<int>(value) : std::nullopt;
  }

  // The ground and radio boards put the high byte first. The radio's firmware repeats a byte in a longer read.
  std::optional<int> big_endian_at(uint8_t reg) const {
    const std::optional<int> high = byte_at(reg), low = high ? byte_at(reg + 1) : std::nullopt;
    return low ? std::optional<int>(*high << 8 | *low) : std::nullopt;
  }

 private:
  static constexpr int kAttempts = 3;

  Platform& platform_;
  const uint8_t address_;
};

// Puts up with a device's failures until too many come in a row.
class Watch {
 public:
  Watch(const char* what, int limit) : what_(what), limit_(limit) {}

  void note(bool worked) {
    misses_ += !worked;
    in_a_row_ = worked ? 0 : in_a_row_ + 1;
    if (in_a_row_ >= limit_) throw std::runtime_error(std::string("lost contact with ") + what_);
  }
  int misses() const { return misses_; }

 private:
  const char* what_;
  int limit_, in_a_row_ = 0, misses_ = 0;
};

}  // namespace swarmsmith::pi_puck
