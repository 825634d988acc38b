// The robots' physical state, one episode per lane. Every array has one entry per robot.
#pragma once

#include "controllers/epuck/behaviours.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

struct Bodies {
  explicit Bodies(int robots)
      : wheels(robots), position(robots), heading(robots), facing(robots), velocity(robots), turn_rate(robots) {}

  int size() const { return int(position.size()); }

  // Written by control.
  std::vector<epuck::Wheels<Real>> wheels;  // m/s, noise included

  // Written by move.
  std::vector<Vec> position;    // m
  std::vector<Real> heading;    // turns, wrapped
  std::vector<Vec> facing;      // the heading as a unit vector
  std::vector<Vec> velocity;    // m/s, at the end of the tick
  std::vector<Real> turn_rate;  // rad/s
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
