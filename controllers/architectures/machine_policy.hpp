// State machines at run time, one per lane, for a swarm of any robot.
//
// This is also what any other architecture's policy must offer. In each tick, for each group of robots: the caller
// senses what `needs` names and fills in `percept`, `act` sets `wheels` and `output`, and `decide` ends the tick.
#pragma once

#include "controllers/architectures/automaton.hpp"
#include "controllers/architectures/machine.hpp"
#include "controllers/modules/interpreter.hpp"

namespace swarmsmith {

template <class Real>
class MachinePolicy {
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;

 public:
  using Controller = Machine;

  // `group` is the most robots in one. `remembered` are the percepts that depend on earlier ticks.
  MachinePolicy(const Library& library, const std::vector<const Machine*>& by_lane, int robots, int group,
                int32_t remembered)
      : library_(library),
        states_(Machine::most_states(by_lane)),
        interpreter_(library, robots, group),
        needs_(states_),
        automata_(robots),
        targets_(group),
        drivings_(group),
        choices_(group),
        draws_(group, Draws<Real>(0u)) {
    for (size_t lane = 0; lane < by_lane.size(); ++lane) load(int(lane), *by_lane[lane], remembered);
    for (size_t index = 0; index < places_.size(); ++index) {
      std::vector<int> results = {library.common(Library::first_result)};
      if (index == 0) results.push_back(library.common(Library::second_result));
      places_[index].program = interpreter_.link(places_[index].routines, uint32_t(index), results);
    }
  }

  // The sets of percepts that any lane can come to read, and the outputs that it can come to set, as bits.
  int32_t reads() const { return reads_; }
  int32_t writes() const { return writes_; }

  // The percepts that can affect this robot's coming tick or a later one. The others may hold any value.
  Int needs(int robot) const {
    const auto [at_first, later] = needs_[automata_[robot].state];
    return select(automata_[robot].age == 0.0f, at_first, later);
  }

  // Here and below, `i` counts from the group's first robot.
  Real& percept(int index, int i) { return interpreter_[index][i]; }

  void act(const Group<Real>& group) { run(places_[0], group, drivings_.data(), 0); }

  // Valid until `decide`.
  Wheels<Real> wheels(int i, float top_speed) const {
    const auto result = [&](Library::Common which) { return interpreter_[library_.common(which)][i]; };
    return wheels_from(result(Library::first_result), result(Library::second_result), drivings_[i], drivings_in_use_,
                       top_speed);
  }
  Real output(int index, int i) const { return interpreter_[library_.output(index)][i]; }

  // Each transition fires independently. If they are shuffled, one of those is taken uniformly, and none on the first
  // tick in a state. Otherwise the first is taken. The i-th robot stays as it is outside the lanes `is_able(i)`.
  template <class IsAble>
  void decide(const Group<Real>& group, IsAble is_able) {
    Automaton<Real>* automata = &automata_[group.first];
    const bool is_shuffled = library_.is_shuffled;
    for (int i = 0; i < group.count; ++i) {
      choices_[i] = automata[i].begin_choice(is_able(i) && (Mask(!is_shuffled) || automata[i].age > 0.0f));
      if (places_.size() > 1) draws_[i] = group.chance(i)(Purpose::transitions);
    }
    Real* draw = interpreter_.common(Library::draw);
    const Real* probability = interpreter_.common(Library::first_result);
    for (int32_t index = 0; index + 1 < int32_t(places_.size()); ++index) {
      for (int i = 0; i < group.count; ++i) draw[i] = draws_[i].uniform();
      run(places_[index + 1], group, targets_.data(), 1);
      for (int i = 0; i < group.count; ++i) {
        const Int lot = is_shuffled ? draws_[i].integer() : Int(-index);
        choices_[i].offer(draw[i] < probability[i], lot, truncate(targets_[i]), index);
      }
    }
    for (int i = 0; i < group.count; ++i) automata[i].follow(choices_[i]);
  }

  void restart(int robot, Mask lanes) { automata_[robot].restart(lanes); }

  // What the robot does next, as an index into the controller's labels, and the transition that led there, or -1.
  Int label(int robot) const { return automata_[robot].state; }
  Int transition_taken(int robot) const { return automata_[robot].taken; }

