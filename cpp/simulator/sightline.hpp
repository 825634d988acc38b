// Whether a robot stands in the way of a line that starts at another.
#pragma once

#include "cpp/simulator/neighbourhood.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// The rectangle beside the line in which a blocking robot's centre would lie. Its axes are scaled so
// that both sides measure the same power of two, which makes the test for being inside one comparison.
class Sightline {
 public:
  Sightline() = default;
  Sightline(const World& world, const NeighbourList& neighbours, Vec direction, Real reach) {
    const float units = world.units_per_metre, side = float(1 << world.sightline_bits) / units;
    const Vec left{-direction.y, direction.x};
    const auto place = [&](Vec offset) { return subtract_halves(neighbours.centre, pack(offset * -units)); };
    corner_ = place(out_of_frame(Point(kSightlineMargin, -kRobotRadius), direction));
    end_ = place(direction * reach);
    along_ = pack(direction * (side / max(reach - kSightlineMargin, kShortestSightline)));
    across_ = pack(left * (side / (2 * kRobotRadius)));
  }

  Mask passes_a_robot(const World& world, const NeighbourList& neighbours) const {
    // As unsigned numbers, negative coordinates are the largest.
    const Word least = least_over(neighbours, [&](Offset place) {
      const Offset offset = subtract_halves(place, corner_);
      return as_unsigned(dot_halves(offset, along_) | dot_halves(offset, across_));
    });
    return least < (1u << world.sightline_bits);
  }

  // Other than the robot that it starts at.
  Mask ends_in_a_robot(const World& world, const NeighbourList& neighbours) const {
    const float radius = kRobotRadius * world.units_per_metre;
    const Word least = least_over(neighbours, [&](Offset place) { return squared(subtract_halves(place, end_)); });
    return least < min(uint32_t(radius * radius), squared(subtract_halves(neighbours.centre, end_)));
  }

 private:
  template <class Measure>
  static Word least_over(const NeighbourList& neighbours, Measure measure) {
    static_assert(NeighbourList::kRowsAtOnce == 4);
    Word least = UINT32_MAX;
    for (const Offset *row = neighbours.places, *end = row + neighbours.size; row < end; row += 4) {
      least = min(least, min(min(measure(row[0]), measure(row[1])), min(measure(row[2]), measure(row[3]))));
    }
    return least;
  }

  Offset corner_, end_, along_, across_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
