// The spatial model: Kheperas in the built-in simulator's geometry and physics. A tick is act, move, perceive, decide.
#pragma once

#include "controllers/khepera/behaviours.hpp"
#include "cpp/exploration/camera.hpp"
#include "cpp/exploration/infrared.hpp"
#include "cpp/exploration/team.hpp"
#include "cpp/simulator/physics.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class SpatialBatch {
  using Body = KheperaBody;
  using Behaviour = khepera::Behaviour;

 public:
  SpatialBatch(const World& world, const Trial* trials, int count)
      : team(world.mission, trials, count, [](const khepera::Machine& machine) -> auto& { return machine; }),
        mission_(world.mission),
        trials_{trials, trials + count},
        rules_(mission_),
        screens_(possible_screens(mission_, rules_.spread, rules_.least_share)),
        noise_(mission_.noise.proximity),
        bodies_(team.size()),
        physics_(team.size()),
        walls_(world.walls, team.size()),
        robots_(team.size()) {
    list_pairs(pairs_, team.size(), [](int, int) { return true; });
    for (int lane = 0; lane < kLanes; ++lane)
      bodies_.place(lane, place_robots(mission_, trials[lane < count ? lane : 0].seed));
    perceive(0);
    record(0);
  }

  void step(int tick) {
    for (Robot& robot : robots_) robot.is_repaired = Mask(false);
    for (int i = 0; i < team.size(); ++i) act(i, tick);
    starts_ = bodies_.position;
    physics_.move(bodies_, pairs_, walls_);
    for (int i = 0; i < team.size(); ++i) {
      const Real step = length(bodies_.position[i] - starts_[i]);
      team.members[i].move(min(step * (1 / (Body::kTick * rules_.chassis.top_speed)), 1.0f));
      robots_[i].fails = team.fails(i, team.chance(i, tick)(Purpose::failure).uniform());
    }
    perceive(tick);
    for (int i = 0; i < team.size(); ++i) {
      const Robot& robot = robots_[i];
      const Real clearance = robot.readings.clearance();
      const khepera::Percepts<Real> percepts{clearance, clearance < rules_.obstacle_range,
                                             robot.in_view != kNone && robot.masked == kNone, robot.readings.distress,
                                             robot.hears_of_repair};
      team.members[i].automaton.step(percepts, robot.fails, robot.is_repaired, team.chance(i, tick));
    }
    record(tick);
  }

  Team team;

 private:
  static constexpr int32_t kNone = -1;

  struct Rules {
    explicit Rules(const Mission& mission)
        : chassis{float(mission.constant("top_speed")), Body::kWheelBase, Body::kTick},
          radio_range(float(mission.constant("radio_range"))),
          repair_range(float(mission.constant("repair_range"))),
          obstacle_range(float(mission.constant("obstacle_range"))),
          spread(float(mission.constant("spread"))),
          least_share(float(mission.constant("least_share"))) {}

    khepera::Chassis chassis;
    float radio_range, repair_range, obstacle_range, spread, least_share;
  };

  struct Robot {
    khepera::Pilot<Real> pilot;
    khepera::Readings<Real> readings;
    FrontRays rays;
    Int in_view = kNone, masked = kNone, last_reported = kNone;  // points of interest
    Int patient = kNone;  // the nearest broken robot, if it is close enough to repair
    Mask has_reported, hears_of_repair, fails, is_repaired;
  };

  void act(int i, int tick) {
    Member& member = team.members[i];
    Robot& robot = robots_[i];
    const Chance<Real> chance = team.chance(i, tick);
    const auto [left, right] =
        robot.pilot.steer(member.automaton, robot.readings, rules_.chassis, chance(Purpose::behaviour));
    Draws<Real> draws = chance(Purpose::wheels);
    const auto slipping = [&](Real speed) { return speed * (1.0f + mission_.noise.wheels * draws.normal()); };
    bodies_.wheels[i] = {slipping(left), slipping(right)};

    // The hub ignores a repeat of this robot's last report.
    const Mask reports = member.automaton.runs(Behaviour::report) && robot.in_view != kNone;
    robot.has_reported = reports && robot.in_view != robot.last_reported;
    member.reports = member.reports + count_of(robot.has_reported);
    robot.last_reported = select(reports, robot.in_view, robot.last_reported);
    robot.masked = select(reports, robot.in_view, robot.masked);

    const Mask repairs = member.automaton.runs(Behaviour::rescue) && robot.patient != kNone;
    for (int j = 0; any(repairs) && j < team.size(); ++j) {
      const Mask is_first = repairs && robot.patient == j && !robots_[j].is_repaired;
      member.repairs = member.repairs + count_of(is_first);
      robots_[j].is_repaired = robots_[j].is_repaired || is_first;
    }
  }

  void perceive(int tick) {
    walls_.survey(bodies_.position);
    for (int i = 0; i < team.size(); ++i) robots_[i].rays.reset(bodies_.facing[i]);
    walls_.for_robots(0, team.size(), [&](int i, const NearFace& face) { robots_[i].rays.meet_wall(face); });
    for (int i = 0; i < team.size(); ++i) {
      Robot& robot = robots_[i];
      meet_others(i);
      Draws<Real> draws = team.chance(i, tick)(Purpose::proximity);
      robot.readings.left = noise_.read(robot.rays.distance(0), draws);
      robot.readings.ahead = noise_.read(robot.rays.distance(1), draws);
      robot.readings.right = noise_.read(robot.rays.distance(2), draws);
      robot.in_view = point_in_view(i);
      // A reported point stays masked while it is in view, lest the robot stand there reporting for ever.
      robot.masked = select(robot.in_view == robot.masked, robot.masked, Int(kNone));
    }
  }

  void meet_others(int i) {
    Robot& robot = robots_[i];
    const float earshot = rules_.radio_range * rules_.radio_range, sight = Body::kWallReach + Body::kRadius;
    Real nearest = earshot;
    Vec to_nearest{1.0f, 0.0f};
    Int patient = kNone;
    robot.hears_of_repair = Mask(false);
    for (int j = 0; j < team.size(); ++j) {
      if (j == i) continue;
      const Vec offset = bodies_.position[j] - bodies_.position[i];
      const Real squared = length_squared(offset);
      if (any(squared < sight * sight)) robot.rays.meet_robot(offset);
      const Robot& other = robots_[j];
      const Mask calls = other.fails || (team.members[j].automaton.is_broken() && !other.is_repaired);
      const Mask is_nearest = calls && squared < nearest;
      nearest = select(is_nearest, squared, nearest);
      to_nearest = {select(is_nearest, offset.x, to_nearest.x), select(is_nearest, offset.y, to_nearest.y)};
      patient = select(is_nearest, Int(j), patient);
      robot.hears_of_repair = robot.hears_of_repair || (other.is_repaired && squared < earshot);
    }
    const Vec local = into_frame(to_nearest, bodies_.facing[i]);
    robot.readings.distress = patient != kNone;
    robot.readings.bearing = angle_of(local) * kRadiansPerTurn;
    robot.readings.bearing_cosine = local.x / max(length(local), kTinyLength);
    robot.patient = select(nearest <= rules_.repair_range * rules_.repair_range, patient, Int(kNone));
  }

  Int point_in_view(int i) const {
    const Vec facing = bodies_.facing[i], camera = bodies_.position[i] + facing * kCameraAhead;
    Int seen = kNone;
    Real largest = rules_.least_share;
    Vec line;
    for (size_t index = 0; index < mission_.points_of_interest.size(); ++index) {
      const Face& point = mission_.points_of_interest[index];
      const Vec from = into_frame(Vec(point.from) - camera, facing);
      const Sighting sighting =
          sighting_of(from, from + into_frame(Vec(point.along * point.length), facing), rules_.spread);
      const Mask is_largest = sighting.share >= largest;
      seen = select(is_largest, Int(int32_t(index)), seen);
      largest = select(is_largest, sighting.share, largest);
      line = {select(is_largest, sighting.middle.x, line.x), select(is_largest, sighting.middle.y, line.y)};
    }
    return any(seen != kNone) ? select(is_hidden(i, camera, out_of_frame(line, facing)), Int(kNone), seen) : seen;
  }

  // By another robot, or by a wall.
  Mask is_hidden(int i, Vec camera, Vec line) const {
    Mask hidden(false);
    for (int j = 0; j < team.size(); ++j) {
      const Vec offset = bodies_.position[j] - camera;
      const Real along = clamp(dot(offset, line) / max(length_squared(line), kTinyLength), 0, 1);
      if (j != i) hidden = hidden || length_squared(offset - line * along) < Body::kRadius * Body::kRadius;
    }
    for (const Face& screen : screens_) hidden = hidden || enters(screen, camera, line);
    return hidden;
  }

  void record(int tick) const {
    for (int i = 0; trials_.first->trace && i < team.size(); ++i) {
      const Member& member = team.members[i];
      const Robot& robot = robots_[i];
      const Real clearance = min(robot.rays.distance(1), min(robot.rays.distance(0), robot.rays.distance(2)));
      Int events = or_where(clearance < rules_.obstacle_range, 0, kNearObstacle);
      events = or_where(robot.in_view != kNone, or_where(robot.readings.distress, events, kHearsDistress), kSeesPoint);
      events = or_where(robot.has_reported, or_where(robot.is_repaired, events, kRepaired), kReported);
      for (const Trial& trial : trials_) {
        const int lane = int(&trial - trials_.first);
        const auto of = [lane](auto wide) { return float(get_lane(wide, lane)); };
        const Int state =
            select(member.automaton.is_broken(), int32_t(trial.machine->states.size()), member.automaton.state());
        trial.trace[size_t(tick) * team.size() + i] = {
            {of(bodies_.position[i].x), of(bodies_.position[i].y), of(bodies_.heading[i]) * kRadiansPerTurn, of(state),
             of(member.automaton.transition_taken())},
            of(events),
            float(team.outcome_of(member, lane, tick).cost)};
      }
    }
  }

  const Mission& mission_;
  const Range<Trial> trials_;
  const Rules rules_;
  const std::vector<Face> screens_;
  const InfraredNoise noise_;
  Bodies bodies_;
  Physics<Body> physics_;
  NearWalls walls_;
  std::vector<Pair> pairs_;
  std::vector<Robot> robots_;
  std::vector<Vec> starts_;  // of this tick's moves
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
