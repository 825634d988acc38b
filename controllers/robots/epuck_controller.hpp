// The controller of a single e-puck, in ARGoS or on the robot.
#pragma once

#include <memory>

#include "controllers/architectures/machine_policy.hpp"
#include "controllers/architectures/machine_string.hpp"
#include "controllers/robots/epuck.hpp"

namespace swarmsmith::epuck {

// A controller with its library, as swarmsmith/architectures/controller.py bundles them.
class Bundle {
 public:
  static constexpr int kFormat = 1;

  explicit Bundle(const Json& compiled) : Bundle(compiled, checked(compiled)["text"].text()) {}
  // `wanted` is the text of the controller to run, which a user may have changed.
  Bundle(const Json& compiled, const std::string& wanted)
      : library(checked(compiled)["library"], interface()), text(wanted), machine(read(compiled)) {}
  Bundle(const Bundle&) = delete;

  const Library library;
  const std::string text;
  const Machine machine;

 private:
  static const Json& checked(const Json& compiled) {
    if (compiled["format"].number() == kFormat) return compiled;
    throw std::invalid_argument("the controller was compiled by another version of Swarmsmith; export it again");
  }

  static std::string plain(const std::string& text) {
    std::string letters;
    for (unsigned char c : text) {
      if (!std::isspace(c)) letters += char(std::tolower(c));
    }
    return letters;
  }

  Machine read(const Json& compiled) const {
    if (plain(text) == plain(compiled["text"].text())) return Machine::from_json(library, compiled["controller"]);
    if (text.find("--nstates") != text.npos) return machine_from_string(library, text);
    throw std::invalid_argument("the controller is neither the exported one nor an AutoMoDe string; export it again");
  }
};

class Controller {
 public:
  explicit Controller(const Bundle& bundle) : policy_(bundle.library, {&bundle.machine}, 1, 1, kRemembered) {}

  int32_t reads() const { return policy_.reads(); }
  int label() const { return policy_.label(0); }
  int transition_taken() const { return policy_.transition_taken(0); }

  Wheels<float> step(const Readings<float>& readings, const Chance<float>& chance) {
    perception_.update(readings, reads(), [&](int index, float value) { policy_.percept(index, 0) = value; });
    const Group<float> alone{0, 1, chance};
    policy_.act(alone);
    const Wheels<float> wheels = policy_.wheels(0, kTopSpeed);
    policy_.decide(alone, [](int) { return true; });
    return wheels;
  }

 private:
  MachinePolicy<float> policy_;
  Perception<float> perception_;
};

}  // namespace swarmsmith::epuck
