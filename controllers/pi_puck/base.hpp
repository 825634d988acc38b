// The e-puck itself: its wheels, and its ring of infrared sensors.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "controllers/pi_puck/bus.hpp"
#include "controllers/robots/epuck.hpp"

namespace swarmsmith::pi_puck {

// Raw values, in the controller's order: anticlockwise from the front left. The hardware counts clockwise.
struct Infrared {
  epuck::Ring<int> proximity{}, ambient{};
};

class Base {
 public:
  explicit Base(Platform& platform) : device_(platform, 0x1F) {}
  virtual ~Base() = default;

  // These two allocate nothing, so that a signal handler can stop the wheels.
  bool drive(Wheels<float> wheels) { return set_speeds(steps(wheels.left), steps(wheels.right)); }
  bool halt() { return set_speeds(0, 0); }

  // Call it with the wheels stopped. It fails if the firmware is not the expected one.
  virtual bool switch_sensors_on() { return true; }
  // What to check if the robot does not answer.
  virtual const char* requirements() const = 0;
  // Light lowers the sensors' voltage, and only one firmware inverts that.
  virtual bool readings_rise_with_light() const = 0;

  std::optional<Infrared> sense() {
    Words words;
    if (!read_words(words)) return std::nullopt;
    Infrared infrared;
    for (int hardware = 0; hardware < epuck::kRingSensors; ++hardware) {
      const int proximity = words[hardware], ambient = words[epuck::kRingSensors + hardware];
      // Proximity is a difference of two samples, and may fall just below zero.
      if (std::abs(proximity) > kFullScale || ambient < 0 || ambient > kFullScale) return std::nullopt;
      infrared.proximity[epuck::kRingSensors - 1 - hardware] = proximity;
      infrared.ambient[epuck::kRingSensors - 1 - hardware] = ambient;
    }
    return infrared;
  }

 protected:
  using Words = std::array<int16_t, 2 * epuck::kRingSensors>;  // proximity, then ambient light

  virtual bool set_speeds(int16_t left, int16_t right) = 0;
  virtual bool read_words(Words& words) = 0;

  static uint8_t low(int16_t value) { return uint8_t(value); }
  static uint8_t high(int16_t value) { return uint8_t(uint16_t(value) >> 8); }
  static int16_t little_endian(const uint8_t* bytes) { return int16_t(bytes[0] | bytes[1] << 8); }

  const Device device_;

 private:
  static constexpr int kFullScale = 4095;
  static constexpr float kStepsPerMetre = 7698, kTopSteps = 1000;

  static int16_t steps(float speed) {
    return int16_t(nearest_integer(clamp(speed * kStepsPerMetre, -kTopSteps, kTopSteps)));
  }
};

// With York Robotics Laboratory's firmware, which offers 16-bit registers, one per transfer.
class Epuck1 : public Base {
 public:
  explicit Epuck1(Platform& platform) : Base(platform), platform_(platform) {}

  bool switch_sensors_on() override {
    if (!device_.write({kSensorControl, 1})) return false;
    // The first scan takes 10 ms. Until then, the sensors read full light and no obstacle.
    platform_.sleep_until(platform_.now() + 0.02);
    // An e-puck2 answers too, but with the same word for every register.
    return word_at(kSensorControl) == 1 && word_at(kLeftSpeed) == 0;
  }

  const char* requirements() const override { return "that it has York's firmware for the Pi-puck"; }
  bool readings_rise_with_light() const override { return true; }

 private:
  enum Register : uint8_t { kLeftSpeed = 2, kRightSpeed = 3, kSensorControl = 6, kFirstSensor = 7 };

  bool set_speeds(int16_t left, int16_t right) override {
    const bool left_is_set = device_.write({kLeftSpeed, low(left), high(left)});
    return device_.write({kRightSpeed, low(right), high(right)}) && left_is_set;
  }

  bool read_words(Words& words) override {
    for (size_t i = 0; i < words.size(); ++i) {
      const std::optional<int16_t> word = word_at(uint8_t(kFirstSensor + i));
      if (!word) return false;
      words[i] = *word;
    }
    // After a reset the sensors are off, and the robot would drive on blind.
    return word_at(kSensorControl) == 1;
  }

  std::optional<int16_t> word_at(uint8_t reg) const {
    uint8_t bytes[2];
    return device_.transfer(&reg, 1, bytes, 2) ? std::optional<int16_t>(little_endian(bytes)) : std::nullopt;
  }

  Platform& platform_;
};

// Every transfer sets all actuators and reads all sensors, each way with an XOR checksum at the end.
class Epuck2 : public Base {
 public:
  using Base::Base;

  const char* requirements() const override {
    return "that it has GCtronic's firmware for the Pi-puck and was switched on with its selector at position 10 (A)";
  }
  bool readings_rise_with_light() const override { return false; }

 private:
  bool set_speeds(int16_t left, int16_t right) override {
    actuators_ = {low(left), high(left), low(right), high(right)};
    actuators_.back() = checksum(actuators_);
    return exchange();
  }

  bool read_words(Words& words) override {
    // A data line that is stuck low reads as zeros, whose checksum is right.
    if (!exchange() || checksum(sensors_) != 0 || sensors_ == decltype(sensors_){}) return false;
    for (size_t i = 0; i < words.size(); ++i) words[i] = little_endian(&sensors_[2 * i]);
    return true;
  }

  bool exchange() { return device_.transfer(actuators_.data(), actuators_.size(), sensors_.data(), sensors_.size()); }

  template <size_t kSize>
  static uint8_t checksum(const std::array<uint8_t, kSize>& bytes) {
    return uint8_t(std::accumulate(bytes.begin(), bytes.end(), 0, std::bit_xor<int>()));
  }

  std::array<uint8_t, 20> actuators_{};
  std::array<uint8_t, 47> sensors_{};
};

inline std::unique_ptr<Base> make_base(const std::string& model, Platform& platform) {
  if (model == "e-puck1") return std::make_unique<Epuck1>(platform);
  if (model == "e-puck2") return std::make_unique<Epuck2>(platform);
  throw std::invalid_argument("--model must be e-puck1 or e-puck2" + (model.empty() ? "" : ", not '" + model + "'"));
}

}  // namespace swarmsmith::pi_puck
