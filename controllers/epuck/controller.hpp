// One e-puck's controller: perceive, act, and perhaps change state.
#pragma once

#include "controllers/epuck/program.hpp"
#include "controllers/random.hpp"

namespace swarmsmith::epuck {

constexpr float kTick = 0.1f;  // s

template <class Real>
class Controller {
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;
  using Action = typename Program<Real>::Action;
  using Exit = typename Program<Real>::Exit;

 public:
  // The lanes in which a sensor can affect the coming step or a later one. Elsewhere its readings
  // may hold any finite value.
  struct Needs {
    Mask proximity, light, radio;
  };

  explicit Controller(const Program<Real>& program) : program_(&program), action_(program.actions[0]) {}

  Needs needs() const {
    return {uses(action_.uses, kObstacles) && !spin_.active(), uses(action_.uses, kLight),
            uses(action_.exits_use, kNeighbourVector) || (!entering_ && uses(action_.exits_use, kNeighbourCount))};
  }

  Wheels<Real> step(const Readings<Real>& readings, const Chance<Real>& chance) {
    const Percepts<Real> percepts = perceive(readings);
    const Wheels<Real> wheels = act(percepts, chance);
    if (!program_->ranks.empty()) change_state(percepts, chance(Purpose::transitions));
    return wheels;
  }

  // The state that the next step runs, and which transition of the previous state led there, or -1.
  Int state() const { return state_; }
  Int transition_taken() const { return taken_; }

 private:
  static Mask uses(Int bits, Use use) { return (bits & use) != 0; }

  Percepts<Real> perceive(const Readings<Real>& readings) {
    Percepts<Real> percepts;
    const int32_t used = program_->any_uses;
    percepts.obstacle = obstacle_vector(readings.proximity);
    if (used & kLight) percepts.light = light_vector(readings.light);
    if (used & kNeighbourVector) percepts.neighbours = neighbours_.update(readings.pull);
    percepts.floor = used & kFloor ? floor_.update(readings.ground) : Int(kGray);
    percepts.neighbour_count = readings.neighbours;
    return percepts;
  }

  Wheels<Real> act(const Percepts<Real>& percepts, const Chance<Real>& chance) {
    Wheels<Real> wheels =
        steer_along(percepts.light * action_.light_gain + percepts.neighbours * action_.neighbour_gain +
                    percepts.obstacle * action_.obstacle_gain);
    if (program_->any_spins) {
      const Real ticks_drawn = chance(Purpose::behaviour).uniform() * action_.turn_ticks;
      wheels = spin_.step(action_.uses == kObstacles, percepts.obstacle, ticks_drawn, wheels);
    }
    const Mask stopped = action_.uses == 0;
    return {select(stopped, Real(0.0f), wheels.left), select(stopped, Real(0.0f), wheels.right)};
  }

  // Each transition fires independently, and the one that also draws the highest lot is taken.
  // None is tested on the first tick in a state.
  void change_state(const Percepts<Real>& percepts, Draws<Real> draws) {
    Int next = state_, highest_lot = INT32_MIN;
    taken_ = -1;
    int32_t index = 0;
    for (const auto& rank : program_->ranks) {
      const Exit exit = current_exit(rank.by_state);
      const Real draw = draws.uniform();
      const Int lot = draws.integer();
      Mask fires = floor_fires(exit.code, exit.p, percepts.floor, draw);
      if (rank.counts) {
        fires = fires || ((exit.code & Program<Real>::kCounts) != 0 &&
                          count_fires(exit.p, exit.steepness, percepts.neighbour_count, draw));
      }
      const Mask wins = fires && !entering_ && lot > highest_lot;
      highest_lot = select(wins, lot, highest_lot);
      next = select(wins, exit.code >> Program<Real>::kTargetShift, next);
      taken_ = select(wins, Int(index++), taken_);
    }
    entering_ = next != state_;
    state_ = next;
    spin_.cancel(entering_);
    action_ = current_action();
  }

  Exit current_exit(const std::vector<Exit>& by_state) const {
    Exit exit = by_state[0];
    for (size_t s = 1; s < by_state.size(); ++s) {
      const Mask here = state_ == int32_t(s);
      const Exit& other = by_state[s];
      exit = {select(here, other.code, exit.code), select(here, other.p, exit.p),
              select(here, other.steepness, exit.steepness)};
    }
    return exit;
  }

  Action current_action() const {
    Action action = program_->actions[0];
    for (size_t s = 1; s < program_->actions.size(); ++s) {
      const Mask here = state_ == int32_t(s);
      const Action& other = program_->actions[s];
      action = {select(here, other.uses, action.uses),
                select(here, other.exits_use, action.exits_use),
                select(here, other.light_gain, action.light_gain),
                select(here, other.neighbour_gain, action.neighbour_gain),
                select(here, other.obstacle_gain, action.obstacle_gain),
                select(here, other.turn_ticks, action.turn_ticks)};
    }
    return action;
  }

  const Program<Real>* program_;
  Mask entering_{true};
  Int state_{}, taken_{-1};
  Action action_;
  Spin<Real> spin_;
  FloorVote<Real> floor_;
  NeighbourMemory<Real> neighbours_;
};

}  // namespace swarmsmith::epuck
