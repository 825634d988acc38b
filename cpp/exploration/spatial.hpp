// The spatial model: Kheperas in the built-in simulator's geometry and physics. A tick is act, move, perceive, decide.
#pragma once

#include "controllers/modules/interpreter.hpp"
#include "controllers/robots/khepera.hpp"
#include "cpp/exploration/camera.hpp"
#include "cpp/exploration/infrared.hpp"
#include "cpp/exploration/team.hpp"
#include "cpp/simulator/lane_noise.hpp"
#include "cpp/simulator/physics.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

template <class Policy>
class SpatialBatch {
  using Body = KheperaBody;
  using Trial = swarmsmith::Trial<typename Policy::Controller>;

 public:
  SpatialBatch(const World& world, const Library& library, Range<Trial> trials)
      : team_(world.mission, episode_keys(trials)),
        policy_(library, controllers_by_lane(trials), team_.size(), team_.size(), 0),
        mission_(world.mission),
        trials_(trials),
        rules_(mission_),
        screens_(possible_screens(mission_, rules_.spread, rules_.least_share)),
        noise_(mission_, trials),
        infrared_(mission_.most_noise.proximity, noise_.proximity),
        bodies_(team_.size()),
        physics_(team_.size()),
        walls_(world.walls, team_.size()),
        robots_(team_.size()) {
    list_pairs(pairs_, team_.size(), [](int, int) { return true; });
    for (int lane = 0; lane < kLanes; ++lane) bodies_.place(lane, place_robots(mission_, in_lane(trials, lane).seed));
    perceive(0);
    record(0);
  }

  void step(int tick) {
    for (Robot& robot : robots_) robot.is_repaired = Mask(false);
    const Group<Real> group{0, team_.size(), team_.chance(0, tick)};
    policy_.act(group);
    for (int i = 0; i < team_.size(); ++i) act(i, tick);
    starts_ = bodies_.position;
    physics_.move(bodies_, pairs_, walls_);
    for (int i = 0; i < team_.size(); ++i) {
      const Real step = length(bodies_.position[i] - starts_[i]);
      team_.members[i].move(min(step * (1 / (Body::kTick * rules_.top_speed)), 1.0f));
      robots_[i].fails = team_.fails(i, team_.chance(i, tick)(Purpose::failure).uniform());
    }
    perceive(tick);
    // Failure pre-empts whatever the controller does, and repair starts it again.
    policy_.decide(group, [&](int i) { return !team_.members[i].is_broken && !robots_[i].fails; });
    for (int i = 0; i < team_.size(); ++i) {
      policy_.restart(i, robots_[i].is_repaired);
      team_.members[i].end_tick(policy_.transition_taken(i) >= 0, robots_[i].fails, robots_[i].is_repaired);
    }
    record(tick);
  }

  void finish() const { team_.finish(trials_, mission_.ticks); }

 private:
  static constexpr int32_t kNone = -1;

  struct Rules {
    explicit Rules(const Mission& mission)
        : top_speed(float(mission.constant("top_speed"))),
          radio_range(float(mission.constant("radio_range"))),
          repair_range(float(mission.constant("repair_range"))),
          obstacle_range(float(mission.constant("obstacle_range"))),
          spread(float(mission.constant("spread"))),
          least_share(float(mission.constant("least_share"))) {}

    float top_speed, radio_range, repair_range, obstacle_range, spread, least_share;
  };

  struct Robot {
    khepera::Readings<Real> readings;
    FrontRays rays;
    Int in_view = kNone, masked = kNone, last_reported = kNone;  // points of interest
    Int patient = kNone;  // the nearest broken robot, if it is close enough to repair
    Mask has_reported, fails, is_repaired;
  };

  void act(int i, int tick) {
    Member& member = team_.members[i];
    Robot& robot = robots_[i];
    const auto [left, right] = policy_.wheels(i, rules_.top_speed);
    const Wheels<Real> wheels{select(member.is_broken, 0.0f, left), select(member.is_broken, 0.0f, right)};
    bodies_.drive(i, wheels, noise_.wheels, team_.chance(i, tick));
    const auto does = [&](khepera::Output output) {
      return !member.is_broken && abs(policy_.output(output, i)) > 0.0f;
    };

    // The hub ignores a repeat of this robot's last report.
    const Mask reports = does(khepera::kReport) && robot.in_view != kNone;
    robot.has_reported = reports && robot.in_view != robot.last_reported;
    member.reports = member.reports + count_of(robot.has_reported);
    robot.last_reported = select(reports, robot.in_view, robot.last_reported);
    robot.masked = select(reports, robot.in_view, robot.masked);

    const Mask repairs = does(khepera::kRepair) && robot.patient != kNone;
    for (int j = 0; any(repairs) && j < team_.size(); ++j) {
      const Mask is_first = repairs && robot.patient == j && !robots_[j].is_repaired;
      member.repairs = member.repairs + count_of(is_first);
      robots_[j].is_repaired = robots_[j].is_repaired || is_first;
    }
  }

