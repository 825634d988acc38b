// Contacts between robots and walls.
#pragma once

#include "cpp/simulator/contact.hpp"
#include "cpp/simulator/walls.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

template <class Body>
class WallContacts {
 public:
  void find(const Bodies& bodies, const std::vector<Drive<Body>>& drives, const NearWalls& walls) {
    make_room(walls.size(), entries_);
    count_ = 0;
    for (size_t f = 0; f < walls.size(); ++f) {
      const NearFace& face = walls.face(f);
      const Vec apart{face.robot.x - min(max(face.robot.x, 0.0f), face.length), face.robot.y};
      const Vec goal = drives[walls.robot(f)].goal();
      const Real reach = (Body::kRadius + kShove) + (abs(goal.x) + abs(goal.y)) * Body::kTick;
      Entry& entry = entries_[count_];
      entry.normal = out_of_frame(apart, face.along);
      const Real limit = min(reach, Body::kWallReach);
      const Mask lanes = face.robot.y > 0.0f && length_squared(apart) < limit * limit;
      entry.lanes = lanes;
      entry.robot = walls.robot(f);
      count_ += any(lanes);
    }
    for (int c = 0; c < count_; ++c) {
      Entry& entry = entries_[c];
      const int i = entry.robot;
      const Real distance = max(length(entry.normal), kTinyLength), gap = distance - Body::kRadius;
      entry.normal = entry.normal * (1.0f / distance);
      const Real closing_freely = -dot(drives[i].goal(), entry.normal);
      entry.allow(entry.lanes,
                  gap - least_gap<Body>(gap, dot(bodies.velocity[i], entry.normal), closing_freely, -Body::kDeepest));
      entry.rims = Body::kRadius * bodies.turn_rate[i];
      entry.impulse = {};
      entry.room = max(gap + 2 * Body::kDeepest, 0.0f);
    }
  }

  void solve(std::vector<Vec>& mean_velocities) {
    for (int c = 0; c < count_; ++c) {
      Entry& entry = entries_[c];
      Vec& velocity = mean_velocities[entry.robot];
      velocity += entry.resolve(into_frame(velocity, entry.normal), 1.0f, kFriction);
    }
  }

  // In a sharp corner each wall's impulse drives a robot into the other, and a few sweeps do not settle
  // that. A robot that would still end too deep in a wall stays where it is.
  void enforce(std::vector<Vec>& mean_velocities) const {
    for (int c = 0; c < count_; ++c) {
      const Entry& entry = entries_[c];
      Vec& velocity = mean_velocities[entry.robot];
      const Mask too_deep = entry.lanes && dot(velocity, entry.normal) * -Body::kTick > entry.room;
      velocity = {select(too_deep, 0.0f, velocity.x), select(too_deep, 0.0f, velocity.y)};
    }
  }

 private:
  static constexpr float kFriction = 0.07f;
  static constexpr float kShove = 0.012f;  // how far a robot can be pushed off its path

  struct Entry : Contact<Body> {
    Real room;  // how far the robot may approach, whatever the solver says
    Mask lanes;
    int robot;
  };

  int count_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
