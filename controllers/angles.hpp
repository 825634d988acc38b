// Trigonometry in turns, from polynomials good to 1e-5, because libm differs between machines.
#pragma once

#include "controllers/vector.hpp"

namespace swarmsmith {

constexpr float kRadiansPerTurn = 6.28318531f;

// Into [-1/2, 1/2].
template <class Real>
Real wrapped(Real turns) {
  return turns - nearest_integer(turns);
}

// The unit vector at a wrapped angle.
template <class Real>
Vector<Real> direction_at(Real turns) {
  const auto sine = [](Real t) {  // for |t| <= 1/4
    const Real t2 = t * t;
    return t * ((6.28316404f - 41.3371424f * t2) + t2 * t2 * (81.3407688f - 70.9934349f * t2));
  };
  const Real size = abs(turns);
  const Real upper = sine(min(size, 0.5f - size));
  return {sine(0.25f - size), select(turns < 0.0f, -upper, upper)};
}

template <class Real>
Real angle_of(Vector<Real> v) {
  const Real x = abs(v.x), y = abs(v.y);
  const Real t = min(x, y) / max(max(x, y), Real(kTinyLength)), t2 = t * t;
  const Real octant =
      t * ((0.15913362f - 0.05256880f * t2) + t2 * t2 * (0.02867033f + t2 * (-0.01354934f + 0.00331601f * t2)));
  const Real quadrant = select(y > x, 0.25f - octant, octant);
  const Real half = select(v.x < 0.0f, 0.5f - quadrant, quadrant);
  return select(v.y < 0.0f, -half, half);
}

}  // namespace swarmsmith
