// The e-puck and its boards as the bus sees them, for a simulated robot. They follow the firmware sources that
// docs/robots.md names.
#pragma once

#include <array>
#include <cmath>
#include <deque>
#include <random>
#include <string>
#include <utility>

#include "controllers/robots/epuck.hpp"

namespace harness {

using swarmsmith::epuck::Readings;

struct Arrival {
  double time;
  int sender, bearing, strength;
};

// Between the raw values for the model's 0, `knee` and 1.
inline int raw_value(float reading, float knee, double zero, double middle, double one) {
  return int(std::lround(reading < knee ? zero + (middle - zero) * reading / knee
                                        : middle + (one - middle) * (reading - knee) / (1 - knee)));
}

class Devices {
 public:
  Devices(bool is_epuck2, uint32_t seed) : is_epuck2_(is_epuck2), faults_(seed) {}

  // Light lowers the sensors' voltage. The e-puck2 reports that, and the e-puck 1's firmware inverts it.
  void show(const Readings<float>& readings) {
    for (int sensor = 0; sensor < 8; ++sensor) {
      const int k = (15 - sensor) % 8;  // sensor 0 is the front right, and reading 0 the front left
      const int light = raw_value(readings.light[k], 0.5f, 100, 1600, 3100);
      words_[7 + sensor] = uint16_t(raw_value(readings.proximity[k], 0.464f, 40, 600, 3600));
      words_[15 + sensor] = uint16_t(is_epuck2_ ? 4000 - light : light);
    }
    for (int k = 0; k < 3; ++k) put(&ground_[2 * k], raw_value(readings.ground[k], 0.5f, 300, 750, 950));
  }

  void deliver(double time, int sender, double bearing, double centimetres) {
    const double strength = (9.0642218 - std::log(std::max(centimetres, 1e-6) / 0.0867439)) / 0.00565075;
    const int angle = int(1e4 * std::atan2(std::sin(bearing), std::cos(bearing)));
    in_the_air_.push_back({time, sender, angle, int(std::lround(strength))});
  }

  // Metres per second. A turn of the wheel is 1,000 steps.
  float speed(int side) const { return int16_t(words_[2 + side]) / 1000.0f * 0.1299f; }

  // The id that it has sent since the last time, or 0.
  int take_broadcast() { return std::exchange(sent_, 0); }

  bool transfer(double now, uint8_t address, const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) {
    if (faults_() % 1000 == 0) return false;
    if (address == 0x1F) return is_epuck2_ ? epuck2(out, out_size, in, in_size) : epuck1(out, out_size, in, in_size);
    if (address == 0x60 && in_size == 1 && out[0] < 6) return *in = ground_[out[0]], true;
    if (address != 0x20) return false;
    fill_queue(now);
    if (out_size == 2 && out[0] == 13) high_byte_ = out[1];
    if (out_size == 2 && out[0] == 14 && frame_bits_ == 16) sent_ = 256 * high_byte_ + out[1];
    if (out_size == 2 && out[0] == 21 && !is_epuck2_) frame_bits_ = out[1];
    if (in_size == 1 && out[0] == 0) latch();
    if (in_size == 1) *in = radio_.at(out[0]);
    return true;
  }

 private:
  static void put(uint8_t* bytes, int value) { bytes[0] = uint8_t(value >> 8), bytes[1] = uint8_t(value); }

  // It holds ten packets, and drops the new ones when it is full.
  void fill_queue(double now) {
    for (; !in_the_air_.empty() && in_the_air_.front().time <= now; in_the_air_.pop_front()) {
      if (frame_bits_ == 16 && queue_.size() < 10) queue_.push_back(in_the_air_.front());
    }
  }

  void latch() {
    radio_[0] = !queue_.empty();
    if (!radio_[0]) return;
    put(&radio_[1], queue_.front().sender);
    put(&radio_[3], queue_.front().bearing);
    put(&radio_[5], queue_.front().strength);
    queue_.pop_front();
  }

  bool epuck1(const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) {
    uint16_t& word = words_.at(out[0]);
    if (out_size > 1) word = uint16_t(out[1] + (out_size > 2 ? 256 * out[2] : 0));
    const int answer = out[0] < 7 || words_[6] ? word : out[0] < 15 ? 0 : 4095;
    for (size_t i = 0; i < in_size; ++i) in[i] = uint8_t(i ? answer / 256 : answer % 256);
    return true;
  }

  bool epuck2(const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) {
    if (out_size != 20 || in_size != 47) return false;
    uint8_t sum = 0;
    for (int i = 0; i < 19; ++i) sum ^= out[i];
    for (int side = 0; side < 2 && sum == out[19]; ++side) words_[2 + side] = out[2 * side] + 256 * out[2 * side + 1];
    in[46] = 0;
    for (int i = 0; i < 46; ++i) in[46] ^= in[i] = i < 32 ? uint8_t(words_[7 + i / 2] >> (i % 2 * 8)) : 0x11;
    if (faults_() % 500 == 0) in[faults_() % 47] ^= 0x08;
    return true;
  }

  const bool is_epuck2_;
  std::minstd_rand faults_;
  std::array<uint16_t, 23> words_{};  // numbered as the e-puck 1's registers
  std::array<uint8_t, 6> ground_{};
  std::array<uint8_t, 7> radio_{};
  std::deque<Arrival> in_the_air_, queue_;
  // An e-puck2 has GCtronic's radio firmware here, and an e-puck 1 has IRIDIA's, as AutoMoDe leaves it.
  int frame_bits_ = is_epuck2_ ? 16 : 32;
  int high_byte_ = 0xFF, sent_ = 0;
};

}  // namespace harness
