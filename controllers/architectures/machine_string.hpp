// AutoMoDe's controller string. With it, a robot or an exported experiment takes another machine without Python.
#pragma once

#include <map>

#include "controllers/architectures/machine.hpp"

namespace swarmsmith {

// The "--flag value" pairs. Each is taken once.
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

  double take(const std::string& name) {
    const auto entry = values_.extract("--" + name);
    if (!entry) refuse(name);
    return entry.mapped();
  }

  int take_whole(const std::string& name, int lowest, int highest) {
    const double value = take(name);
    if (!(value >= lowest && value <= highest && value == std::floor(value))) refuse(name);
    return int(value);
  }

  Call take_call(const std::vector<Module>& modules, const std::string& letter, const std::string& suffix) {
    const int id = take_whole(letter + suffix, 0, INT32_MAX);
    for (const Module& module : modules) {
      if (module.id == id) return Call::of(module, [&](const std::string& name) { return take(name + suffix); });
    }
    refuse(letter + suffix);
  }

  void refuse_leftovers() const {
    if (!values_.empty()) throw std::invalid_argument("the controller has no use for '" + values_.begin()->first + "'");
  }

 private:
  [[noreturn]] static void refuse(const std::string& name) {
    throw std::invalid_argument("the controller needs a valid --" + name);
  }

  std::map<std::string, double> values_;
};

inline Machine machine_from_string(const Library& library, const std::string& text) {
  Flags flags(text);
  const int count = flags.take_whole("nstates", 1, kMaxStates);
  Machine machine;
  for (int s = 0; s < count; ++s) {
    const std::string i = std::to_string(s);
    machine.states.push_back({flags.take_call(library.behaviours, "s", i), {}});
    const int transitions = flags.has("n" + i) ? flags.take_whole("n" + i, 0, kMaxTransitions) : 0;
    for (int t = 0; t < transitions; ++t) {
      const std::string ij = i + "x" + std::to_string(t);
      const int other = flags.take_whole("n" + ij, 0, count - 2);  // counted among the other states
      machine.states.back().transitions.push_back({other + (other >= s), flags.take_call(library.conditions, "c", ij)});
    }
  }
  flags.refuse_leftovers();
  return machine;
}

}  // namespace swarmsmith
