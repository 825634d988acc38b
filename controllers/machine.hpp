// A probabilistic finite-state machine over any module library, read from its flags: for the e-puck, the controller
// string. Simulators and robots are all given that text, so what is scored is what is written out.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace swarmsmith {

constexpr int kMaxStates = 64;
constexpr int kMaxTransitions = 64;  // per state

using Parameters = std::array<double, 2>;  // a module's, in the order of their declaration

template <class Behaviour, class Condition>
struct MachineOf {
  struct Transition {
    int target;  // index into `states`
    Condition condition;
    Parameters parameters;
  };
  struct State {
    Behaviour behaviour;
    Parameters parameters;
    std::vector<Transition> transitions;
  };

  std::vector<State> states;  // the first one starts
};

// The "--flag value" pairs of a controller string. Each is taken once.
class Flags {
 public:
  explicit Flags(const std::string& text) {
    std::istringstream words(text);
    words.imbue(std::locale::classic());
    double value;
    for (std::string flag; words >> flag;) {
      if (!(words >> value)) throw std::invalid_argument("the controller has no number after '" + flag + "'");
      if (!values_.emplace(flag, value).second) throw std::invalid_argument("the controller repeats " + flag);
    }
  }

  bool has(const std::string& name) const { return values_.count("--" + name); }

  double take(const std::string& name, double lowest, double highest, bool is_whole = false) {
    const auto entry = values_.extract("--" + name);
    const double value = entry ? entry.mapped() : NAN;
    if (value >= lowest && value <= highest && (!is_whole || value == std::floor(value))) return value;
    throw std::invalid_argument("the controller needs a valid --" + name);
  }

  int take_index(const std::string& name, int count) { return int(take(name, 0, count - 1, true)); }

  void refuse_leftovers() const {
    if (!values_.empty()) throw std::invalid_argument("the controller has no use for '" + values_.begin()->first + "'");
  }

 private:
  std::map<std::string, double> values_;
};

template <class Behaviour, class Condition>
MachineOf<Behaviour, Condition> read_machine_of(const std::string& text) {
  Flags flags(text);
  const int count = int(flags.take("nstates", 1, kMaxStates, true));
  MachineOf<Behaviour, Condition> machine;
  for (int s = 0; s < count; ++s) {
    const std::string i = std::to_string(s);
    auto& state = machine.states.emplace_back();
    state.behaviour = Behaviour(flags.take_index("s" + i, int(Behaviour::count)));
    state.parameters = take_parameters(flags, state.behaviour, i);
    const int transitions = flags.has("n" + i) ? flags.take_index("n" + i, kMaxTransitions + 1) : 0;
    for (int t = 0; t < transitions; ++t) {
      const std::string ij = i + "x" + std::to_string(t);
      const int other = flags.take_index("n" + ij, count - 1);  // counted among the other states
      const auto condition = Condition(flags.take_index("c" + ij, int(Condition::count)));
      state.transitions.push_back({other + (other >= s), condition, take_parameters(flags, condition, ij)});
    }
  }
  flags.refuse_leftovers();
  return machine;
}

}  // namespace swarmsmith
