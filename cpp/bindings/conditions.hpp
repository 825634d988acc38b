// A condition's chance of firing on given percepts, without a simulation.
#pragma once

#include "controllers/modules/interpreter.hpp"

namespace swarmsmith {

class ConditionTester {
 public:
  // `percepts` has a row for each of the robot's, and a column for each sample. `ages` are the samples' ticks in state.
  ConditionTester(const Library& library, const std::vector<std::vector<float>>& percepts, std::vector<float> ages)
      : library_(library), ages_(std::move(ages)), interpreter_(library, samples(), samples()) {
    for (size_t k = 0; k < percepts.size(); ++k) std::copy_n(percepts[k].begin(), samples(), interpreter_[int(k)]);
    for (int i = 0; i < samples(); ++i) {
      interpreter_.common(Library::draw)[i] = float((0x9e3779b9u * (i + 1)) >> 8) * 0x1p-24f;  // evenly spread
    }
  }

  int samples() const { return int(ages_.size()); }

  // One for each sample. Its memory is empty, and it is the run's first tick.
  void chances(size_t condition, const std::vector<double>& parameters, double* out) {
    const Module& module = library_.conditions.at(condition);
    if (parameters.size() != module.parameters.size()) throw std::invalid_argument("wrong number of parameters");
    const std::vector<float> settings = module.setup(parameters);
    for (size_t k = 0; k < settings.size(); ++k)
      std::fill_n(interpreter_[library_.settings[k]], samples(), settings[k]);
    std::fill_n(interpreter_.routine(), samples(), float(module.routine));
    auto program = interpreter_.link({module.routine}, 1, {library_.common(Library::first_result)});
    interpreter_.run(program, {0, samples(), {0, 1, 0}}, 1, [&](int i) { return ages_[i]; }, [](int) { return true; });
    const float* result = interpreter_.common(Library::first_result);
    for (int i = 0; i < samples(); ++i) out[i] = result[i] > 0 ? std::min(result[i], 1.0f) : 0;  // NaN never fires
  }

 private:
  const Library& library_;
  const std::vector<float> ages_;
  Interpreter<float> interpreter_;
};

}  // namespace swarmsmith
