// The wall faces near each robot, found once per tick for both its rays and its body.
#pragma once

#include "cpp/simulator/buffers.hpp"
#include "cpp/simulator/wide.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// One face per lane. Lanes that have none get one that is far behind the robot.
struct NearFace {
  Vec along;
  Vec robot;  // how far along the face, and how far in front of it
  Real length;
};

// A flat list, which has each robot's faces in the order of the mission's.
class NearWalls {
 public:
  NearWalls(const WallGrid& grid, int robots) : grid_(grid), nodes_(robots), owners_(robots) {}

  // Kept entries are counted rather than branched on, since the processor could not predict them.
  void survey(const std::vector<Vec>& positions) {
    size_t count = 0;
    rounds_.clear();
    for (size_t i = 0; i < positions.size(); ++i) {
      const Vec cell = (positions[i] - grid_.origin) * grid_.cells_per_metre;
      const Int row = truncate(clamp(cell.y, 0, grid_.rows - 1));
      nodes_[i] = gather(grid_.nodes.data(), row * grid_.columns + truncate(clamp(cell.x, 0, grid_.columns - 1)));
    }
    for (size_t i = 0; i < positions.size(); ++i) {
      const Int node = nodes_[count] = nodes_[i];
      owners_[count] = int(i);
      count += any(node != 0);
    }
    for (size_t first = size_ = 0; count > first; first = size_) {
      rounds_.push_back(size_ = count);
      make_room(2 * count, nodes_, owners_);
      for (size_t f = first; f < size_; ++f) {
        const Int next = nodes_[count] = nodes_[f] >> WallGrid::kFaceBits;
        owners_[count] = owners_[f];
        count += any(next != 0);
      }
      for (size_t f = size_; f < count; ++f) nodes_[f] = gather(grid_.nodes.data(), nodes_[f]);
    }
    make_room(size_, faces_);
    for (size_t f = 0; f < size_; ++f) {
      faces_[f] = face_at(nodes_[f] & ((1 << WallGrid::kFaceBits) - 1), positions[owners_[f]]);
    }
  }

  // Calls `visit(robot, face)` for the faces of `count` robots from `first` on.
  template <class Visit>
  void for_robots(int first, int count, Visit visit) const {
    size_t start = 0;
    for (size_t end : rounds_) {
      const int *owners = owners_.data(), *entry = std::lower_bound(owners + start, owners + end, first);
      for (; entry < owners + end && *entry < first + count; ++entry) visit(*entry, faces_[entry - owners]);
      start = end;
    }
  }

  size_t size() const { return size_; }
  const NearFace& face(size_t entry) const { return faces_[entry]; }
  int robot(size_t entry) const { return owners_[entry]; }

 private:
  NearFace face_at(Int row, Vec position) const {
    const auto column = [&](const std::vector<float>& table) { return look_up(table.data(), grid_.table_rows, row); };
    const Vec from{column(grid_.from_x), column(grid_.from_y)}, along{column(grid_.along_x), column(grid_.along_y)};
    return {along, into_frame(position - from, along), column(grid_.length)};
  }

  const WallGrid& grid_;
  size_t size_ = 0;
  std::vector<size_t> rounds_;  // where the robots' first faces end, then their second, and so on
  std::vector<Int> nodes_;
  std::vector<int> owners_;
  std::vector<NearFace> faces_;
};

// Whether `fraction` of a step enters a face of this length. Both vectors are in the face's frame.
inline Mask crosses(Vec from, Vec step, Real length, float fraction) {
  const Real depth = -step.y;
  const Real crossing = from.x * depth + step.x * from.y;  // where along the face, times `depth`
  return from.y > 0.0f && from.y <= depth * fraction && crossing >= 0.0f && crossing <= depth * length;
}

// The same for the segment from `start` to `start + span`, in the arena's frame.
inline Mask enters(const Face& face, Vec start, Vec span, float fraction = 1) {
  return crosses(face.locate(start), into_frame(span, Vec(face.along)), face.length, fraction);
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
