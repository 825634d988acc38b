// Areas of the floor, and lines on it.
#pragma once

#include <array>
#include <vector>

#include "controllers/vector.hpp"

namespace swarmsmith {

constexpr int kUnset = -1;  // in place of an index

struct Region {
  enum class Shape { disc, box, polygon };
  struct Edge {
    Point from;
    float to_y, x_per_y;
  };

  Shape shape;
  Point centre, half_size;  // the bounding box
  std::vector<Edge> edges;  // of a polygon
  int zone = kUnset;        // if it lies around a centre that each run draws: from which of the mission's zones

  template <class Real>
  MaskOf<Real> contains(Vector<Real> point) const {
    const Vector<Real> offset = point - centre;
    if (shape == Shape::disc) return length_squared(offset) <= half_size.x * half_size.x;
    if (shape == Shape::box) return abs(offset.x) <= half_size.x && abs(offset.y) <= half_size.y;
    MaskOf<Real> inside{false};
    for (const Edge& edge : edges) {
      const MaskOf<Real> level = (point.y < edge.from.y) != (point.y < edge.to_y);
      inside = inside != (level && point.x < edge.from.x + (point.y - edge.from.y) * edge.x_per_y);
    }
    return inside;
  }
};

template <class Real>
MaskOf<Real> in_any(const std::vector<Region>& regions, Vector<Real> point) {
  MaskOf<Real> inside{false};
  for (const Region& region : regions) inside = inside || region.contains(point);
  return inside;
}

// One straight side of a wall, with the robots on its left, or any other directed line.
struct Face {
  Point from, along;  // `along` has length 1
  float length, height;

  // How far along the face, and how far in front of it, a point lies.
  template <class Real>
  Vector<Real> locate(Vector<Real> point) const {
    return into_frame(point - from, Vector<Real>(along));
  }

  float distance_to(Point point) const {
    const Point local = locate(point);
    return swarmsmith::sqrt(length_squared(local - Point(clamp(local.x, 0, length), 0)));
  }
};

}  // namespace swarmsmith
