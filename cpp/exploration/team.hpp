// What both models keep of their robots: whether each one works, and its three-part cost.
#pragma once

#include "cpp/exploration/trial.hpp"
#include "cpp/simulator/lane_runs.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

inline Int count_of(Mask lanes) { return select(lanes, Int(1), Int(0)); }

struct Member {
  Mask is_broken{false};
  Int changes{};   // of state, failures and repairs included
  Int progress{};  // its speeds as shares of the top speed, summed in steps of kFineness so that nothing is rounded
  Int ticks_alive{}, reports{}, repairs{};

  static constexpr float kFineness = 6144;

  void move(Real share_of_top_speed) {
    progress = progress + truncate(share_of_top_speed * kFineness + 0.5f);
    ticks_alive = ticks_alive + count_of(!is_broken);
  }

  void end_tick(Mask has_changed_state, Mask fails, Mask is_repaired) {
    changes = changes + count_of(has_changed_state || fails || is_repaired);
    is_broken = fails || (is_broken && !is_repaired);
  }
};

class Team {
 public:
  Team(const Mission& mission, Word keys)
      : members(mission.robots),
        failure_chance_(float(mission.constant("failure"))),
        most_changes_(mission.constant("most_changes")),
        report_factor_(mission.constant("report_factor")),
        keys_(keys) {}

  int size() const { return int(members.size()); }
  Chance<Real> chance(int robot, int tick) const { return {keys_, uint32_t(tick), uint32_t(robot)}; }
  Mask fails(int robot, Real draw) const { return !members[robot].is_broken && draw < failure_chance_; }

  Outcome outcome_of(const Member& member, int lane, int ticks) const {
    Outcome part{};
    part.reports = get_lane(member.reports, lane);
    part.repairs = get_lane(member.repairs, lane);
    part.alive = get_lane(member.ticks_alive, lane) / double(std::max(ticks, 1));
    part.movement = 1 - get_lane(member.progress, lane) / (double(Member::kFineness) * std::max(ticks, 1));
    part.switching = get_lane(member.changes, lane) > most_changes_;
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

  template <class Trial>
  void finish(Range<Trial> trials, int ticks) const {
    for (const Trial& trial : trials) *trial.outcome = outcome(int(&trial - trials.first), ticks);
  }

  std::vector<Member> members;

 private:
  const float failure_chance_;  // per tick
  const double most_changes_, report_factor_;
  const Word keys_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
