// An inelastic contact with friction, solved by sequential impulses on mean velocities over a tick.
#pragma once

#include "cpp/simulator/drive.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// ARGoS stops two bodies in the first substep that finds them overlapping, and never pushes them
// apart. So a gap may close to where that substep would end, and an overlap may stay as it is. One
// that has grown beyond `earlier`, the previous tick's answer, is the solver's error and is undone.
template <class Body>
Real least_gap(Real gap, Real closing_now, Real closing_freely, Real earlier) {
  const Real reachable = sqrt(closing_now * closing_now + (4 * Body::kGain / Body::kSubstep) * max(gap, 0.0f));
  const Real stride = max(min(closing_freely, reachable), 0.01f) * Body::kSubstep;
  const Real until_noticed = (to_real(truncate(gap / stride)) + 1.0f) * stride;
  return select(gap > 0.0f, gap - until_noticed, max(gap, earlier));
}

template <class Body>
struct Contact {
  Vec normal;    // away from the first robot, or from the wall
  Real allowed;  // the closing speed that ends the tick at the least gap
  Real rims;     // the sliding speed that spinning accounts for
  Vec impulse;   // so far, per unit mass: along the normal, and across it

  // In the other lanes the contact never acts.
  void allow(Mask lanes, Real closing) { allowed = select(lanes, closing * (1 / Body::kTick), 1e3f); }

  // `parting` is the relative velocity in the contact's frame, and `share` each body's part in changing
  // it. Returns the impulse to add to the second body.
  Vec resolve(Vec parting, float share, float friction) {
    const Real push = max(impulse.x - share * (parting.x + allowed), 0.0f);
    const Real grip = friction * push;
    const Vec total{push, min(max(impulse.y - share * (parting.y - rims), -grip), grip)};
    const Vec change = total - impulse;
    impulse = total;
    return out_of_frame(change, normal);
  }
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
