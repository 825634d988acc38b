// Machines laid out for running: one per lane, padded to the same shape.
#pragma once

#include <vector>

#include "controllers/epuck/conditions.hpp"

namespace swarmsmith::epuck {

template <class Real>
struct Program {
  using Int = IntOf<Real>;

  struct Action {
    Int uses{};       // by the behaviour
    Int exits_use{};  // by its conditions, and the neighbour vector if it or any later state needs that history
    Real light_gain{}, neighbour_gain{}, obstacle_gain{}, turn_ticks{};
  };

  // Padding is all zeros, and never fires.
  struct Exit {
    Int code{};  // the floor set, kCounts, and the target from kTargetShift up
    Real p{}, steepness{};
  };
  static constexpr int32_t kCounts = 8;
  static constexpr int kTargetShift = 4;

  // Every state's n-th transition.
  struct Rank {
    std::vector<Exit> by_state;
    bool counts = false;  // whether any of them counts neighbours
  };

  std::vector<Action> actions;  // by state
  std::vector<Rank> ranks;
  int32_t any_uses = 0;    // by the states that some lane can reach
  bool any_spins = false;  // whether any lane can reach exploration

  void load(int lane, const Machine& machine) {
    if (actions.size() < machine.states.size()) actions.resize(machine.states.size());
    for (int s : reachable_states(machine, 0)) {
      const State& state = machine.states[s];
      const BehaviourSetting behaviour = setting_of(state);
      const int32_t exits_use = load_exits(lane, s, state.transitions);
      Action& action = actions[s];
      set_lane(action.uses, lane, behaviour.uses);
      set_lane(action.exits_use, lane, exits_use | (leads_to_neighbour_vector(machine, s) ? kNeighbourVector : 0));
      set_lane(action.light_gain, lane, behaviour.light_gain);
      set_lane(action.neighbour_gain, lane, behaviour.neighbour_gain);
      set_lane(action.obstacle_gain, lane, behaviour.obstacle_gain);
      set_lane(action.turn_ticks, lane, behaviour.turn_ticks);
      any_uses |= behaviour.uses | exits_use;
      any_spins |= state.behaviour == Behaviour::exploration;
    }
    for (Rank& rank : ranks) rank.by_state.resize(actions.size());
  }

 private:
  static std::vector<int> reachable_states(const Machine& machine, int from) {
    std::vector<int> found = {from};
    for (size_t i = 0; i < found.size(); ++i) {
      for (const Transition& transition : machine.states[found[i]].transitions) {
        if (!std::count(found.begin(), found.end(), transition.target)) found.push_back(transition.target);
      }
    }
    return found;
  }

  static bool leads_to_neighbour_vector(const Machine& machine, int from) {
    const std::vector<int> later = reachable_states(machine, from);
    return std::any_of(later.begin(), later.end(),
                       [&](int s) { return setting_of(machine.states[s]).uses & kNeighbourVector; });
  }

  int32_t load_exits(int lane, int state, const std::vector<Transition>& transitions) {
    if (ranks.size() < transitions.size()) ranks.resize(transitions.size());
    int32_t exits_use = 0;
    for (size_t t = 0; t < transitions.size(); ++t) {
      const ConditionSetting condition = setting_of(transitions[t]);
      const bool counts = condition.uses == kNeighbourCount;
      ranks[t].by_state.resize(actions.size());
      ranks[t].counts |= counts;
      Exit& exit = ranks[t].by_state[state];
      set_lane(exit.code, lane, condition.floors | (counts ? kCounts : 0) | transitions[t].target << kTargetShift);
      set_lane(exit.p, lane, condition.p);
      set_lane(exit.steepness, lane, condition.steepness);
      exits_use |= condition.uses;
    }
    return exits_use;
  }
};

}  // namespace swarmsmith::epuck
