// A sequence of uniform numbers, for setting up a run.
#pragma once

#include "controllers/random.hpp"
#include "cpp/mission/regions.hpp"

namespace swarmsmith {

class SetupDraws {
 public:
  explicit SetupDraws(uint32_t key) : key_(key) {}

  // In [-1, 1].
  float symmetric() { return to_real(as_signed(next())) * 0x1p-31f; }
  float between(float low, float high) { return low + (high - low) * (0.5f + 0.5f * symmetric()); }
  int below(int count) { return int(uint64_t(next()) * count >> 32); }
  Point in_box(Point centre, Point half_size) {
    return centre + Point{symmetric() * half_size.x, symmetric() * half_size.y};
  }

 private:
  uint32_t next() { return scramble(key_ ^ scramble(++counter_)); }

  uint32_t key_, counter_ = 0;
};

}  // namespace swarmsmith
