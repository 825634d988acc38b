// One tick of motion. ARGoS takes ten substeps of ten solver sweeps. Here a few sweeps find each
// robot's mean velocity over the whole tick, under the same drives, contacts and friction.
#pragma once

#include "cpp/simulator/robot_contacts.hpp"
#include "cpp/simulator/wall_contacts.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

template <class Body>
class Physics {
 public:
  explicit Physics(int robots) : drives_(robots), mean_velocities_(robots), robot_contacts_(robots) {}

  void move(Bodies& bodies, const std::vector<Pair>& pairs, const NearWalls& walls) {
    const int robots = bodies.size();
    for (int i = 0; i < robots; ++i) {
      const auto [left, right] = bodies.wheels[i];
      drives_[i].aim(bodies.velocity[i], bodies.facing[i] * ((left + right) * 0.5f));
      mean_velocities_[i] = bodies.velocity[i] + drives_[i].impulse();
    }
    for (int i = 0; i < robots; ++i) turn<Body>(bodies, i);
    robot_contacts_.find(bodies, drives_, pairs, mean_velocities_);
    wall_contacts_.find(bodies, drives_, walls);

    // Walls have the last word, so that no crowd can push a robot through one.
    wall_contacts_.solve(mean_velocities_);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (int i = 0; i < robots; ++i) drives_[i].pull(mean_velocities_[i]);
      robot_contacts_.solve(mean_velocities_);
      wall_contacts_.solve(mean_velocities_);
    }
    wall_contacts_.enforce(mean_velocities_);
    for (int i = 0; i < robots; ++i) {
      bodies.position[i] += mean_velocities_[i] * Body::kTick;
      bodies.velocity[i] = drives_[i].final_velocity(mean_velocities_[i]);
    }
  }

 private:
  static constexpr int kSweeps = 3;  // two give the same scores, but let crowds overlap more than in ARGoS

  std::vector<Drive<Body>> drives_;
  std::vector<Vec> mean_velocities_;
  RobotContacts<Body> robot_contacts_;
  WallContacts<Body> wall_contacts_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
