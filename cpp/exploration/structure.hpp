// A machine as the microscopic model sees it. No expression is run: each module is replaced by the counterpart that its
// library names, every transition is certain, and all timers are equally long.
#pragma once

#include "controllers/architectures/automaton.hpp"
#include "controllers/architectures/machine.hpp"
#include "cpp/mission/mission.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class Structure {
 public:
  enum class Behaviour { avoid, stop, rescue, straight, wander, spin, report };
  struct Percepts {
    Mask obstacle, point_of_interest, distress, rescue_done;
  };

  // Its first row has a robot's behaviour and its first two transitions, which most machines do not exceed.
  static constexpr size_t kColumns = 3;
  struct Position {
    Automaton<Real> automaton;
    ByState<Int, kColumns>::Row row;

    Int behaviour() const { return row[0]; }
  };

  Structure(const Mission& mission, const std::vector<const Machine*>& by_lane)
      : timer_(float(std::ceil(mission.constant("timer") / mission.constant("tick") - 1e-6))),
        first_row_(Machine::most_states(by_lane)) {
    for (int lane = 0; lane < kLanes; ++lane) {
      for (int s = 0; s < by_lane[lane]->labels(); ++s) {
        const Machine::State& state = by_lane[lane]->states[s];
        first_row_.set(s, 0, lane, counterpart(state.behaviour, kBehaviours));
        for (size_t column = 1; column <= state.transitions.size(); ++column) {
          const auto& [target, condition] = state.transitions[column - 1];
          const int32_t code = 1 << counterpart(condition, kConditions) | target << kTargetShift;
          if (column == kColumns + further_.size()) further_.emplace_back(Machine::most_states(by_lane));
          column < kColumns ? first_row_.set(s, column, lane, code) : further_[column - kColumns].set(s, 0, lane, code);
        }
      }
    }
  }

  Position start() const { return {{}, first_row_[Int(0)]}; }

  // The first transition whose condition holds is taken. Repair leads to the first state.
  void decide(Position& position, const Percepts& percepts, Mask is_able, Mask is_repaired) const {
    Automaton<Real>& automaton = position.automaton;
    Automaton<Real>::Choice choice = automaton.begin_choice(is_able);
    const Mask something = percepts.obstacle || percepts.point_of_interest || percepts.distress || percepts.rescue_done;
    Int holding = select(percepts.obstacle, bit(obstacle), bit(no_obstacle)) |
                  select(percepts.point_of_interest, bit(poi), bit(no_poi)) | bit(always);
    holding = or_where(!something, or_where(automaton.age >= timer_, holding, bit(timer)), bit(nothing));
    holding = or_where(percepts.distress, or_where(percepts.rescue_done, holding, bit(rescue_done)), bit(distress));
    holding = select(is_able, holding, Int(0));
    const auto try_before_the_others = [&](Int code, size_t column) {
      choice.take((code & holding) != 0, code >> kTargetShift, int32_t(column - 1));
    };
    for (size_t k = further_.size(); k-- > 0;) try_before_the_others(further_[k][automaton.state][0], kColumns + k);
    for (size_t column = kColumns; --column > 0;) try_before_the_others(position.row[column], column);
    automaton.follow(choice);
    if (!any(automaton.taken >= 0 || is_repaired)) return;
    automaton.restart(is_repaired);
    position.row = first_row_[automaton.state];
  }

 private:
  enum Condition { nothing, obstacle, no_obstacle, distress, rescue_done, poi, no_poi, always, timer, never };
  static constexpr std::array kBehaviours = {"avoid", "stop", "rescue", "straight", "wander", "spin", "report"};
  static constexpr std::array kConditions = {"nothing", "obstacle", "no-obstacle", "distress", "rescue-done",
                                             "poi",     "no-poi",   "always",      "timer",    "never"};
  static constexpr int kTargetShift = 16;

  static Int bit(Condition condition) { return int32_t(1) << condition; }

  template <class Names>
  static int32_t counterpart(const Call& call, const Names& names) {
    const auto found = std::find(names.begin(), names.end(), call.module->microscopic);
    if (found == names.end()) throw std::invalid_argument(call.module->name + " has no microscopic counterpart");
    return int32_t(found - names.begin());
  }

  const float timer_;  // ticks
  // A transition is its condition's bit, and above those its target.
  ByState<Int, kColumns> first_row_;
  std::vector<ByState<Int, 1>> further_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
