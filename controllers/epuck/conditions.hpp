// The six conditions, as two formulas: a probability on a set of floor colours, and a logistic
// function of the neighbour count.
#pragma once

#include "controllers/epuck/behaviours.hpp"

namespace swarmsmith::epuck {

struct ConditionSetting {
  int32_t uses;
  int32_t floors;  // where it fires with probability `p`
  float p;         // or the neighbour count at which it fires half of the time
  float steepness;
};

inline ConditionSetting setting_of(const Transition& transition) {
  const auto p = static_cast<float>(transition.parameters[0]), w = static_cast<float>(transition.parameters[1]);
  const auto threshold = static_cast<float>(std::floor(transition.parameters[0]));
  switch (transition.condition) {
    case Condition::black_floor:
      return {kFloor, kBlack, p, 0};
    case Condition::gray_floor:
      return {kFloor, kGray, p, 0};
    case Condition::white_floor:
      return {kFloor, kWhite, p, 0};
    case Condition::neighbour_count:
      return {kNeighbourCount, 0, threshold, w};
    case Condition::inverted_neighbour_count:
      return {kNeighbourCount, 0, threshold, -w};
    default:
      return {0, kBlack | kGray | kWhite, p, 0};
  }
}

template <class Real>
MaskOf<Real> floor_fires(IntOf<Real> floors, Real p, IntOf<Real> floor, Real draw) {
  return (floors & floor) != 0 && draw < p;
}

// draw < 1 / (1 + e^(steepness * (threshold - count))), without the division.
template <class Real>
MaskOf<Real> count_fires(Real threshold, Real steepness, Real count, Real draw) {
  return (draw + 0x1p-25f) * (1.0f + exponential(steepness * (threshold - count))) <= 1.0f;
}

}  // namespace swarmsmith::epuck
