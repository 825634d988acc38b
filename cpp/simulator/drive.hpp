// The differential drive over one tick. ARGoS fixes a target velocity for the tick and approaches it
// with a limited force over ten substeps. For a robot that touches nothing, that has a closed form.
#pragma once

#include "controllers/angles.hpp"
#include "cpp/simulator/bodies.hpp"
#include "cpp/simulator/body.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// The torque limit never binds, so the heading follows the wheels one substep late.
template <class Body>
void turn(Bodies& bodies, int i) {
  const Real rate = (bodies.wheels[i].right - bodies.wheels[i].left) * (1 / Body::kWheelBase);
  const Real angle = Body::kSubstep * bodies.turn_rate[i] + (Body::kTick - Body::kSubstep) * rate;
  bodies.heading[i] = wrapped(bodies.heading[i] + angle * (1 / kRadiansPerTurn));
  bodies.facing[i] = direction_at(bodies.heading[i]);
  bodies.turn_rate[i] = rate;
}

template <class Body>
class Drive {
 public:
  // The first substep keeps the old velocity, and each of the other nine comes up to kGain closer.
  void aim(Vec velocity, Vec target) {
    const Vec change = target - velocity;
    const Real size = max(length(change), kTinyLength), per_size = 1.0f / size;
    const Real ramp = to_real(truncate(min(size * (1 / Body::kGain), 9.0f)));  // substeps at full force
    const Real mean_share = 0.1f * ((9.0f - ramp) + (0.5f * Body::kGain) * ramp * (ramp + 1.0f) * per_size);
    goal_ = velocity + change * mean_share;
    remainder_ = change * (min(10 * Body::kGain * per_size, 1.0f) - mean_share);
  }

  // The mean velocity over the tick if nothing is in the way.
  Vec goal() const { return goal_; }

  // Per unit mass, in m/s. It carries over, as the first guess for the next tick.
  Vec impulse() const { return impulse_; }

  // Brings the mean velocity towards the goal, as far as the force allows.
  void pull(Vec& mean_velocity) {
    const Vec impulse = capped(impulse_ + (goal_ - mean_velocity), 4.5f * Body::kGain);
    mean_velocity += impulse - impulse_;
    impulse_ = impulse;
  }

  // A robot that was held back keeps its mean velocity.
  Vec final_velocity(Vec mean_velocity) const {
    const Mask free = length_squared(goal_ - mean_velocity) < 1e-6f;
    return mean_velocity + remainder_ * select(free, Real(1.0f), Real(0.0f));
  }

 private:
  Vec goal_, impulse_;
  Vec remainder_;  // from a free robot's mean velocity to its final one
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
