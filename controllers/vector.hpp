// Vectors in the plane, over any lane type.
#pragma once

#include <type_traits>

#include "controllers/lanes.hpp"

namespace swarmsmith {

template <class Real>
struct Vector {
  Real x{}, y{};

  Vector() = default;
  Vector(Real x, Real y) : x(x), y(y) {}
  // The same vector in every lane.
  template <class Scalar, class = std::enable_if_t<std::is_same_v<Scalar, float>>>
  Vector(const Vector<Scalar>& other) : x(other.x), y(other.y) {}

  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
  friend Vector operator*(Vector a, Real k) { return {a.x * k, a.y * k}; }
  Vector& operator+=(Vector other) { return *this = *this + other; }
  Vector& operator-=(Vector other) { return *this = *this - other; }

  friend Real dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y; }
  // Positive when b lies to the left of a.
  friend Real cross(Vector a, Vector b) { return a.x * b.y - a.y * b.x; }
  friend Real length_squared(Vector a) { return dot(a, a); }
  friend Real length(Vector a) { return sqrt(dot(a, a)); }
  // `a` seen from a frame whose x axis is the unit vector `axis`, and the way back.
  friend Vector into_frame(Vector a, Vector axis) { return {dot(axis, a), cross(axis, a)}; }
  friend Vector out_of_frame(Vector a, Vector axis) {
    return {a.x * axis.x - a.y * axis.y, a.x * axis.y + a.y * axis.x};
  }
  // `a`, shortened to `limit` if it is longer.
  friend Vector capped(Vector a, float limit) { return a * (limit / max(length(a), Real(limit))); }
};

using Point = Vector<float>;

// Divides in place of a length that may be zero.
constexpr float kTinyLength = 1e-9f;

}  // namespace swarmsmith
