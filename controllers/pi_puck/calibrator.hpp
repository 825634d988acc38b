// The guided calibration. The robot turns on the spot, so that each sensor in turn faces a wall or the lamp.
#pragma once

#include <strings.h>

#include <iostream>

#include "controllers/pi_puck/robot.hpp"
#include "controllers/pi_puck/safety.hpp"

namespace swarmsmith::pi_puck {

class Calibrator {
 public:
  // What is skipped keeps its value in `calibration`.
  Calibrator(Platform& platform, Base& base, const WheelGuard& guard, Calibration& calibration)
      : platform_(platform), base_(base), guard_(guard), calibration_(calibration) {}

  void proximity() {
    if (!ask("Proximity. Put the robot 20 cm or more from everything.", !calibration_.proximity.empty())) return;
    const Ring clear = mean(turn(false), &Infrared::proximity);
    ask("Put it beside a wall of the arena, with a gap of 2 cm. It will turn on the spot.");
    const std::vector<Infrared> near = turn(true);
    ask("Put it so that it all but touches the wall. It will turn on the spot.");
    const std::vector<Infrared> touching = turn(true);
    std::vector<Scale> scales;
    std::vector<size_t> moments;
    for (int k = 0; k < epuck::kRingSensors; ++k) {
      moments.push_back(peak(near, &Infrared::proximity, k, clear[k]));
      scales.push_back({clear[k], double(near[moments[k]].proximity[k]),
                        double(touching[peak(touching, &Infrared::proximity, k, clear[k])].proximity[k])});
    }
    calibration_.proximity = checked("proximity", scales, true);
    check_direction(moments, near.size());
  }

  void light(const Lamp& lamp) {
    if (!ask("Light. Put the robot " + lamp.place + ", with the lamp off.", true)) return;
    const Ring dark = mean(turn(false), &Infrared::ambient);
    ask("Switch that lamp on. The robot will turn on the spot.");
    const std::vector<Infrared> lit = turn(true);
    std::vector<Scale> scales;
    for (int k = 0; k < epuck::kRingSensors; ++k) {
      const double change = lit[peak(lit, &Infrared::ambient, k, dark[k])].ambient[k] - dark[k];
      const double span = std::abs(change) < kLeastContrast ? 0 : change / lamp.level;
      scales.push_back({dark[k], dark[k] + kMiddleShade * span, dark[k] + span});
    }
    calibration_.light = checked("light", scales, base_.readings_rise_with_light());
    calibration_.lamp = lamp.description();
  }

  void ground() {
    const GroundBoard board(platform_);
    if (!first_reading(board)) return say("No ground sensor board answers; skipping it.");
    if (!ask("Ground. Put the robot on the black floor.", true)) return;
    const auto black = mean_ground(board);
    ask("Put it on the gray floor.");
    const auto gray = mean_ground(board);
    ask("Put it on the white floor.");
    const auto white = mean_ground(board);
    std::vector<Scale> scales;
    for (int k = 0; k < epuck::kGroundSensors; ++k) scales.push_back({black[k], gray[k], white[k]});
    calibration_.ground = checked("ground", scales, true);
  }

  void radio() {
    const RadioBoard board(platform_);
    if (!board.start(calibration_.radio_attenuation)) return say("No range-and-bearing board answers; skipping it.");
    if (!ask("Radio. Run './robot beacon' on a second robot, 20 cm from this one's LEFT side.", true)) return;
    // The queue holds what was heard while the beacon was carried to its place.
    if (!board.drain()) throw std::runtime_error("lost contact with the range-and-bearing board");
    std::vector<Packet> packets;
    for (int count = 0; count < kListeningTurns; ++count) {
      guard_.wait_until(platform_.now() + kListeningPeriod);
      board.receive(packets);
    }
    const auto is_useless = [](const Packet& packet) { return packet.sender != kBeaconId || !packet.is_located(); };
    packets.erase(std::remove_if(packets.begin(), packets.end(), is_useless), packets.end());
    if (packets.size() < 5) throw std::runtime_error("the robot hears no beacon");
    std::vector<int> strengths;
    double leftwards = 0;
    for (const Packet& packet : packets) {
      strengths.push_back(packet.strength);
      leftwards += std::sin(packet.bearing) / packets.size();
    }
    if (leftwards < 0.5) throw std::runtime_error("the beacon is not heard on the left; is the board turned round?");
    std::sort(strengths.begin(), strengths.end());
    calibration_.radio_gain *= 20 / calibration_.centimetres(strengths[strengths.size() / 2]);
  }

