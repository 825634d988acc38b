// Random numbers that are a function of seed, tick, robot and purpose alone, so that skipping a
// sensor or sharing a batch with other episodes changes no draw.
#pragma once

#include "controllers/lanes.hpp"

namespace swarmsmith {

// Add new ones at the end, before `modules`.
enum class Purpose : uint32_t {
  wheels,
  proximity,
  light,
  ground,
  radio,
  behaviour,
  transitions,
  failure,
  modules = 1 << 16
};

// A stream for each place where a module calls random(). A behaviour's first call is number 0.
inline Purpose module_purpose(uint32_t call) {
  return call == 0 ? Purpose::behaviour : Purpose(uint32_t(Purpose::modules) + call);
}

// Ticks, robots and eight purposes share a 32-bit counter. Each further eight get a key of their own.
constexpr uint32_t kMaxRobots = 2048;
constexpr uint32_t kMaxTicks = 262144;

// A bijective hash with full avalanche (constants from Chris Wellons's hash-prospector, public domain).
template <class Word>
Word scramble(Word x) {
  x = (x ^ (x >> 16)) * 0x21f0aaadu;
  x = (x ^ (x >> 15)) * 0x735a2d97u;
  return x ^ (x >> 15);
}

// The few draws of one purpose: a multiplicative congruential generator started from a hash. One
// multiplication per draw is enough, because a stream is short and only its high bits count.
template <class Real>
class Draws {
 public:
  using Word = WordOf<Real>;
  static constexpr uint32_t kMultiplier = 0x93d765ddu;

  explicit Draws(Word hash) : state_(hash | 1u) {}

  // Uniform over the 32-bit integers. Multiplying the state by kMultiplier^n instead gives the n-th draw.
  IntOf<Real> integer() { return as_signed(state_ = state_ * kMultiplier); }
  IntOf<Real> integer_at(Word multiplier_power) const { return as_signed(state_ * multiplier_power); }

  // Uniform in [-amplitude, amplitude].
  Real symmetric(Real amplitude) { return to_real(integer()) * (amplitude * 0x1p-31f); }

  // Uniform in [0, 1).
  Real uniform() { return to_real(as_signed(as_unsigned(integer()) >> 8)) * 0x1p-24f; }

  // A sum of four uniforms, whose tails a cubic stretches to the normal variance and kurtosis.
  Real normal() {
    IntOf<Real> sum = integer() >> 2;
    for (int i = 0; i < 3; ++i) sum = sum + (integer() >> 2);
    const Real x = to_real(sum) * (0.8660254f * 0x1p-29f);
    return x * (0.9496f + 0.0186f * x * x);
  }

 private:
  Word state_;
};

// One robot's source of draws in one tick.
template <class Real>
struct Chance {
  WordOf<Real> episode;  // the scrambled seed
  uint32_t tick, robot;

  Draws<Real> operator()(Purpose purpose) const {
    const uint32_t counter = (tick * kMaxRobots + robot) * 8 + uint32_t(purpose) % 8, block = uint32_t(purpose) / 8;
    const WordOf<Real> key = block == 0 ? episode : scramble(episode + scramble(block));
    return Draws<Real>(scramble(key ^ scramble(~counter)));
  }
};

}  // namespace swarmsmith
