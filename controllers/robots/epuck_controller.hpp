// The controller of a single e-puck, in ARGoS or on the robot.
#pragma once

#include <memory>

#include "controllers/architectures/machine_policy.hpp"
#include "controllers/architectures/machine_string.hpp"
#include "controllers/robots/epuck_signals.hpp"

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

// All that one e-puck senses in a tick.
struct Senses {
  Readings<float> readings;
  Inbox<float> inbox;
  Picture<float> picture;

  void hear(float range, Point bearing, int message) {
    readings.hear(true, range, bearing);
    inbox.hear(true, range, bearing, message, kInbox);
  }
  void see(int colour, Point offset) { picture.see(true, colour, offset, 1u << colour); }
};

class Controller {
 public:
  explicit Controller(const Bundle& bundle) : policy_(bundle.library, {&bundle.machine}, 1, 1, kRemembered) {}

  int32_t reads() const { return policy_.reads(); }
  bool writes(Output output) const { return policy_.writes() >> output & 1; }
  Signals<float> signals() const { return signals_; }  // of the last step
  int label() const { return policy_.label(0); }
  int transition_taken() const { return policy_.transition_taken(0); }

  Wheels<float> step(const Senses& senses, const Chance<float>& chance) {
    const auto set = [&](int index, float value) { policy_.percept(index, 0) = value; };
    perception_.update(senses.readings, reads(), set);
    signal_perception_.update(senses.inbox, senses.picture, signals_.led, reads(), set);
    const Group<float> alone{0, 1, chance};
    policy_.act(alone);
    const Wheels<float> wheels = policy_.wheels(0, kTopSpeed);
    signals_ = Signals<float>::of(policy_, 0);
    policy_.decide(alone, [](int) { return true; });
    return wheels;
  }

 private:
  MachinePolicy<float> policy_;
  Perception<float> perception_;
  SignalPerception<float> signal_perception_;
  Signals<float> signals_;
};

}  // namespace swarmsmith::epuck