  void perceive(int tick) {
    walls_.survey(bodies_.position);
    for (int i = 0; i < team_.size(); ++i) robots_[i].rays.reset(bodies_.facing[i]);
    walls_.for_robots(0, team_.size(), [&](int i, const NearFace& face) { robots_[i].rays.meet_wall(face); });
    for (int i = 0; i < team_.size(); ++i) {
      Robot& robot = robots_[i];
      meet_others(i);
      Draws<Real> draws = team_.chance(i, tick)(Purpose::proximity);
      robot.readings.left = infrared_.read(robot.rays.distance(0), draws);
      robot.readings.ahead = infrared_.read(robot.rays.distance(1), draws);
      robot.readings.right = infrared_.read(robot.rays.distance(2), draws);
      robot.in_view = point_in_view(i);
      // A reported point stays masked while it is in view, lest the robot stand there reporting for ever.
      robot.masked = select(robot.in_view == robot.masked, robot.masked, Int(kNone));
      robot.readings.point_of_interest = robot.in_view != kNone && robot.masked == kNone;
      khepera::perceive(robot.readings, rules_.obstacle_range, rules_.top_speed,
                        [&](int percept, Real value) { policy_.percept(percept, i) = value; });
    }
  }

  void meet_others(int i) {
    Robot& robot = robots_[i];
    const float earshot = rules_.radio_range * rules_.radio_range, sight = Body::kWallReach + Body::kRadius;
    Real nearest = earshot;
    Vec to_nearest{1.0f, 0.0f};
    Int patient = kNone;
    robot.readings.rescue_done = Mask(false);
    for (int j = 0; j < team_.size(); ++j) {
      if (j == i) continue;
      const Vec offset = bodies_.position[j] - bodies_.position[i];
      const Real squared = length_squared(offset);
      if (any(squared < sight * sight)) robot.rays.meet_robot(offset);
      const Robot& other = robots_[j];
      const Mask calls = other.fails || (team_.members[j].is_broken && !other.is_repaired);
      const Mask is_nearest = calls && squared < nearest;
      nearest = select(is_nearest, squared, nearest);
      to_nearest = {select(is_nearest, offset.x, to_nearest.x), select(is_nearest, offset.y, to_nearest.y)};
      patient = select(is_nearest, Int(j), patient);
      robot.readings.rescue_done = robot.readings.rescue_done || (other.is_repaired && squared < earshot);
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
    for (int j = 0; j < team_.size(); ++j) {
      const Vec offset = bodies_.position[j] - camera;
      const Real along = clamp(dot(offset, line) / max(length_squared(line), kTinyLength), 0, 1);
      if (j != i) hidden = hidden || length_squared(offset - line * along) < Body::kRadius * Body::kRadius;
    }
    for (const Face& screen : screens_) hidden = hidden || enters(screen, camera, line);
    return hidden;
  }

  void record(int tick) const {
    for (int i = 0; trials_.first->trace && i < team_.size(); ++i) {
      const Member& member = team_.members[i];
      const Robot& robot = robots_[i];
      const Real clearance = min(robot.rays.distance(1), min(robot.rays.distance(0), robot.rays.distance(2)));
      Int events = or_where(clearance < rules_.obstacle_range, 0, kNearObstacle);
      events = or_where(robot.in_view != kNone, or_where(robot.readings.distress, events, kHearsDistress), kSeesPoint);
      events = or_where(robot.has_reported, or_where(robot.is_repaired, events, kRepaired), kReported);
      for (const Trial& trial : trials_) {
        const int lane = int(&trial - trials_.first);
        const auto of = [lane](auto wide) { return float(get_lane(wide, lane)); };
        const Int state = select(member.is_broken, trial.controller->labels(), policy_.label(i));
        trial.trace[size_t(tick) * team_.size() + i] = {
            {of(bodies_.position[i].x), of(bodies_.position[i].y), of(bodies_.heading[i]) * kRadiansPerTurn, of(state),
             of(policy_.transition_taken(i))},
            of(events),
            float(team_.outcome_of(member, lane, tick).cost)};
      }
    }
  }

  Team team_;
  Policy policy_;
  const Mission& mission_;
  const Range<Trial> trials_;
  const Rules rules_;
  const std::vector<Face> screens_;
  const LaneNoise noise_;
  const InfraredNoise infrared_;
  Bodies bodies_;
  Physics<Body> physics_;
  NearWalls walls_;
  std::vector<Pair> pairs_;
  std::vector<Robot> robots_;
  std::vector<Vec> starts_;  // of this tick's moves
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
