// A Khepera's machine at run time, one per lane. The microscopic and the spatial model both use it.
#pragma once

#include "controllers/khepera/machine.hpp"
#include "controllers/random.hpp"

namespace swarmsmith::khepera {

// All that conditions can ask about.
template <class Real>
struct Percepts {
  Real clearance{};  // m, to the nearest thing before a front sensor
  MaskOf<Real> obstacle{false}, point_of_interest{false}, distress{false}, rescue_done{false};
};

template <class Real>
struct Program {
  using Int = IntOf<Real>;

  // Padding is all zeros, and never fires.
  struct Exit {
    Int condition_bit{}, target{};
    Real p{}, limit{};  // metres, or a timer's ticks
  };
  struct Row {
    Int behaviour{};
    Real first{}, second{};  // its parameters
    std::vector<Exit> exits;
  };

  std::vector<Row> rows;   // by state, each with as many exits as any other
  bool is_certain = true;  // whether every probability is 1

  void load(int lane, const Machine& machine, double tick) {
    if (rows.size() < machine.states.size()) rows.resize(machine.states.size());
    size_t exits = rows[0].exits.size();
    for (const State& state : machine.states) exits = std::max(exits, state.transitions.size());
    for (Row& row : rows) row.exits.resize(exits);
    for (size_t s = 0; s < machine.states.size(); ++s) {
      const State& state = machine.states[s];
      set_lane(rows[s].behaviour, lane, int32_t(state.behaviour));
      set_lane(rows[s].first, lane, float(state.parameters[0]));
      set_lane(rows[s].second, lane, float(state.parameters[1]));
      for (size_t t = 0; t < state.transitions.size(); ++t) load(lane, state.transitions[t], tick, rows[s].exits[t]);
    }
  }

 private:
  void load(int lane, const Transition& transition, double tick, Exit& exit) {
    const auto [p, value] = transition.parameters;
    const bool is_timer = transition.condition == Condition::timer;
    set_lane(exit.condition_bit, lane, int32_t(1) << int(transition.condition));
    set_lane(exit.target, lane, int32_t(transition.target));
    set_lane(exit.p, lane, float(p));
    set_lane(exit.limit, lane, float(is_timer ? std::ceil(1 / (value * tick) - 1e-6) : value));
    is_certain &= p >= 1;
  }
};

template <class Real>
class Automaton {
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;
  using Row = typename Program<Real>::Row;

 public:
  explicit Automaton(const Program<Real>& program) : program_(&program), row_(program.rows[0]) {}

  Mask is_broken() const { return broken_; }
  Mask runs(Behaviour behaviour) const { return !broken_ && row_.behaviour == int32_t(behaviour); }
  Real first_parameter() const { return row_.first; }
  Real second_parameter() const { return row_.second; }
  Real age() const { return age_; }  // ticks in this state
  Int state() const { return state_; }
  Int transition_taken() const { return taken_; }
  Int changes() const { return changes_; }  // of state, failures and repairs included

  // The end of a tick. Failure pre-empts every state, and repair leads to the first. Otherwise the first transition
  // whose condition holds, and whose draw succeeds, is taken.
  void step(const Percepts<Real>& percepts, Mask fails, Mask is_repaired, const Chance<Real>& chance) {
    age_ = age_ + 1.0f;
    const Int holding = conditions(percepts);
    const Mask is_able = !broken_ && !fails;
    Mask is_undecided = is_able;
    Int next = select(is_repaired, Int(0), state_);
    taken_ = -1;
    Draws<Real> draws = program_->is_certain ? Draws<Real>(0u) : chance(Purpose::transitions);
    int32_t index = 0;
    for (const auto& exit : row_.exits) {
      const Int measured =
          select(percepts.clearance < exit.limit, bit(Condition::obstacle), bit(Condition::no_obstacle)) |
          select(age_ >= exit.limit, bit(Condition::timer), Int(0));
      Mask fires = is_undecided && ((holding | measured) & exit.condition_bit) != 0;
      if (!program_->is_certain) fires = draws.uniform() < exit.p && fires;
      next = select(fires, exit.target, next);
      taken_ = select(fires, Int(index++), taken_);
      is_undecided = is_undecided && !fires;
    }
    const Mask enters = is_repaired || (is_able && !is_undecided);
    changes_ = changes_ + select(enters || fails, Int(1), Int(0));
    broken_ = fails || (broken_ && !is_repaired);
    if (any(enters)) enter(enters, next);
  }

 private:
  static Int bit(Condition condition) { return int32_t(1) << int(condition); }

  static Int conditions(const Percepts<Real>& percepts) {
    const Mask something = percepts.obstacle || percepts.point_of_interest || percepts.distress || percepts.rescue_done;
    return bit(Condition::always) | select(something, Int(0), bit(Condition::nothing)) |
           select(percepts.point_of_interest, bit(Condition::poi), bit(Condition::no_poi)) |
           select(percepts.distress, bit(Condition::distress), Int(0)) |
           select(percepts.rescue_done, bit(Condition::rescue_done), Int(0));
  }

  void enter(Mask lanes, Int next) {
    state_ = next;
    age_ = select(lanes, Real(0.0f), age_);
    for (size_t s = 0; s < program_->rows.size(); ++s) {
      const Mask here = lanes && next == int32_t(s);
      const auto take = [&](auto& own, const auto& other) { own = select(here, other, own); };
      const Row& row = program_->rows[s];
      take(row_.behaviour, row.behaviour), take(row_.first, row.first), take(row_.second, row.second);
      for (size_t t = 0; t < row.exits.size(); ++t) {
        auto& exit = row_.exits[t];
        take(exit.condition_bit, row.exits[t].condition_bit), take(exit.target, row.exits[t].target);
        take(exit.p, row.exits[t].p), take(exit.limit, row.exits[t].limit);
      }
    }
  }

  const Program<Real>* program_;
  Row row_;  // of each lane's state
  Int state_{}, taken_{-1}, changes_{};
  Real age_{};
  Mask broken_{false};
};

}  // namespace swarmsmith::khepera
