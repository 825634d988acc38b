// The lane vocabulary. Code that is templated on `Real` runs one robot with `float`, and one episode
// per lane with the built-in simulator's vector type, which overloads these same functions.
// Every operation is exactly rounded, so that both give the same bits on any processor.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace swarmsmith {

template <class T>
T select(bool mask, T yes, T no) {
  return mask ? yes : no;
}
inline bool any(bool mask) { return mask; }
inline float min(float a, float b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
inline int32_t max(int32_t a, int32_t b) { return a > b ? a : b; }
inline float abs(float x) { return std::fabs(x); }
inline float sqrt(float x) { return std::sqrt(x); }
inline int32_t truncate(float x) { return static_cast<int32_t>(x); }
inline float to_real(int32_t x) { return static_cast<float>(x); }
inline int32_t as_signed(uint32_t x) { return static_cast<int32_t>(x); }
inline uint32_t as_unsigned(int32_t x) { return static_cast<uint32_t>(x); }
inline float from_bits(int32_t bits) {
  float x;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}
template <class T>
T get_lane(T value, int) {
  return value;
}
template <class T>
void set_lane(T& target, int, T value) {
  target = value;
}

template <class Real>
using MaskOf = decltype(Real{} < Real{});
template <class Real>
using IntOf = decltype(truncate(Real{}));
template <class Real>
using WordOf = decltype(as_unsigned(IntOf<Real>{}));
template <class Real>
constexpr int kLanesOf = sizeof(Real) / sizeof(float);

template <class Real>
Real clamp(Real x, float low, float high) {
  return min(max(x, Real(low)), Real(high));
}

// Adding this leaves no bits for the fraction of any |x| < 2^22.
constexpr float kRounder = 12582912.0f;

template <class Real>
Real nearest_integer(Real x) {
  return (x + kRounder) - kRounder;
}

// e^x to about five digits, saturating far from the ends of the float range.
template <class Real>
Real exponential(Real x) {
  const Real power = clamp(x * 1.44269504f, -60.0f, 60.0f);
  const Real whole = nearest_integer(power);
  const Real f = power - whole;
  const Real fraction = (1.0f + f * 0.69312420f) + f * f * (0.24022649f + f * (0.05590643f + f * 0.00966637f));
  return fraction * from_bits((truncate(whole) + 127) << 23);
}

}  // namespace swarmsmith
