// What both models keep of their robots: each one's machine, and its three-part cost.
#pragma once

#include "controllers/khepera/automaton.hpp"
#include "cpp/exploration/trial.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

inline Int count_of(Mask lanes) { return select(lanes, Int(1), Int(0)); }

struct Member {
  khepera::Automaton<Real> automaton;
  Int progress{};  // its speeds as shares of the top speed, summed in steps of kFineness so that nothing is rounded
  Int ticks_alive{}, reports{}, repairs{};

  static constexpr float kFineness = 6144;

  void move(Real share_of_top_speed) {
    progress = progress + truncate(share_of_top_speed * kFineness + 0.5f);
    ticks_alive = ticks_alive + count_of(!automaton.is_broken());
  }
};

class Team {
 public:
  // `adapt` may change each machine. Spare lanes repeat the first trial.
  template <class Adapt>
  Team(const Mission& mission, const Trial* trials, int count, Adapt adapt)
      : failure_chance_(float(mission.constant("failure"))),
        most_changes_(mission.constant("most_changes")),
        report_factor_(mission.constant("report_factor")) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const Trial& trial = trials[lane < count ? lane : 0];
      program_.load(lane, adapt(*trial.machine), mission.constant("tick"));
      set_lane(keys_, lane, scramble(trial.seed));
    }
    members.assign(mission.robots, Member{khepera::Automaton<Real>(program_)});
  }
  Team(const Team&) = delete;

  int size() const { return int(members.size()); }
  Chance<Real> chance(int robot, int tick) const { return {keys_, uint32_t(tick), uint32_t(robot)}; }
  Mask fails(int robot, Real draw) const { return !members[robot].automaton.is_broken() && draw < failure_chance_; }

  Outcome outcome_of(const Member& member, int lane, int ticks) const {
    Outcome part{};
    part.reports = get_lane(member.reports, lane);
    part.repairs = get_lane(member.repairs, lane);
    part.alive = get_lane(member.ticks_alive, lane) / double(std::max(ticks, 1));
    part.movement = 1 - get_lane(member.progress, lane) / (double(Member::kFineness) * std::max(ticks, 1));
    part.switching = get_lane(member.automaton.changes(), lane) > most_changes_;
    part.reporting = 1;
    for (int report = 0; report < part.reports; ++report) part.reporting *= report_factor_;
    part.cost = part.movement + part.switching + part.reporting;
    return part;
  }

  Outcome outcome(int lane, int ticks) const {
    constexpr double Outcome::* kMeans[] = {&Outcome::cost,      &Outcome::movement, &Outcome::switching,
                                            &Outcome::reporting, &Outcome::alive,    &Outcome::reports};
    Outcome whole{};
    for (const Member& member : members) {
      const Outcome part = outcome_of(member, lane, ticks);
      for (const auto field : kMeans) whole.*field += part.*field;
      whole.repairs += part.repairs;
    }
    for (const auto field : kMeans) whole.*field /= size();
    return whole;
  }

  std::vector<Member> members;

 private:
  const float failure_chance_;  // per tick
  const double most_changes_, report_factor_;
  khepera::Program<Real> program_;
  Word keys_{};
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
