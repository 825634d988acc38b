// One robot's map from raw readings to the model's, and the file that keeps it.
#pragma once

#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "controllers/pi_puck/settings.hpp"
#include "controllers/robots/epuck.hpp"

namespace swarmsmith::pi_puck {

// The raw readings at which the model reads 0, its middle value, and 1. They may rise or fall.
struct Scale {
  double zero, middle, one;

  bool is_ordered() const { return (middle - zero) * (one - middle) > 0; }

  float operator()(int raw, double middle_value) const {
    const double below = (raw - zero) / (middle - zero), above = (raw - middle) / (one - middle);
    return clamp(float(below <= 1 ? below * middle_value : middle_value + above * (1 - middle_value)), 0, 1);
  }
};

constexpr double kProximityAtTwoCentimetres = 0.464, kMiddleShade = 0.5;

// At `place`, the model's sensor reads `level` when it faces the mission's lamp.
struct Lamp {
  double level;
  std::string place;

  std::string description() const { return std::to_string(level) + " " + place; }
};

struct Calibration {
  std::string model;
  std::vector<Scale> proximity, light, ground;  // by sensor; the last two are empty if they were skipped
  double radio_gain = 0.0867439;                // the defaults are those of the Overo e-puck's driver
  int radio_attenuation = 115;
  std::string lamp;  // the description of the one that `light` was measured for; older files have none

  // Between the two robots' bodies.
  double centimetres(int strength) const { return radio_gain * std::exp(9.0642218 - 0.00565075 * strength); }

  static Calibration load(const std::string& path) {
    const Settings file = Settings::from_file(path, "make it with: ./robot calibrate --model e-puck1|e-puck2");
    const auto scales = [&](const std::string& sensor, int count) {
      std::vector<Scale> found;
      for (int i = 0; i < count && (sensor == "proximity" || file.has(sensor + "0")); ++i) {
        const std::vector<double> raw = file.numbers(sensor + std::to_string(i), 3, -1e6, 1e6);
        found.push_back({raw[0], raw[1], raw[2]});
        if (!found.back().is_ordered()) {
          throw std::invalid_argument(path + ": " + sensor + std::to_string(i) + " must rise or fall throughout");
        }
      }
      return found;
    };
    return {file.text("model"),
            scales("proximity", epuck::kRingSensors),
            scales("light", epuck::kRingSensors),
            scales("ground", epuck::kGroundSensors),
            file.number("radio_gain", 1e-6, 1e3),
            int(file.whole_number("radio_attenuation", 0, 255)),
            file.text("lamp")};
  }

  // Whole or not at all, for a robot is often switched off without warning.
  void save(const std::string& path) const {
    const std::string temporary = path + ".new";
    std::ofstream file(temporary);
    file << "format 1\nmodel " << model << "\nradio_gain " << radio_gain << "\nradio_attenuation " << radio_attenuation
         << "\n# Sensors count anticlockwise from the front left. Raw readings for 0, the middle value, and 1:\n";
    for (const auto& [sensor, scales] : {std::pair("proximity", proximity), {"light", light}, {"ground", ground}}) {
      for (size_t i = 0; i < scales.size(); ++i) {
        file << sensor << i << ' ' << scales[i].zero << ' ' << scales[i].middle << ' ' << scales[i].one << '\n';
      }
    }
    if (!lamp.empty()) file << "lamp " << lamp << '\n';
    file.close();
    sync();
    if (!file || std::rename(temporary.c_str(), path.c_str())) throw std::runtime_error("cannot write " + path);
  }
};

}  // namespace swarmsmith::pi_puck
