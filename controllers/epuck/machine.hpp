// A probabilistic finite-state machine, read from the controller string as Swarmsmith writes it.
// Simulators and robots are all given that string, so what is scored is what is written out.
#pragma once

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace swarmsmith::epuck {

#define PARAMETER(...)
#define CONDITION(...)
#define BEHAVIOUR(id, name, words) name = id,
enum class Behaviour {
#include "controllers/epuck/modules.def"
  count
};
#undef BEHAVIOUR
#undef CONDITION
#define BEHAVIOUR(...)
#define CONDITION(id, name, words) name = id,
enum class Condition {
#include "controllers/epuck/modules.def"
  count
};
#undef BEHAVIOUR
#undef CONDITION
#undef PARAMETER

constexpr int kMaxStates = 64;
constexpr int kMaxTransitions = 64;  // per state

struct Transition {
  int target;  // index into Machine::states
  Condition condition;
  double p, w;
};

struct State {
  Behaviour behaviour;
  double parameter;
  std::vector<Transition> transitions;
};

struct Machine {
  std::vector<State> states;  // the first one starts
};

// The "--flag value" pairs of a controller string, taken in order.
class Flags {
 public:
  explicit Flags(const std::string& text) : words_(text) {
    words_.imbue(std::locale::classic());
    advance();
  }

  bool next_is(const std::string& name) const { return flag_ == "--" + name; }
  bool done() const { return flag_.empty(); }

  double take(const std::string& name, double highest = 1e6) {
    double value;
    if (!next_is(name) || !(words_ >> value) || value < 0 || value > highest) {
      throw std::invalid_argument("the controller needs a valid --" + name + " where it has '" + flag_ + "'");
    }
    advance();
    return value;
  }

  int take_index(const std::string& name, int count) { return static_cast<int>(take(name, count - 1)); }

 private:
  void advance() {
    flag_.clear();
    words_ >> flag_;
  }

  std::istringstream words_;
  std::string flag_;
};

inline Machine read_machine(const std::string& text) {
  Flags flags(text);
  const int count = flags.take_index("nstates", kMaxStates + 1);
  Machine machine;
  for (int s = 0; s < std::max(count, 1); ++s) {
    const std::string i = std::to_string(s);
    State& state = machine.states.emplace_back();
    state.behaviour = Behaviour(flags.take_index("s" + i, int(Behaviour::count)));
    if (state.behaviour == Behaviour::exploration) state.parameter = flags.take("rwm" + i);
    if (state.behaviour == Behaviour::attraction) state.parameter = flags.take("att" + i);
    if (state.behaviour == Behaviour::repulsion) state.parameter = flags.take("rep" + i);
    const int transitions = flags.next_is("n" + i) ? flags.take_index("n" + i, kMaxTransitions + 1) : 0;
    for (int t = 0; t < transitions; ++t) {
      const std::string ij = i + "x" + std::to_string(t);
      const int other = flags.take_index("n" + ij, count - 1);  // counted among the other states
      const auto condition = Condition(flags.take_index("c" + ij, int(Condition::count)));
      const double p = flags.take("p" + ij);
      const double w = flags.next_is("w" + ij) ? flags.take("w" + ij) : 0;
      state.transitions.push_back({other + (other >= s), condition, p, w});
    }
  }
  if (!flags.done()) throw std::invalid_argument("the controller has flags after its last state");
  return machine;
}

}  // namespace swarmsmith::epuck
