// What a module's expressions are compiled to. A truth value is 0 or 1. Each operation is written once, for lanes and
// for the doubles in which parameters are combined before a run.
#pragma once

#include <iterator>
#include <stdexcept>
#include <string>

#include "controllers/angles.hpp"

namespace swarmsmith {

// The names are those of swarmsmith/libraries/graph.py.
// clang-format off
#define SWARMSMITH_OPERATIONS(X)                                           \
  X(copy, a)                                                               \
  X(add, a + b)                                                            \
  X(subtract, a - b)                                                       \
  X(multiply, a * b)                                                       \
  X(divide, a / b)                                                         \
  X(negate, -a)                                                            \
  X(min, select(b < a, b, a))                                              \
  X(max, select(b > a, b, a))                                              \
  X(abs, magnitude(a))                                                     \
  X(sqrt, root(a))                                                         \
  X(floor, rounded_down(a))                                                \
  X(exp, power_of_e(a))                                                    \
  X(cos, heading_of(a).x)                                                  \
  X(sin, heading_of(a).y)                                                  \
  X(less, select(a < b, one, zero))                                        \
  X(less_or_equal, select(a <= b, one, zero))                              \
  X(equal, select(a == b, one, zero))                                      \
  X(unequal, select(a != b, one, zero))                                    \
  X(choose, select(a != zero, b, c))                                       \
  X(choose_if_less, select(a < b, c, d))                                   \
  X(choose_if_less_or_equal, select(a <= b, c, d))                         \
  X(choose_if_equal, select(a == b, c, d))                                 \
  X(add_products, a * b + c * d)                                           \
  X(subtract_products, a * b - c * d)                                      \
  /* Whether the draw `a` is below 1 / (1 + e^b), without the division. */ \
  X(below_logistic, select((a + Real(0x1p-25f)) * (one + exponential(b)) <= one, one, zero))
// clang-format on

enum class Operation {
#define X(name, formula) name,
  SWARMSMITH_OPERATIONS(X)
#undef X
};

inline Operation operation_named(const std::string& given) {
#define X(name, formula) \
  if (given == #name) return Operation::name;
  SWARMSMITH_OPERATIONS(X)
#undef X
  throw std::invalid_argument("the library has the unknown operation '" + given + "'");
}

template <class Real>
Real magnitude(Real x) {
  return abs(x);
}

template <class Real>
Real root(Real x) {
  return sqrt(x);
}

template <class Real>
Real rounded_down(Real x) {
  constexpr float kAllWhole = 0x1p23f;
  const Real whole = to_real(truncate(clamp(x, -kAllWhole, kAllWhole)));
  return select(abs(x) < kAllWhole, select(whole > x, whole - 1.0f, whole), x);
}

// Over the whole range of a float, which a fourth root's stays well within.
template <class Real>
Real power_of_e(Real x) {
  const Real fourth_root = exponential(0.25f * x), square_root = fourth_root * fourth_root;
  return select(x == x, square_root * square_root, x);
}

template <class Real>
Vector<Real> heading_of(Real degrees) {
  return direction_at(wrapped(degrees / 360.0f));
}

inline double magnitude(double x) { return std::fabs(x); }
inline double root(double x) { return std::sqrt(x); }
inline double rounded_down(double x) { return std::floor(x); }
inline double exponential(double x) { return std::exp(x); }
inline double power_of_e(double x) { return std::exp(x); }

// Rounded, so that a right angle gives exact zeros.
inline Vector<double> heading_of(double degrees) {
  const double radians = degrees * (3.141592653589793 / 180);
  return {std::round(std::cos(radians) * 1e12) / 1e12, std::round(std::sin(radians) * 1e12) / 1e12};
}

// Calls `visit` with the operation's formula, a function of four operands.
template <class Real, class Visit>
[[gnu::always_inline]] inline void with_formula(Operation operation, Visit visit) {
  const Real zero = 0.0f, one = 1.0f;
  switch (operation) {
#define X(name, formula)                                                                                             \
  case Operation::name:                                                                                              \
    return visit([=]([[maybe_unused]] const Real& a, [[maybe_unused]] const Real& b, [[maybe_unused]] const Real& c, \
                     [[maybe_unused]] const Real& d) -> Real { return formula; });
    SWARMSMITH_OPERATIONS(X)
#undef X
  }
}

#undef SWARMSMITH_OPERATIONS

}  // namespace swarmsmith
