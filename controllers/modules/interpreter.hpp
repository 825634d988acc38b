// Runs a library's routines. A register holds a value for each robot of a group and each lane, so choosing an
// instruction costs little beside its work.
#pragma once

#include "controllers/modules/library.hpp"
#include "controllers/random.hpp"

namespace swarmsmith {

// Consecutive robots in one tick.
template <class Real>
struct Group {
  int first, count;
  Chance<Real> first_chance;

  Chance<Real> chance(int i) const { return {first_chance.episode, first_chance.tick, first_chance.robot + i}; }
};

template <class Real>
class Interpreter {
  // Robots are worked on so many at a time, and a constant's register is just as long.
  static constexpr int kBlock = kLanesOf<Real> > 1 ? 4 : 1;

  struct Operand {
    const Real* values;
    size_t step;  // to the next block, or 0 for a constant
  };
  struct Step {
    Operation operation;
    float routine;  // whose lanes get a result, or kEveryLane for a temporary value
    Real* target;
    Operand a, b, c, d, elsewhere;  // the last is for the other lanes
  };
  static constexpr float kEveryLane = -2;

 public:
  // A place in a controller where each lane runs a module of its own, such as the behaviour of its current state.
  struct Program {
    std::vector<Step> steps;
    std::vector<Routine::Draw> draws;
    uint32_t number;  // among the controller's places, which keeps their draws apart
    int memories = 0;
    bool reads_clock = false;
    std::vector<Real> memory;  // by robot
  };

  Interpreter(const Library& library, int robots, int group)
      : library_(library),
        robots_(robots),
        group_((group + kBlock - 1) / kBlock * kBlock),
        registers_(size_t(library.registers() + 1) * group_) {
    for (float value : library.constants) constants_.insert(constants_.end(), kBlock, Real(value));
  }
  Interpreter(const Interpreter&) = delete;

  Real* operator[](int place) { return &registers_[size_t(place) * group_]; }
  const Real* operator[](int place) const { return &registers_[size_t(place) * group_]; }
  Real* common(Library::Common which) { return (*this)[library_.common(which)]; }
  Real* routine() { return (*this)[library_.registers()]; }  // the number of each lane's

  // Every routine runs in all lanes, and each lane keeps the results of its own. A result that it lacks is 0.
  Program link(const std::vector<int>& routines, uint32_t number, std::vector<int> results) {
    Program program;
    program.number = number;
    std::vector<int> written;
    const auto add = [&](int routine_number, const Instruction& instruction) {
      const auto& [operation, target, of] = instruction;
      const bool is_first = !std::count(written.begin(), written.end(), target);
      if (is_first) written.push_back(target);
      program.steps.push_back({operation, library_.is_temporary(target) ? kEveryLane : float(routine_number),
                               (*this)[target], operand(of[0]), operand(of[1]), operand(of[2]), operand(of[3]),
                               operand(is_first ? kZero : target)});
    };
    for (int index : routines) {
      const Routine& each = library_.routines[index];
      for (const Instruction& instruction : each.instructions) add(index, instruction);
      for (const Routine::Draw& draw : each.draws) {
        const auto is_same = [&](const Routine::Draw& other) { return other.target == draw.target; };
        if (std::none_of(program.draws.begin(), program.draws.end(), is_same)) program.draws.push_back(draw);
      }
      program.memories = std::max(program.memories, each.memories);
      program.reads_clock |= each.reads_clock;
    }
    results.insert(results.end(), library_.next_memories.begin(), library_.next_memories.begin() + program.memories);
    for (int target : results) {
      if (!std::count(written.begin(), written.end(), target))
        add(0, {Operation::copy, target, {kZero, kZero, kZero, kZero}});
    }
    program.memory.resize(size_t(robots_) * program.memories);
    return program;
  }

  // The percepts, the settings and the routines' numbers must be in their registers. `ticks` is the time, and
  // `ticks_in_state(i)` the i-th robot's. Its memory starts afresh in the lanes `is_new(i)`.
  template <class TicksInState, class IsNew>
  void run(Program& program, const Group<Real>& group, uint32_t ticks, TicksInState ticks_in_state, IsNew is_new) {
    const int count = group.count;
    const auto fill = [&](Real* target, auto value) {
      for (int i = 0; i < count; ++i) target[i] = value(i);
    };
    if (program.reads_clock) {
      fill(common(Library::ticks), [&](int) { return Real(float(ticks)); });
      fill(common(Library::ticks_in_state), ticks_in_state);
    }
    for (const Routine::Draw& draw : program.draws) {
      const Purpose purpose = module_purpose(program.number * Library::kMostPerModule + draw.site);
      fill((*this)[draw.target], [&](int i) {
        Draws<Real> draws = group.chance(i)(purpose);
        return draw.is_signed ? draws.symmetric(1.0f) : draws.uniform();
      });
    }
    const auto memory = [&](int k) { return &program.memory[size_t(k) * robots_ + group.first]; };
    for (int k = 0; k < program.memories; ++k) {
      fill((*this)[library_.memories[k]],
           [&, kept = memory(k)](int i) { return select(is_new(i), Real(0.0f), kept[i]); });
    }
    execute(program.steps, routine(), count);
    for (int k = 0; k < program.memories; ++k) std::copy_n((*this)[library_.next_memories[k]], count, memory(k));
  }

 private:
  static constexpr int kZero = -1;  // the library's first constant

  Operand operand(int place) const {
    return place < 0 ? Operand{&constants_[size_t(-1 - place) * kBlock], 0} : Operand{(*this)[place], kBlock};
  }

  [[gnu::noinline]] static void execute(const std::vector<Step>& steps, const Real* routines, int count) {
    for (const Step& step : steps) {
      with_formula<Real>(step.operation, [&](auto formula) __attribute__((always_inline)) {
        step.routine == kEveryLane ? apply<false>(step, formula, routines, count)
                                   : apply<true>(step, formula, routines, count);
      });
    }
  }

  template <bool kIsResult, class Formula>
  [[gnu::always_inline]] static void apply(const Step& step, Formula formula, const Real* routines, int count) {
    const Real *a = step.a.values, *b = step.b.values, *c = step.c.values, *d = step.d.values;
    const Real *elsewhere = step.elsewhere.values, own = step.routine;
    for (Real* target = step.target;; target += kBlock, routines += kBlock) {
#pragma GCC unroll 4
      for (int i = 0; i < kBlock; ++i) {
        const Real value = formula(a[i], b[i], c[i], d[i]);
        target[i] = kIsResult ? select(routines[i] == own, value, elsewhere[i]) : value;
      }
      if ((count -= kBlock) <= 0) return;
      a += step.a.step, b += step.b.step, c += step.c.step, d += step.d.step, elsewhere += step.elsewhere.step;
    }
  }

  const Library& library_;
  const int robots_, group_;
  std::vector<Real> registers_, constants_;
};

}  // namespace swarmsmith
