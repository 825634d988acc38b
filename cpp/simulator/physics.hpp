// One tick of motion.
//
// ARGoS takes ten substeps of ten solver sweeps. Here one solve finds each robot's mean velocity over
// the whole tick. A free robot's is known in closed form. A contact lets a pair close its gap, and
// then overlap as far as the substep in which ARGoS would notice them touching. Drives push with a
// limited impulse, so crowds jam and shove as they do there.
#pragma once

#include "controllers/epuck/controller.hpp"
#include "cpp/simulator/angles.hpp"
#include "cpp/simulator/bodies.hpp"
#include "cpp/simulator/neighbourhood.hpp"
#include "cpp/simulator/walls.hpp"

#ifndef SWEEPS
#define SWEEPS 3
#endif
#ifndef DEEPEST
#define DEEPEST 0.0024f
#endif
#ifndef MARGIN
#define MARGIN 0.002f
#endif
#ifndef CURVE
#define CURVE 0.9f
#endif
#ifndef ACC
#define ACC 7.5f
#endif
#ifndef WARM
#define WARM 1.0f
#endif

namespace swarmsmith::SWARMSMITH_TARGET {

class Physics {
 public:
  explicit Physics(int robots) : drives_(robots), mean_velocity_(robots), sweeps_(robots) {}

  void move(Bodies& bodies, const std::vector<Pair>& pairs, const NearWalls& walls) {
    for (int i = 0; i < bodies.size(); ++i) start_drive(bodies, i);
    find_robot_contacts(bodies, pairs);
    find_wall_contacts(bodies, walls);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (int i = 0; sweep > 0 && i < bodies.size(); ++i) solve_drive(i);
      for (RobotContact& contact : robot_contacts_) solve(contact);
      for (WallContact& contact : wall_contacts_) solve(contact);
    }
    for (int i = 0; i < bodies.size(); ++i) advance(bodies, i);
  }

 private:
  static constexpr int kSweeps = SWEEPS;
  static constexpr float kTick = epuck::kTick, kSubstep = 0.01f;
  static constexpr float kWheelBase = 0.053f;
  static constexpr float kGain = 0.0375f;            // m/s per substep: 1.5 N on 0.4 kg
  static constexpr float kMeanGain = 4.5f * kGain;   // the most that it adds to a tick's mean velocity
  static constexpr float kRobotFriction = 0.49f, kWallFriction = 0.07f;
  static constexpr float kNoContact = 1e3f;  // a closing speed that is always allowed

  // Impulses are per unit mass, in m/s.
  struct Drive {
    Vec goal;       // the mean velocity if nothing were in the way
    Vec remainder;  // how far a free robot's final velocity is beyond that
    Vec impulse;    // so far; the next tick starts from it
  };
  struct Contact {
    Vec normal;    // away from the first robot, or from the wall
    Real allowed;  // closing speed
    Real rims;     // the sliding speed that spinning accounts for
    Real push, drag;  // impulses so far, normal and tangential
  };
  struct RobotContact : Contact {
    Pair pair;
  };
  struct WallContact : Contact {
    int robot;
  };
  // A disc that holds a robot throughout the tick.
  struct Sweep {
    Vec centre;
    Real radius;
  };

  // The target velocity is fixed for the tick. The first substep keeps the old velocity, and each of
  // the other nine comes up to kGain closer.
  void start_drive(Bodies& bodies, int i) {
    const auto [left, right] = bodies.wheels[i];
    const Real turn_rate = (right - left) * (1 / kWheelBase);
    const Real turn = kSubstep * bodies.turn_rate[i] + (kTick - kSubstep) * turn_rate;
    bodies.heading[i] = wrapped(bodies.heading[i] + turn * (1 / kRadiansPerTurn));
    bodies.turn_rate[i] = turn_rate;

    const Vec velocity = bodies.velocity[i];
    const Vec change = bodies.facing[i] * ((left + right) * 0.5f) - velocity;
    const Real size = max(length(change), kTinyLength), per_size = 1.0f / size;
    const Real ramp = to_real(truncate(min(size * (1 / kGain), 9.0f)));  // substeps at full force
    const Real mean_share = 0.1f * ((9.0f - ramp) + (0.5f * kGain) * ramp * (ramp + 1.0f) * per_size);
    Drive& drive = drives_[i];
    drive.goal = velocity + change * mean_share;
    drive.remainder = change * (min(10 * kGain * per_size, 1.0f) - mean_share);
    drive.impulse = drive.impulse * WARM + (change * mean_share) * (1 - WARM);
    mean_velocity_[i] = velocity + drive.impulse;

    const Vec half_step = drive.goal * (kTick / 2);
    sweeps_[i] = {bodies.position[i] + half_step, length(half_step) + (kRobotRadius + MARGIN)};
  }

