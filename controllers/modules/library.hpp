// A compiled module library. Modules whose expressions differ only in their numbers share a routine, and each has a
// setup that works out those numbers, its settings, from its parameters.
#pragma once

#include "controllers/modules/code.hpp"
#include "controllers/robots/driving.hpp"

namespace swarmsmith {

// The names by which modules reach a robot, as in swarmsmith/robots.
struct RobotInterface {
  std::string name;
  std::vector<std::string> percepts;
  std::vector<std::string> outputs;  // besides the wheels
  std::vector<int32_t> sets;         // by percept: the bit that it shares with those that are worked out together
};

struct Routine {
  struct Draw {
    int target;
    uint32_t site;  // which of the module's calls it is
    bool is_signed;
  };

  // A negative operand -1 - k is the library's k-th constant. A result that is not written is 0.
  std::vector<Instruction> instructions;
  std::vector<Draw> draws;
  int32_t reads = 0, writes = 0;  // sets of percepts, and outputs, as bits
  int memories = 0;
  bool reads_clock = false;
};

struct Module {
  struct Parameter {
    std::string name;
    bool is_integer;
    double lowest, highest;
    std::vector<double> choices;  // if there are any, the only values
  };

  std::string name;
  int id;  // in AutoMoDe's strings, or -1
  std::vector<Parameter> parameters;
  int routine;
  Setup setup;
  Driving driving;          // a behaviour's
  std::string microscopic;  // what stands for it in the microscopic model, if anything
};

class Library {
 public:
  // The registers that follow the robot's percepts and outputs.
  enum Common { ticks, ticks_in_state, draw, first_result, second_result, kCommon };
  static constexpr int kMostPerModule = 1024;  // settings, memories or draws

  Library(const Json& compiled, const RobotInterface& robot)
      : is_shuffled(compiled["is_shuffled"].flag()), percepts_(int(robot.percepts.size())), sets_(robot.sets) {
    if (compiled["robot"].text() != robot.name) {
      throw std::invalid_argument("the library is for the " + compiled["robot"].text() + ", not the " + robot.name);
    }
    for (const std::string& name : robot.percepts) registers_(name);
    for (const char* name : {"ticks", "ticks_in_state", "draw", "result:0", "result:1"}) registers_(name);
    for (const std::string& name : robot.outputs) registers_("output:" + name);
    known_ = registers_.size();
    numbered(settings, "setting", 1);  // policies fill in two at once
    for (const Json& routine : compiled["routines"].items()) routines.push_back(read_routine(routine));
    for (const Json& module : compiled["behaviours"].items()) behaviours.push_back(read_module(module));
    for (const Json& module : compiled["conditions"].items()) conditions.push_back(read_module(module));
  }

  int registers() const { return registers_.size(); }
  int common(Common which) const { return percepts_ + which; }
  int output(int index) const { return percepts_ + kCommon + index; }

  bool is_temporary(int place) const { return registers_.names()[place].rfind("temporary:", 0) == 0; }

  bool is_shuffled;  // whether a state's transitions are, as in AutoMoDe, or are tried in order
  std::vector<Module> behaviours, conditions;
  std::vector<Routine> routines;
  std::vector<float> constants{0};
  std::vector<int> settings, memories, next_memories;  // their registers

 private:
  // The register of "kind:k", whose predecessors get theirs too.
  int numbered(std::vector<int>& places, const std::string& kind, size_t index) {
    while (places.size() <= index) places.push_back(registers_(kind + ":" + std::to_string(places.size())));
    return places[index];
  }

  Routine read_routine(const Json& compiled) {
    Routine routine;
    const int first_constant = int(constants.size());
    for (float value : Setup(compiled["constants"], 0)({})) constants.push_back(value);
    const auto place = [&](const std::string& name) { return place_in(routine, name, first_constant); };
    routine.instructions = read_instructions(compiled["code"], [&](const Json& name) { return place(name.text()); });
    for (const Instruction& step : routine.instructions) refuse_unless(step.target >= 0, "target");
    return routine;
  }

