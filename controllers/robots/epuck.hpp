// From sensor readings to what the modules perceive (reference model RM 1.1). Vectors are in the
// robot's frame: x ahead, y to the left.
#pragma once

#include <array>

#include "controllers/robots/epuck_interface.hpp"

namespace swarmsmith::epuck {

constexpr float kTick = 0.1f;       // s
constexpr float kTopSpeed = 0.12f;  // m/s
constexpr int kGroundSensors = 3;

// The angles with which proximity and light readings are labelled.
constexpr std::array<float, kRingSensors> kReportedDegrees = {17, 50, 90, 150, 210, 270, 310, 343};

template <class Real>
using Ring = std::array<Real, kRingSensors>;

// The weight of a packet. `range` is what the radio reports: centimetres between the two bodies.
template <class Real>
Real nearness(Real range) {
  const Real divisor = 1.0f + range;
  return 1.0f / select(abs(divisor) < 1e-3f, Real(1e-3f), divisor);
}

// One tick's input, of fixed size: an adapter hands each radio packet to `hear`.
template <class Real>
struct Readings {
  Ring<Real> proximity{};                     // 0 (nothing) to 1 (touching)
  Ring<Real> light{};                         // 0 (dark) to 1
  std::array<Real, kGroundSensors> ground{};  // 0 (black) to 1 (white)
  Real neighbours{};                          // distinct senders heard in this tick
  Vector<Real> pull;                          // their weighted bearings, summed

  void hear(MaskOf<Real> heard, Real range, Vector<Real> bearing) {
    neighbours = neighbours + select(heard, Real(1.0f), Real(0.0f));
    pull += bearing * select(heard, nearness(range), Real(0.0f));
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

// A vote over the ground readings of the last five ticks.
template <class Real>
class FloorVote {
  using Int = IntOf<Real>;

 public:
  MaskOf<Real> is_black() const { return (totals_ & 0xffff) > 10; }
  MaskOf<Real> is_white() const { return (totals_ >> 16) > 10; }

  void update(const std::array<Real, kGroundSensors>& ground) {
    Int votes = 0;
    for (const Real& reading : ground) {
      votes = votes + select(reading < 0.03f, Int(1), select(reading > 0.85f, Int(1 << 16), Int(0)));
    }
    totals_ = totals_ + votes - ((recent_ >> 8) & 0x30003);
    recent_ = ((recent_ & 0xff00ff) << 2) | votes;
  }

 private:
  // Black in the low half, white in the high half. `recent_` has two bits per tick.
  Int recent_{}, totals_{};
};

// A sum over the packets of the last eleven ticks. Bearings stay as they were received.
template <class Value>
class PacketMemory {
 public:
  Value update(Value latest) {
    sum_ = sum_ + (latest - recent_[oldest_]);
    recent_[oldest_] = latest;
    if (++oldest_ == recent_.size()) oldest_ = 0;
    return sum_;
  }

 private:
  Value sum_{};
  size_t oldest_ = 0;
  std::array<Value, 11> recent_{};
};

template <class Real>
class Perception {
 public:
  // Hands each of the percepts in `wanted` to `set`.
  template <class Set>
  [[gnu::always_inline]] void update(const Readings<Real>& readings, int32_t wanted, Set set) {
    const auto set_vector = [&](Percept x, Vector<Real> vector) { set(x, vector.x), set(x + 1, vector.y); };
    const auto set_truth = [&](Percept which, MaskOf<Real> lanes) {
      set(which, select(lanes, Real(1.0f), Real(0.0f)));
    };
    if (wanted & kObstacle) set_vector(kObstacleX, obstacle_vector(readings.proximity));
    if (wanted & kLightDirection) set_vector(kLightX, light_vector(readings.light));
    if (wanted & kBrightness) {
      set_vector(kLightSumX, ring_sum(readings.light));
      for (int k = 0; k < kRingSensors; ++k) set(kFirstBrightness + k, readings.light[k]);
    }
    if (wanted & kNeighbours) set_vector(kNeighboursX, neighbours_.update(readings.pull));
    if (wanted & kHeard) set(kCount, readings.neighbours);
    if (wanted & kFloor) {
      floor_.update(readings.ground);
      set_truth(kOnBlack, floor_.is_black());
      set_truth(kOnWhite, floor_.is_white());
      set_truth(kOnGray, !floor_.is_black() && !floor_.is_white());
    }
    for (int k = 0; wanted & kRing && k < kRingSensors; ++k) set(kFirstProximity + k, readings.proximity[k]);
  }

 private:
  FloorVote<Real> floor_;
  PacketMemory<Vector<Real>> neighbours_;
};

}  // namespace swarmsmith::epuck
