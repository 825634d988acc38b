// A probabilistic finite-state machine over any module library.
#pragma once

#include "controllers/modules/library.hpp"

namespace swarmsmith {

constexpr int kMaxStates = 64;
constexpr int kMaxTransitions = 64;  // per state

struct Machine {
  struct Transition {
    int target;  // index into `states`
    Call condition;
  };
  struct State {
    Call behaviour;
    std::vector<Transition> transitions;
  };

  std::vector<State> states;  // the first one starts

  // It points into the library.
  static Machine from_json(const Library& library, const Json& compiled) {
    const std::vector<Json>& states = compiled["states"].items();
    if (compiled["architecture"].text() != "machine" || states.empty()) {
      throw std::invalid_argument("the controller is no state machine");
    }
    Machine machine;
    for (const Json& state : states) {
      machine.states.push_back({Call::named(library.behaviours, state["behaviour"], state["parameters"]), {}});
      for (const Json& transition : state["transitions"].items()) {
        machine.states.back().transitions.push_back(
            {transition["target"].integer(0, int(states.size()) - 1),
             Call::named(library.conditions, transition["condition"], transition["parameters"])});
      }
    }
    return machine;
  }

  static size_t most_states(const std::vector<const Machine*>& machines) {
    size_t most = 1;
    for (const Machine* machine : machines) most = std::max(most, machine->states.size());
    return most;
  }

  int labels() const { return int(states.size()); }

  // `from` comes first.
  std::vector<int> reachable(int from) const {
    std::vector<int> found = {from};
    for (size_t i = 0; i < found.size(); ++i) {
      for (const Transition& transition : states[found[i]].transitions) {
        if (!std::count(found.begin(), found.end(), transition.target)) found.push_back(transition.target);
      }
    }
    return found;
  }
};

}  // namespace swarmsmith
