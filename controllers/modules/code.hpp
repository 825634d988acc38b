// Straight-line code over numbered registers, as swarmsmith/libraries/compiler.py writes it.
#pragma once

#include <array>

#include "controllers/json.hpp"
#include "controllers/modules/operations.hpp"

namespace swarmsmith {

struct Instruction {
  Operation operation;
  int target;
  std::array<int, 4> operands;  // those that the operation lacks repeat the first
};

// `place` turns an operand into a register's number.
template <class Place>
std::vector<Instruction> read_instructions(const Json& code, Place place) {
  std::vector<Instruction> instructions;
  for (const Json& line : code.items()) {
    Instruction instruction{operation_named(line["operation"].text()), place(line["target"]), {}};
    const Json& operands = line["operands"];
    for (size_t k = 0; k < 4; ++k) instruction.operands[k] = place(operands.at(k < operands.items().size() ? k : 0));
    instructions.push_back(instruction);
  }
  return instructions;
}

// Numbers names in the order of their first use.
class Numbering {
 public:
  int size() const { return int(names_.size()); }
  const std::vector<std::string>& names() const { return names_; }

  int operator()(const std::string& name) {
    const int index = int(std::find(names_.begin(), names_.end(), name) - names_.begin());
    if (index == size()) names_.push_back(name);
    return index;
  }

 private:
  std::vector<std::string> names_;
};

// The part of a module that depends on no percept. It runs once before an episode, in double precision.
class Setup {
 public:
  Setup() = default;

  Setup(const Json& setup, size_t parameters) {
    Numbering registers;
    for (size_t k = 0; k < parameters; ++k) registers("parameter:" + std::to_string(k));
    const auto place = [&](const Json& operand) {
      const int index = registers(operand.is_text() ? operand.text() : "number:" + std::to_string(registers.size()));
      start_.resize(registers.size());
      if (!operand.is_text()) start_[index] = operand.number();
      return index;
    };
    instructions_ = read_instructions(setup["code"], place);
    for (const Json& result : setup["results"].items()) results_.push_back(place(result));
    start_.resize(registers.size());
  }

  size_t size() const { return results_.size(); }

  std::vector<float> operator()(const std::vector<double>& parameters) const {
    std::vector<double> values = start_;
    std::copy(parameters.begin(), parameters.end(), values.begin());
    for (const Instruction& step : instructions_) {
      const std::array<int, 4>& of = step.operands;
      with_formula<double>(step.operation, [&](auto formula) {
        values[step.target] = formula(values[of[0]], values[of[1]], values[of[2]], values[of[3]]);
      });
    }
    std::vector<float> results;
    for (int index : results_) results.push_back(float(values[index]));
    return results;
  }

 private:
  std::vector<double> start_;  // the parameters come first
  std::vector<Instruction> instructions_;
  std::vector<int> results_;
};

}  // namespace swarmsmith
