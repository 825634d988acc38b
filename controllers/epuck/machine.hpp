// A probabilistic finite-state machine, read from the controller string as Swarmsmith writes it.
// Simulators and robots are all given that string, so what is scored is what is written out.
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

// A module's parameters, in the order of their declaration.
template <class Kind>
std::array<double, 2> take_parameters(Flags& flags, Kind module, const std::string& suffix) {
  std::array<double, 2> values{};
  size_t count = 0;
  bool is_wanted = false;
#define BEHAVIOUR(id, ...) is_wanted = std::is_same_v<Kind, Behaviour> && int(module) == id;
#define CONDITION(id, ...) is_wanted = std::is_same_v<Kind, Condition> && int(module) == id;
#define PARAMETER(flag, type, low, high, least, most) \
  if (is_wanted) values.at(count++) = flags.take(#flag + suffix, least, most);
#include "controllers/epuck/modules.def"
#undef BEHAVIOUR
#undef CONDITION
#undef PARAMETER
  return values;
}

inline Machine read_machine(const std::string& text) {
  Flags flags(text);
  const int count = int(flags.take("nstates", 1, kMaxStates, true));
  Machine machine;
  for (int s = 0; s < count; ++s) {
    const std::string i = std::to_string(s);
    State& state = machine.states.emplace_back();
    state.behaviour = Behaviour(flags.take_index("s" + i, int(Behaviour::count)));
    state.parameter = take_parameters(flags, state.behaviour, i)[0];
    const int transitions = flags.has("n" + i) ? flags.take_index("n" + i, kMaxTransitions + 1) : 0;
    for (int t = 0; t < transitions; ++t) {
      const std::string ij = i + "x" + std::to_string(t);
      const int other = flags.take_index("n" + ij, count - 1);  // counted among the other states
      const auto condition = Condition(flags.take_index("c" + ij, int(Condition::count)));
      const auto [p, w] = take_parameters(flags, condition, ij);
      state.transitions.push_back({other + (other >= s), condition, p, w});
    }
  }
  flags.refuse_leftovers();
  return machine;
}

}  // namespace swarmsmith::epuck