  int place_in(Routine& routine, const std::string& name, int first_constant) {
    const std::string kind = name.substr(0, name.find(':'));
    if (kind == name || kind == "result" || kind == "output") {
      const int index = registers_(name);
      refuse_unless(index < known_, "name '" + name + "'");
      if (index < int(sets_.size())) routine.reads |= sets_[index];
      if (kind == "output") routine.writes |= 1 << (index - output(0));
      routine.reads_clock |= index == common(ticks) || index == common(ticks_in_state);
      return index;
    }
    const int index = Json::parse(name.substr(kind.size() + 1)).integer(0, kMostPerModule - 1);
    if (kind == "setting") return numbered(settings, kind, index);
    if (kind == "constant") {
      refuse_unless(first_constant + index < int(constants.size()), "constant");
      return -1 - (first_constant + index);
    }
    if (kind == "memory" || kind == "next") {
      routine.memories = std::max(routine.memories, index + 1);
      const int now = numbered(memories, "memory", index), next = numbered(next_memories, "next", index);
      return kind == "memory" ? now : next;
    }
    const int place = registers_(name);
    if (kind == "random" || kind == "random_signed") {
      const auto is_same = [&](const Routine::Draw& draw) { return draw.target == place; };
      if (std::none_of(routine.draws.begin(), routine.draws.end(), is_same)) {
        routine.draws.push_back({place, uint32_t(index), kind == "random_signed"});
      }
    } else {
      refuse_unless(kind == "temporary", "name '" + name + "'");
    }
    return place;
  }

  Module read_module(const Json& compiled) {
    Module module{};
    module.name = compiled["name"].text();
    module.id = compiled.has("id") ? compiled["id"].integer(0, INT32_MAX) : -1;
    for (const Json& each : compiled["parameters"].items()) {
      module.parameters.push_back(
          {each["name"].text(), each["is_integer"].flag(), each["lowest"].number(), each["highest"].number(), {}});
      for (const Json& choice : each["choices"].items()) module.parameters.back().choices.push_back(choice.number());
    }
    module.routine = compiled["routine"].integer(0, int(routines.size()) - 1);
    module.setup = Setup(compiled["settings"], module.parameters.size());
    if (module.setup.size()) numbered(settings, "setting", module.setup.size() - 1);
    if (compiled.has("driving")) module.driving = driving_named(compiled["driving"].text());
    if (compiled.has("microscopic")) module.microscopic = compiled["microscopic"].text();
    return module;
  }

  static void refuse_unless(bool holds, const std::string& what) {
    if (!holds) throw std::invalid_argument("the library has an unknown " + what);
  }

  int percepts_, known_ = 0;
  std::vector<int32_t> sets_;
  Numbering registers_;
};

// A module with its parameters, in the order of their declaration.
struct Call {
  const Module* module;
  std::vector<double> parameters;

  // `value` gives a parameter by its name.
  template <class Value>
  static Call of(const Module& module, Value value) {
    Call call{&module, {}};
    for (const Module::Parameter& parameter : module.parameters) {
      const double given = value(parameter.name);
      const std::vector<double>& choices = parameter.choices;
      const bool is_offered = choices.empty() || std::count(choices.begin(), choices.end(), given);
      if (!(given >= parameter.lowest && given <= parameter.highest && is_offered)) {
        throw std::invalid_argument("the controller needs a valid " + parameter.name + " for " + module.name);
      }
      call.parameters.push_back(parameter.is_integer ? std::trunc(given) : given);
    }
    return call;
  }

  static Call named(const std::vector<Module>& modules, const Json& name, const Json& parameters) {
    for (const Module& module : modules) {
      if (module.name == name.text())
        return of(module, [&](const std::string& key) { return parameters[key].number(); });
    }
    throw std::invalid_argument("the controller has the module " + name.text() + ", which its library lacks");
  }
};

}  // namespace swarmsmith
