// The robots' physical state, one episode per lane. Every array has one entry per robot.
#pragma once

#include "controllers/angles.hpp"
#include "controllers/random.hpp"
#include "controllers/robots/driving.hpp"
#include "cpp/mission/mission.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

struct Bodies {
  explicit Bodies(int robots)
      : wheels(robots), position(robots), heading(robots), facing(robots), velocity(robots), turn_rate(robots) {}

  int size() const { return int(position.size()); }

  void place(int lane, const std::vector<Pose>& poses) {
    for (int i = 0; i < size(); ++i) {
      set_lane(position[i].x, lane, poses[i].position.x);
      set_lane(position[i].y, lane, poses[i].position.y);
      set_lane(heading[i], lane, poses[i].heading);
      facing[i] = direction_at(heading[i]);
    }
  }

  // `noise` is the standard deviation of each wheel's slip, relative to its speed.
  void drive(int robot, Wheels<Real> wanted, Real noise, const Chance<Real>& chance) {
    Draws<Real> draws = chance(Purpose::wheels);
    const auto slipping = [&](Real speed) { return speed * (1.0f + noise * draws.normal()); };
    wheels[robot] = {slipping(wanted.left), slipping(wanted.right)};
  }

  // Written by drive.
  std::vector<Wheels<Real>> wheels;  // m/s, noise included

  // Written by move.
  std::vector<Vec> position;    // m
  std::vector<Real> heading;    // turns, wrapped
  std::vector<Vec> facing;      // the heading as a unit vector
  std::vector<Vec> velocity;    // m/s, at the end of the tick
  std::vector<Real> turn_rate;  // rad/s
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
