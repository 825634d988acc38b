// The range-and-bearing board, with GCtronic's firmware or IRIDIA's. A packet is a 16-bit frame:
// the sender's message, and then its id.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "controllers/pi_puck/bus.hpp"

namespace swarmsmith::pi_puck {

constexpr double kListeningPeriod = 0.02;  // s
constexpr int kBeaconId = 255;

struct Packet {
  int sender;
  double bearing;  // radians, anticlockwise from ahead, from -pi to pi
  int strength;
  int message;

  // The board can decode a frame that is too faint to measure. It then reports a bearing of 0.
  bool is_located() const { return strength > 0; }
};

class RadioBoard {
 public:
  explicit RadioBoard(Platform& platform) : platform_(platform), device_(platform, 0x20) {}

  // Sets every mode, because the board keeps those of the last program. `attenuation` runs from 0, the full range,
  // to 255.
  bool start(int attenuation) const {
    return set(kAttenuation, attenuation) && set(kWhoComputes, 0) && set(kSerialOutput, 0) && set(kFrameBits, 16) &&
           store_ambient_light();
  }

  bool send(int id, int message = 0) const {
    return device_.write({kSendHigh, uint8_t(message)}) && device_.write({kSendLow, uint8_t(id)});
  }

  // A full queue keeps its oldest packets for ever, so it must be emptied after any time without listening.
  bool drain() const {
    for (int count = 0; count < kQueueLength; ++count) {
      const std::optional<bool> is_taken = take_packet();
      if (!is_taken || !*is_taken) return is_taken.has_value();
    }
    return true;
  }

  // Appends what is waiting. A frame with a message bit that is not `expected` counts as damaged.
  bool receive(std::vector<Packet>& packets, int expected = 0) const {
    for (int count = 0; count < kMostPerTurn; ++count) {
      const std::optional<bool> is_taken = take_packet();
      if (!is_taken || !*is_taken) return is_taken.has_value();
      const auto frame = device_.big_endian_at(kData);
      const auto word = frame ? device_.big_endian_at(kBearing) : std::nullopt;
      const auto strength = word ? device_.big_endian_at(kStrength) : std::nullopt;
      if (!strength) return false;
      const int bearing = int16_t(*word), sender = *frame & 0xff, message = *frame >> 8;
      // The frame's own checksum only counts its ones, so some damaged frames get this far.
      if (sender == 0 || message & ~expected || std::abs(bearing) > kHalfTurn) continue;
      packets.push_back({sender, bearing * 1e-4, *strength, message});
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
    kSerialOutput = 18,  // if it is on, packets leave the queue by the serial port
    kFrameBits = 21,     // GCtronic's firmware ignores it, and always has 16
  };
  static constexpr int kQueueLength = 10;
  static constexpr int kMostPerTurn = 3;  // each takes about 3 ms of the bus
  static constexpr int kHalfTurn = 31416;

  // Moves the oldest packet, if there is one, from the queue to the registers.
  std::optional<bool> take_packet() const {
    const std::optional<int> answer = device_.byte_at(kWaiting);
    return answer && *answer <= 1 ? std::optional<bool>(*answer == 1) : std::nullopt;
  }

  // The board subtracts the stored light from every later packet, so another robot's signal must not be in it.
  bool store_ambient_light() const {
    if (!drain()) return false;
    pause(0.15);
    const std::optional<bool> is_anyone_sending = take_packet();
    if (!is_anyone_sending) return false;
    if (!*is_anyone_sending) return set(kStoreAmbientLight, 0, 0.15);
    std::puts("Another robot is sending, so the radio keeps its earlier measurement of the ambient light.");
    return true;
  }

  bool set(Register reg, int value, double seconds_to_settle = 0.02) const {
    if (!device_.write({reg, uint8_t(value)})) return false;
    pause(seconds_to_settle);
    return true;
  }

  void pause(double seconds) const { platform_.sleep_until(platform_.now() + seconds); }

  Platform& platform_;
  const Device device_;
};

// When to send. The board does not listen before it sends, so robots that keep the same times drown each other out.
class SendingTimes {
 public:
  explicit SendingTimes(uint32_t seed) : random_(seed) {}

  // A time that was missed is drawn again. Sending at once would line up all robots that were busy together.
  double next(double now) {
    if (time_ < now) time_ = now + jitter();
    return time_;
  }

  void note_sent(double now) { time_ = now + kShortestGap + jitter(); }

 private:
  // GCtronic's firmware takes 22 ms for its two carriers. It would queue faster frames and send them evenly spaced.
  static constexpr double kShortestGap = 0.025, kLongestJitter = 0.02;  // s

  double jitter() { return kLongestJitter * random_() / random_.max(); }

  std::minstd_rand random_;
  double time_ = -1;
};

}  // namespace swarmsmith::pi_puck