 private:
  // Each state's behaviour, or each state's n-th transition.
  struct Place {
    // The routine's number, the way of driving or the target, and two settings.
    ByState<Real, 4> calls;
    std::vector<ByState<Real, 1>> further_settings;
    std::vector<int> routines;
    typename Interpreter<Real>::Program program;
  };
  static constexpr size_t kSettingsInCalls = 2;

  const Routine& routine_of(const Call& call) const { return library_.routines[call.module->routine]; }

  void load(int lane, const Machine& machine, int32_t remembered) {
    std::vector<int32_t> at_first(states_), later(states_);
    for (int s : machine.reachable(0)) {
      const Machine::State& state = machine.states[s];
      load_call(0, lane, s, state.behaviour, state.behaviour.module->driving);
      drivings_in_use_ |= state.behaviour.module->driving;
      writes_ |= routine_of(state.behaviour).writes;
      at_first[s] = later[s] = routine_of(state.behaviour).reads;
      for (size_t t = 0; t < state.transitions.size(); ++t) {
        const auto& [target, condition] = state.transitions[t];
        load_call(t + 1, lane, s, condition, target);
        later[s] |= routine_of(condition).reads;
        if (!library_.is_shuffled || routine_of(condition).memories) at_first[s] |= routine_of(condition).reads;
      }
      reads_ |= later[s];
    }
    for (int s : machine.reachable(0)) {
      int32_t history = 0;
      for (int ahead : machine.reachable(s)) history |= later[ahead] & remembered;
      needs_.set(s, 0, lane, at_first[s] | history);
      needs_.set(s, 1, lane, later[s] | history);
    }
  }

  void load_call(size_t index, int lane, int state, const Call& call, int extra) {
    if (index == places_.size()) {
      places_.push_back({ByState<Real, 4>(states_), {}, {}, {}});
      // A state without this transition has no routine, and so a probability of 0.
      for (size_t s = 0; s < states_; ++s) {
        for (int each = 0; each < kLanesOf<Real>; ++each) places_.back().calls.set(int(s), 0, each, -1.0f);
      }
    }
    Place& place = places_[index];
    const int routine = call.module->routine;
    if (!std::count(place.routines.begin(), place.routines.end(), routine)) place.routines.push_back(routine);
    place.calls.set(state, 0, lane, float(routine));
    place.calls.set(state, 1, lane, float(extra));
    const std::vector<float> settings = call.module->setup(call.parameters);
    for (size_t k = 0; k < settings.size(); ++k) {
      if (k < kSettingsInCalls) {
        place.calls.set(state, 2 + k, lane, settings[k]);
        continue;
      }
      if (k - kSettingsInCalls == place.further_settings.size()) place.further_settings.emplace_back(states_);
      place.further_settings[k - kSettingsInCalls].set(state, 0, lane, settings[k]);
    }
  }

  // `ended` is 1 for a condition, which is tested at the end of the tick, and 0 for a behaviour.
  void run(Place& place, const Group<Real>& group, Real* extras, uint32_t ended) {
    const Automaton<Real>* automata = &automata_[group.first];
    Real *routine = interpreter_.routine(), *first = interpreter_[library_.settings[0]],
         *second = interpreter_[library_.settings[1]];
    const auto state = [=](int i) { return automata[i].state; };
    place.calls.for_each(group.count, state, [=](int i, const auto& row) {
      routine[i] = row[0], extras[i] = row[1], first[i] = row[2], second[i] = row[3];
    });
    for (size_t k = 0; k < place.further_settings.size(); ++k) {
      Real* setting = interpreter_[library_.settings[kSettingsInCalls + k]];
      place.further_settings[k].for_each(group.count, state, [=](int i, const auto& row) { setting[i] = row[0]; });
    }
    interpreter_.run(
        place.program, group, group.first_chance.tick - 1 + ended, [&](int i) { return automata[i].age; },
        [&](int i) { return automata[i].age == float(ended); });
  }

  const Library& library_;
  const size_t states_;
  Interpreter<Real> interpreter_;
  std::vector<Place> places_;  // the behaviours first
  ByState<Int, 2> needs_;      // on the first tick in a state, and later
  int32_t reads_ = 0, writes_ = 0, drivings_in_use_ = 0;
  std::vector<Automaton<Real>> automata_;
  // For one group.
  std::vector<Real> targets_, drivings_;
  std::vector<typename Automaton<Real>::Choice> choices_;
  std::vector<Draws<Real>> draws_;
};

}  // namespace swarmsmith
