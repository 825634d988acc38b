// The wall faces near each robot, found once per tick for both its rays and its body.
#pragma once

#include "cpp/simulator/wide.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// One face per lane. Lanes that have none get one that is far behind the robot.
struct NearFace {
  Vec along;
  Vec robot;  // how far along the face, and how far in front of it
  Real length;
};

template <class T>
struct Range {
  const T *first, *last;
  const T* begin() const { return first; }
  const T* end() const { return last; }
};

class NearWalls {
 public:
  NearWalls(const WallGrid& grid, int robots) : grid_(grid), heads_(robots), starts_(robots + 1) {}

  void survey(const std::vector<Vec>& positions) {
    for (size_t i = 0; i < positions.size(); ++i) {
      const Vec cell = (positions[i] - grid_.origin) * grid_.cells_per_metre;
      const Int row = truncate(clamp(cell.y, 0, grid_.rows - 1));
      heads_[i] = gather(grid_.nodes.data(), row * grid_.columns + truncate(clamp(cell.x, 0, grid_.columns - 1)));
    }
    faces_.clear();
    for (size_t i = 0; i < positions.size(); ++i) {
      for (Int node = heads_[i]; any(node != 0);) {
        faces_.push_back(face_at(node & ((1 << WallGrid::kFaceBits) - 1), positions[i]));
        const Int next = node >> WallGrid::kFaceBits;
        if (!any(next != 0)) break;
        node = gather(grid_.nodes.data(), next);
      }
      starts_[i + 1] = faces_.size();
    }
  }

  Range<NearFace> of(int robot) const { return {faces_.data() + starts_[robot], faces_.data() + starts_[robot + 1]}; }

 private:
  NearFace face_at(Int row, Vec position) const {
    const auto column = [&](const std::vector<float>& table) { return look_up(table.data(), grid_.table_rows, row); };
    const Vec from{column(grid_.from_x), column(grid_.from_y)}, along{column(grid_.along_x), column(grid_.along_y)};
    return {along, into_frame(position - from, along), column(grid_.length)};
  }

  const WallGrid& grid_;
  std::vector<Int> heads_;
  std::vector<NearFace> faces_;
  std::vector<size_t> starts_;  // of each robot's faces
};

// Whether the segment from `start` to `start + span` enters the face within `fraction` of its length.
inline Mask enters(const Face& face, Vec start, Vec span, float fraction = 1) {
  const Vec from = face.locate(start), step = into_frame(span, Vec(face.along));
  const Real depth = -step.y;
  const Real crossing = from.x * depth + step.x * from.y;  // where along the face, times `depth`
  return from.y > 0.0f && from.y <= depth * fraction && crossing >= 0.0f && crossing <= depth * face.length;
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