 private:
  using Ring = epuck::Ring<double>;
  using Channel = epuck::Ring<int> Infrared::*;

  static constexpr double kSamplePeriod = 0.05;
  static constexpr float kTurningSpeed = 0.03f;  // m/s at each wheel
  static constexpr int kSamplesPerTurn = 111, kRestingSamples = 20, kListeningTurns = 100;
  static constexpr double kLeastContrast = 10;  // raw units

  static void say(const std::string& words) { std::cout << words << std::endl; }

  bool ask(const std::string& instruction, bool may_skip = false) const {
    say(instruction + (may_skip ? "\n  Press Enter, or s and Enter to skip." : "\n  Press Enter."));
    std::string answer;
    const bool is_answered = bool(std::getline(std::cin, answer));
    guard_.check();
    if (!is_answered) throw std::runtime_error("the calibration needs someone at the keyboard");
    std::string word;
    std::istringstream(answer) >> word;
    return !may_skip || (strcasecmp(word.c_str(), "s") && strcasecmp(word.c_str(), "skip"));
  }

  // Once round to the left, or a second at rest.
  std::vector<Infrared> turn(bool moving) {
    const Wheels<float> wheels{-kTurningSpeed * moving, kTurningSpeed * moving};
    std::vector<Infrared> samples;
    const double start = platform_.now();
    for (int count = 1; count <= (moving ? kSamplesPerTurn : kRestingSamples); ++count) {
      const bool is_driven = base_.drive(wheels);
      guard_.wait_until(start + count * kSamplePeriod);
      const std::optional<Infrared> sample = first_reading(base_);
      if (!is_driven || !sample) throw std::runtime_error("lost contact with the robot");
      samples.push_back(*sample);
    }
    if (!stop_wheels(base_, platform_)) throw std::runtime_error("lost contact with the wheels");
    return samples;
  }

  static Ring mean(const std::vector<Infrared>& samples, Channel channel) {
    Ring sum{};
    for (const Infrared& sample : samples) {
      for (size_t k = 0; k < sum.size(); ++k) sum[k] += double((sample.*channel)[k]) / samples.size();
    }
    return sum;
  }

  // The sample in which sensor k is furthest from `rest`.
  static size_t peak(const std::vector<Infrared>& samples, Channel channel, int k, double rest) {
    const auto is_nearer = [&](const Infrared& a, const Infrared& b) {
      return std::abs((a.*channel)[k] - rest) < std::abs((b.*channel)[k] - rest);
    };
    return std::max_element(samples.begin(), samples.end(), is_nearer) - samples.begin();
  }

  std::array<double, epuck::kGroundSensors> mean_ground(const GroundBoard& board) const {
    std::array<double, epuck::kGroundSensors> sum{};
    for (int count = 0; count < kRestingSamples; ++count) {
      guard_.wait_until(platform_.now() + kSamplePeriod);
      const std::optional<GroundBoard::Raw> raw = first_reading(board);
      if (!raw) throw std::runtime_error("lost contact with the ground sensor board");
      for (size_t k = 0; k < sum.size(); ++k) sum[k] += double((*raw)[k]) / kRestingSamples;
    }
    return sum;
  }

  static std::vector<Scale> checked(const std::string& sensor, const std::vector<Scale>& scales, bool should_rise) {
    for (size_t k = 0; k < scales.size(); ++k) {
      const auto [zero, middle, one] = scales[k];
      const bool is_distinct =
          scales[k].is_ordered() && std::min(std::abs(middle - zero), std::abs(one - middle)) >= kLeastContrast / 2;
      if (is_distinct && (one > zero) == should_rise) continue;
      std::ostringstream message;
      message << sensor << " sensor " << k
              << (is_distinct ? " saw the steps in reverse order" : " cannot tell the steps apart") << " (it read "
              << zero << ", " << middle << " and " << one << "); check the set-up and the sensor";
      throw std::runtime_error(message.str());
    }
    return scales;
  }

  // As the robot turns left, each sensor meets the wall a little after the one that is further anticlockwise.
  static void check_direction(const std::vector<size_t>& moments, size_t samples) {
    size_t agreeing = 0;
    for (size_t k = 0; k < moments.size(); ++k) {
      agreeing += (moments[k] + samples - moments[(k + 1) % moments.size()]) % samples < samples / 2;
    }
    if (agreeing + 2 < moments.size()) {
      throw std::runtime_error("the sensors met the wall in the wrong order; the robot should have turned to its left");
    }
  }

  Platform& platform_;
  Base& base_;
  const WheelGuard& guard_;
  Calibration& calibration_;
};

}  // namespace swarmsmith::pi_puck
