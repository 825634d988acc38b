// Areas of the floor.
#pragma once

#include <array>
#include <vector>

#include "controllers/vector.hpp"

namespace swarmsmith {

struct Region {
  enum class Shape { disc, box, polygon };
  struct Edge {
    Point from;
    float to_y, x_per_y;
  };

  Shape shape;
  Point centre, half_size;  // the bounding box
  std::vector<Edge> edges;  // of a polygon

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

struct Patch {
  Region region;
  float shade;  // 0 is black, 1 is white
};

constexpr float kGrayShade = 127.0f / 255.0f;

// Later patches are painted over earlier ones.
template <class Real, size_t kCount>
std::array<Real, kCount> shades_at(const std::vector<Patch>& patches, const std::array<Vector<Real>, kCount>& points) {
  std::array<Real, kCount> shades;
  shades.fill(kGrayShade);
  for (const Patch& patch : patches) {
    for (size_t k = 0; k < kCount; ++k)
      shades[k] = select(patch.region.contains(points[k]), Real(patch.shade), shades[k]);
  }
  return shades;
}

}  // namespace swarmsmith
