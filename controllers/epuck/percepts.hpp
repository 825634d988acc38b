// From sensor readings to what the modules perceive (reference model RM 1.1). Vectors are in the
// robot's frame: x ahead, y to the left.
#pragma once

#include <array>

#include "controllers/vector.hpp"

namespace swarmsmith::epuck {

constexpr int kRingSensors = 8;
constexpr int kGroundSensors = 3;

// The angles with which proximity and light readings are labelled.
constexpr std::array<float, kRingSensors> kReportedDegrees = {17, 50, 90, 150, 210, 270, 310, 343};

template <class Real>
using Ring = std::array<Real, kRingSensors>;

// One tick's input, of fixed size: an adapter hands each radio packet to `hear`.
template <class Real>
struct Readings {
  Ring<Real> proximity{};                     // 0 (nothing) to 1 (touching)
  Ring<Real> light{};                         // 0 (dark) to 1
  std::array<Real, kGroundSensors> ground{};  // 0 (black) to 1 (white)
  Real neighbours{};                          // distinct senders heard in this tick
  Vector<Real> pull;                          // their weighted bearings, summed

  // `range` is what the radio reports: centimetres between the two bodies.
  void hear(MaskOf<Real> heard, Real range, Vector<Real> bearing) {
    const Real divisor = 1.0f + range;
    const Real weight = 1.0f / select(abs(divisor) < 1e-3f, Real(1e-3f), divisor);
    neighbours = neighbours + select(heard, Real(1.0f), Real(0.0f));
    pull += bearing * select(heard, weight, Real(0.0f));
  }
};

// The readings as vectors at their reported angles, which are symmetric about the heading.
template <class Real>
Vector<Real> ring_sum(const Ring<Real>& r) {
  return {((r[0] + r[7]) * 0.95630476f + (r[1] + r[6]) * 0.64278761f) - (r[3] + r[4]) * 0.86602540f,
          ((r[0] - r[7]) * 0.29237170f + (r[1] - r[6]) * 0.76604444f) + ((r[2] - r[5]) + (r[3] - r[4]) * 0.5f)};
}

template <class Real>
Vector<Real> obstacle_vector(const Ring<Real>& proximity) {
  return capped(ring_sum(proximity), 1.0f);
}

template <class Real>
Vector<Real> light_vector(const Ring<Real>& r) {
  const Real brightest = max(max(max(r[0], r[1]), max(r[2], r[3])), max(max(r[4], r[5]), max(r[6], r[7])));
  const Vector<Real> sum = ring_sum(r);
  return sum * select(brightest > 0.2f, 1.0f / max(length(sum), Real(kTinyLength)), Real(0.0f));
}

// Bits, so that a condition can name a set of them.
enum Floor : int32_t { kBlack = 1, kGray = 2, kWhite = 4 };

// A vote over the ground readings of the last five ticks.
template <class Real>
class FloorVote {
  using Int = IntOf<Real>;

 public:
  Int update(const std::array<Real, kGroundSensors>& ground) {
    Int votes = 0;
    for (const Real& reading : ground) {
      votes = votes + select(reading < 0.03f, Int(1), select(reading > 0.85f, Int(1 << 16), Int(0)));
    }
    totals_ = totals_ + votes - ((recent_ >> 8) & 0x30003);
    recent_ = ((recent_ & 0xff00ff) << 2) | votes;
    return select((totals_ & 0xffff) > 10, Int(kBlack), select((totals_ >> 16) > 10, Int(kWhite), Int(kGray)));
  }

 private:
  // Black in the low half, white in the high half. `recent_` has two bits per tick.
  Int recent_{}, totals_{};
};

// The pull of the last eleven ticks' packets, with bearings as they were received.
template <class Real>
class NeighbourMemory {
 public:
  Vector<Real> update(Vector<Real> pull) {
    sum_ += pull - recent_[oldest_];
    recent_[oldest_] = pull;
    if (++oldest_ == recent_.size()) oldest_ = 0;
    return sum_;
  }

 private:
  Vector<Real> sum_;
  size_t oldest_ = 0;
  std::array<Vector<Real>, 11> recent_;
};

template <class Real>
struct Percepts {
  Vector<Real> obstacle, light, neighbours;
  IntOf<Real> floor{};
  Real neighbour_count{};
};

}  // namespace swarmsmith::epuck
