// The microscopic model. Robots have no positions; their perceptions change at random, at rates that depend on
// their behaviour. It sees only a machine's structure.
#pragma once

#include "cpp/exploration/team.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class MicroscopicBatch {
  using Behaviour = khepera::Behaviour;

 public:
  MicroscopicBatch(const World& world, const Trial* trials, int count)
      : team(world.mission, trials, count,
             [timer = world.mission.constant("timer")](khepera::Machine machine) { return structure(machine, timer); }),
        chances_(world.mission),
        robots_(team.size()) {}

  void step(int tick) {
    Int broken = 0;
    for (const Member& member : team.members) broken = broken + count_of(member.automaton.is_broken());
    for (int i = 0; i < team.size(); ++i) perceive(i, tick, to_real(broken));
    for (int i = 0; i < team.size(); ++i) {
      if (any(robots_[i].completes)) revive_one(team.members[i], robots_[i].completes, broken, team.chance(i, tick));
    }
    for (int i = 0; i < team.size(); ++i) {
      Robot& robot = robots_[i];
      khepera::Percepts<Real>& percepts = robot.percepts;
      const Mask is_over = percepts.distress && broken == 0;
      percepts.rescue_done = (robot.completes || is_over) && !robot.fails;
      percepts.distress = percepts.distress && !is_over && !robot.fails;
      percepts.clearance = select(percepts.obstacle, 0.0f, Real(1.0f));
      team.members[i].automaton.step(percepts, robot.fails, robot.is_repaired, team.chance(i, tick));
    }
  }

  Team team;

 private:
  // Per tick.
  struct Chances {
    explicit Chances(const Mission& mission)
        : speed_share(float(mission.constant("speed_share"))),
          obstacle(float(mission.constant("obstacle"))),
          avoided(float(mission.constant("avoided"))),
          wandered_off(float(mission.constant("wandered_off"))),
          point(float(mission.constant("point"))),
          point_lost(float(mission.constant("point_lost"))),
          distress(float(mission.constant("distress"))),
          rescued(float(mission.constant("rescued"))) {}

    float speed_share, obstacle, avoided, wandered_off, point, point_lost, distress, rescued;
  };

  struct Robot {
    khepera::Percepts<Real> percepts;
    Mask completes, fails, is_repaired;
  };

  static khepera::Machine structure(khepera::Machine machine, double timer) {
    for (khepera::State& state : machine.states) {
      for (khepera::Transition& transition : state.transitions) {
        transition.parameters = {1, transition.condition == khepera::Condition::timer ? 1 / timer : 0.5};
      }
    }
    return machine;
  }

  // All from the values at the start of the tick.
  void perceive(int i, int tick, Real broken) {
    Member& member = team.members[i];
    Robot& robot = robots_[i];
    auto& [clearance, obstacle, point, distress, rescue_done] = robot.percepts;
    const auto runs = [&](Behaviour behaviour) { return member.automaton.runs(behaviour); };
    const Mask avoids = runs(Behaviour::avoid), wanders = runs(Behaviour::wander);
    const Mask drives = wanders || runs(Behaviour::straight);
    const Mask roams = avoids || (drives && !obstacle), rescues = runs(Behaviour::rescue) && distress;
    member.move(select(roams || rescues, Real(chances_.speed_share), 0.0f));
    member.reports = member.reports + count_of(runs(Behaviour::report) && point);

    Draws<Real> draws = team.chance(i, tick)(Purpose::behaviour);
    const auto flip = [&](Mask flag, Mask may_rise, Real rises, Real falls) {
      const Real draw = draws.uniform();
      return (flag && draw >= falls) || (!flag && may_rise && draw < rises);
    };
    obstacle = flip(obstacle, roams, chances_.obstacle,
                    select(avoids, Real(chances_.avoided), select(wanders, Real(chances_.wandered_off), 0.0f)));
    const Mask keeps_looking = avoids || drives || runs(Behaviour::spin);
    point = flip(point, roams, chances_.point, select(keeps_looking, Real(chances_.point_lost), 1.0f));
    const Mask was_distress = distress;
    distress = flip(distress, roams && !rescue_done, broken * chances_.distress,
                    select(rescues, Real(chances_.rescued), 0.0f));
    robot.completes = was_distress && !distress;
    robot.fails = team.fails(i, draws.uniform());
    robot.is_repaired = Mask(false);
  }

  // Any of those that are still broken, with equal chances.
  void revive_one(Member& helper, Mask lanes, Int& broken, const Chance<Real>& chance) {
    Int place = truncate(chance(Purpose::radio).uniform() * to_real(broken));
    for (int j = 0; j < team.size(); ++j) {
      const Mask is_candidate = team.members[j].automaton.is_broken() && !robots_[j].is_repaired;
      const Mask is_chosen = lanes && is_candidate && place == 0;
      place = place - count_of(is_candidate);
      robots_[j].is_repaired = robots_[j].is_repaired || is_chosen;
      helper.repairs = helper.repairs + count_of(is_chosen);
      broken = broken - count_of(is_chosen);
    }
  }

  const Chances chances_;
  std::vector<Robot> robots_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