  // ARGoS stops two bodies in the first substep that finds them overlapping, and leaves them so.
  static Real allowed_closing(Real gap, Real closing_now, Real closing_freely) {
    const Real reachable = sqrt(closing_now * closing_now + (2 * ACC) * max(gap, 0.0f));
    const Real stride = max(min(closing_freely, reachable), 0.01f) * kSubstep;
    const Real until_noticed = (to_real(truncate(gap / stride)) + 1.0f) * stride;
    return select(gap > 0.0f, until_noticed, min(gap + DEEPEST, 0.0f)) * (1 / kTick);
  }

  void find_robot_contacts(const Bodies& bodies, const std::vector<Pair>& pairs) {
    close_.resize(pairs.size() + 1);
    size_t count = 0;
    for (const Pair pair : pairs) {
      const Sweep &a = sweeps_[pair.first], &b = sweeps_[pair.second];
      const Real reach = a.radius + b.radius;
      const Mask lanes = length_squared(b.centre - a.centre) < reach * reach;
      close_[count] = {lanes, pair};
      count += any(lanes);
    }
    robot_contacts_.clear();
    for (size_t c = 0; c < count; ++c) {
      const auto [i, j] = close_[c].pair;
      const Vec apart = bodies.position[j] - bodies.position[i];
      const Real distance = max(length(apart), kTinyLength);
      const Vec normal = apart * (1.0f / distance);
      const Real allowed = allowed_closing(distance - 2 * kRobotRadius, dot(bodies.velocity[i] - bodies.velocity[j], normal),
                                           dot(drives_[i].goal - drives_[j].goal, normal));
      const Mask close = close_[c].lanes && distance < Neighbourhood::kContactReach;
      const Real rims = kRobotRadius * (bodies.turn_rate[i] + bodies.turn_rate[j]);
      robot_contacts_.push_back({{normal, select(close, allowed, kNoContact), rims, 0.0f, 0.0f}, {i, j}});
    }
  }

  void find_wall_contacts(const Bodies& bodies, const NearWalls& walls) {
    wall_contacts_.clear();
    for (int i = 0; i < bodies.size(); ++i) {
      for (const NearFace& face : walls.of(i)) {
        const Vec apart{face.robot.x - min(max(face.robot.x, 0.0f), face.length), face.robot.y};
        const Real distance = max(length(apart), kTinyLength);
        const Mask close = face.robot.y > 0.0f && distance < sweeps_[i].radius * 2.0f - (kRobotRadius - 0.008f);
        if (!any(close)) continue;
        const Vec normal = out_of_frame(apart * (1.0f / distance), face.along);
        const Real allowed = allowed_closing(distance - kRobotRadius, dot(bodies.velocity[i], normal), -dot(drives_[i].goal, normal));
        wall_contacts_.push_back({{normal, select(close, allowed, kNoContact), kRobotRadius * bodies.turn_rate[i], 0.0f, 0.0f}, i});
      }
    }
  }

  void solve_drive(int i) {
    Drive& drive = drives_[i];
    const Vec impulse = capped(drive.impulse + (drive.goal - mean_velocity_[i]), kMeanGain);
    mean_velocity_[i] += impulse - drive.impulse;
    drive.impulse = impulse;
  }

  // One sequential-impulse update. `parting` is the relative velocity in the contact's frame, and
  // `share` is each body's part in changing it. Returns the impulse to add.
  static Vec resolve(Contact& contact, Vec parting, float share, float friction) {
    const Real push = max(contact.push - share * (parting.x + contact.allowed), 0.0f);
    const Real grip = friction * push;
    const Real drag = min(max(contact.drag - share * (parting.y - contact.rims), -grip), grip);
    const Vec change{push - contact.push, drag - contact.drag};
    contact.push = push;
    contact.drag = drag;
    return out_of_frame(change, contact.normal);
  }

  void solve(RobotContact& contact) {
    Vec &first = mean_velocity_[contact.pair.first], &second = mean_velocity_[contact.pair.second];
    Vec parting = into_frame(second - first, contact.normal);
    // Sliding along the tangent would open a gap, where robots in ARGoS go round each other.
    parting.x = parting.x + (CURVE * kTick / (4 * kRobotRadius)) * parting.y * parting.y;
    const Vec impulse = resolve(contact, parting, 0.5f, kRobotFriction);
    first -= impulse;
    second += impulse;
  }

  void solve(WallContact& contact) {
    Vec& velocity = mean_velocity_[contact.robot];
    velocity += resolve(contact, into_frame(velocity, contact.normal), 1.0f, kWallFriction);
  }

  void advance(Bodies& bodies, int i) {
    const Vec mean = mean_velocity_[i];
    const Drive& drive = drives_[i];
    const Mask free = length_squared(drive.goal - mean) < 1e-6f;
    bodies.position[i] += mean * kTick;
    bodies.velocity[i] = mean + drive.remainder * select(free, Real(1.0f), Real(0.0f));
    bodies.facing[i] = direction_at(bodies.heading[i]);
  }

  struct Close {
    Mask lanes;
    Pair pair;
  };

  std::vector<Drive> drives_;
  std::vector<Vec> mean_velocity_;
  std::vector<Sweep> sweeps_;
  std::vector<Close> close_;
  std::vector<RobotContact> robot_contacts_;
  std::vector<WallContact> wall_contacts_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
