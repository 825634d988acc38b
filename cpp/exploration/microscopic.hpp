// The microscopic model. Robots have no positions; their perceptions change at random, at rates that depend on
// their behaviour. It sees only a machine's structure.
#pragma once

#include "cpp/exploration/structure.hpp"
#include "cpp/exploration/team.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class MicroscopicBatch {
  using Behaviour = Structure::Behaviour;

 public:
  MicroscopicBatch(const World& world, const Library&, Range<Trial<Machine>> trials)
      : team_(world.mission, episode_keys(trials)),
        trials_(trials),
        ticks_(world.mission.ticks),
        structure_(world.mission, controllers_by_lane(trials)),
        chances_(world.mission),
        robots_(team_.size()) {
    for (Robot& robot : robots_) robot.position = structure_.start();
  }

  void step(int tick) {
    Int broken = 0;
    for (const Member& member : team_.members) broken = broken + count_of(member.is_broken);
    for (int i = 0; i < team_.size(); ++i) perceive(i, tick, to_real(broken));
    for (int i = 0; i < team_.size(); ++i) {
      if (any(robots_[i].completes)) revive_one(team_.members[i], robots_[i].completes, broken, team_.chance(i, tick));
    }
    for (int i = 0; i < team_.size(); ++i) {
      Robot& robot = robots_[i];
      Structure::Percepts& percepts = robot.percepts;
      const Mask is_over = percepts.distress && broken == 0;
      percepts.rescue_done = (robot.completes || is_over) && !robot.fails;
      percepts.distress = percepts.distress && !is_over && !robot.fails;
      structure_.decide(robot.position, percepts, !team_.members[i].is_broken && !robot.fails, robot.is_repaired);
      team_.members[i].end_tick(robot.position.automaton.taken >= 0, robot.fails, robot.is_repaired);
    }
  }

  void finish() const { team_.finish(trials_, ticks_); }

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
    Structure::Position position;
    Structure::Percepts percepts;
    Mask completes, fails, is_repaired;
  };

  // All from the values at the start of the tick.
  void perceive(int i, int tick, Real broken) {
    Member& member = team_.members[i];
    Robot& robot = robots_[i];
    auto& [obstacle, point, distress, rescue_done] = robot.percepts;
    const Int current = select(member.is_broken, int32_t(Behaviour::stop), robot.position.behaviour());
    const auto runs = [&](Behaviour behaviour) { return current == int32_t(behaviour); };
    const Mask avoids = runs(Behaviour::avoid), wanders = runs(Behaviour::wander);
    const Mask drives = wanders || runs(Behaviour::straight);
    const Mask roams = avoids || (drives && !obstacle), rescues = runs(Behaviour::rescue) && distress;
    member.move(select(roams || rescues, Real(chances_.speed_share), 0.0f));
    member.reports = member.reports + count_of(runs(Behaviour::report) && point);

    Draws<Real> draws = team_.chance(i, tick)(Purpose::behaviour);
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
    robot.fails = team_.fails(i, draws.uniform());
    robot.is_repaired = Mask(false);
  }

  // Any of those that are still broken, with equal chances.
  void revive_one(Member& helper, Mask lanes, Int& broken, const Chance<Real>& chance) {
    Int place = truncate(chance(Purpose::radio).uniform() * to_real(broken));
    for (int j = 0; j < team_.size(); ++j) {
      const Mask is_candidate = team_.members[j].is_broken && !robots_[j].is_repaired;
      const Mask is_chosen = lanes && is_candidate && place == 0;
      place = place - count_of(is_candidate);
      robots_[j].is_repaired = robots_[j].is_repaired || is_chosen;
      helper.repairs = helper.repairs + count_of(is_chosen);
      broken = broken - count_of(is_chosen);
    }
  }

  Team team_;
  const Range<Trial<Machine>> trials_;
  const int ticks_;
  const Structure structure_;
  const Chances chances_;
  std::vector<Robot> robots_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
