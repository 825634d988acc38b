// The vector lane type: the only file that knows about instruction sets. The kernel is compiled once
// per set, each time into its own namespace, SWARMSMITH_TARGET.
#pragma once

#include <type_traits>

#include "controllers/vector.hpp"

#if defined(__SSE2__)
// GCC 12 warns about its own AVX-512 header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#if defined(__AVX512F__)
#define SWARMSMITH_LANES 16
#define X86(name) _mm512_##name
#elif defined(__AVX2__)
#define SWARMSMITH_LANES 8
#define X86(name) _mm256_##name
#elif defined(__SSE2__)
#define SWARMSMITH_LANES 4
#define X86(name) _mm_##name
#else
#define SWARMSMITH_LANES 4
#endif

namespace swarmsmith::SWARMSMITH_TARGET {

constexpr int kLanes = SWARMSMITH_LANES;
typedef float RawReal __attribute__((vector_size(4 * kLanes)));
typedef int32_t RawInt __attribute__((vector_size(4 * kLanes)));
typedef uint32_t RawWord __attribute__((vector_size(4 * kLanes)));
typedef uint16_t RawHalves __attribute__((vector_size(4 * kLanes)));
typedef long long RawBits __attribute__((vector_size(4 * kLanes)));

struct Mask {
#if SWARMSMITH_LANES == 16
  using Raw = __mmask16;
#else
  using Raw = RawInt;
#endif
  Raw raw;

  Mask(Raw raw) : raw(raw) {}
  explicit Mask(bool all = false) : raw(Raw{} - int(all)) {}

#if SWARMSMITH_LANES == 16
  friend Mask operator&&(Mask a, Mask b) { return _kand_mask16(a.raw, b.raw); }
  friend Mask operator||(Mask a, Mask b) { return _kor_mask16(a.raw, b.raw); }
  friend Mask operator!=(Mask a, Mask b) { return _kxor_mask16(a.raw, b.raw); }
  Mask operator!() const { return _knot_mask16(raw); }
#else
  friend Mask operator&&(Mask a, Mask b) { return a.raw & b.raw; }
  friend Mask operator||(Mask a, Mask b) { return a.raw | b.raw; }
  friend Mask operator!=(Mask a, Mask b) { return a.raw ^ b.raw; }
  Mask operator!() const { return ~raw; }
#endif
};

// Bit n is lane n.
inline uint32_t lane_bits(Mask mask) {
#if SWARMSMITH_LANES == 16
  return mask.raw;
#elif defined(X86)
  return X86(movemask_ps)(RawReal(mask.raw));
#else
  const RawInt bits = mask.raw & RawInt{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}
inline bool any(Mask mask) { return lane_bits(mask) != 0; }

template <class T, class Raw>
struct Wide {
  Raw raw;

  Wide() = default;
  Wide(Raw raw) : raw(raw) {}
  Wide(T value) : raw(value - Raw{}) {}

  Wide operator-() const { return -raw; }
  friend Wide operator+(Wide a, Wide b) { return a.raw + b.raw; }
  friend Wide operator-(Wide a, Wide b) { return a.raw - b.raw; }
  friend Wide operator*(Wide a, Wide b) { return a.raw * b.raw; }
  friend Wide operator/(Wide a, Wide b) { return a.raw / b.raw; }
  friend Wide operator&(Wide a, Wide b) { return a.raw & b.raw; }
  friend Wide operator|(Wide a, Wide b) { return a.raw | b.raw; }
  friend Wide operator^(Wide a, Wide b) { return a.raw ^ b.raw; }
  friend Wide operator<<(Wide a, int bits) { return Raw(RawWord(a.raw) << bits); }
  friend Wide operator>>(Wide a, int bits) { return a.raw >> bits; }
  friend T get_lane(const Wide& a, int lane) { return a.raw[lane]; }
  friend void set_lane(Wide& a, int lane, T value) { a.raw[lane] = value; }

#if SWARMSMITH_LANES == 16
  template <int kForFloats, int kForIntegers>
  static Mask compare(Wide a, Wide b) {
    if constexpr (std::is_floating_point_v<T>) {
      return _mm512_cmp_ps_mask(a.raw, b.raw, kForFloats);
    } else if constexpr (std::is_signed_v<T>) {
      return _mm512_cmp_epi32_mask(RawBits(a.raw), RawBits(b.raw), kForIntegers);
    } else {
      return _mm512_cmp_epu32_mask(RawBits(a.raw), RawBits(b.raw), kForIntegers);
    }
  }
  friend Mask operator<(Wide a, Wide b) { return compare<_CMP_LT_OQ, _MM_CMPINT_LT>(a, b); }
  friend Mask operator<=(Wide a, Wide b) { return compare<_CMP_LE_OQ, _MM_CMPINT_LE>(a, b); }
  friend Mask operator==(Wide a, Wide b) { return compare<_CMP_EQ_OQ, _MM_CMPINT_EQ>(a, b); }
  friend Mask operator!=(Wide a, Wide b) { return compare<_CMP_NEQ_UQ, _MM_CMPINT_NE>(a, b); }
  friend Wide select(Mask mask, Wide yes, Wide no) {
    if constexpr (std::is_floating_point_v<T>) {
      return RawReal(_mm512_mask_mov_ps(no.raw, mask.raw, yes.raw));
    } else {
      return Raw(_mm512_mask_mov_epi32(RawBits(no.raw), mask.raw, RawBits(yes.raw)));
    }
  }
#else
  friend Mask operator<(Wide a, Wide b) { return a.raw < b.raw; }
  friend Mask operator<=(Wide a, Wide b) { return a.raw <= b.raw; }
  friend Mask operator==(Wide a, Wide b) { return a.raw == b.raw; }
  friend Mask operator!=(Wide a, Wide b) { return a.raw != b.raw; }
  friend Wide select(Mask mask, Wide yes, Wide no) {
#if SWARMSMITH_LANES == 8
    return Raw(_mm256_blendv_ps(RawReal(no.raw), RawReal(yes.raw), RawReal(mask.raw)));
#else
    return Raw((mask.raw & RawInt(yes.raw)) | (~mask.raw & RawInt(no.raw)));
#endif
  }
#endif
  friend Mask operator>(Wide a, Wide b) { return b < a; }
  friend Mask operator>=(Wide a, Wide b) { return b <= a; }
};

using Real = Wide<float, RawReal>;
using Int = Wide<int32_t, RawInt>;
using Word = Wide<uint32_t, RawWord>;
using Vec = Vector<Real>;

inline Int truncate(Real x) { return __builtin_convertvector(x.raw, RawInt); }
inline Real to_real(Int x) { return __builtin_convertvector(x.raw, RawReal); }
inline Int as_signed(Word x) { return RawInt(x.raw); }
inline Word as_unsigned(Int x) { return RawWord(x.raw); }
inline Real from_bits(Int bits) { return RawReal(bits.raw); }
inline Int to_bits(Real x) { return RawInt(x.raw); }
inline Real abs(Real x) { return from_bits(to_bits(x) & INT32_MAX); }
inline Word min(Word a, Word b) { return a.raw < b.raw ? a.raw : b.raw; }
inline Int max(Int a, Int b) { return a.raw > b.raw ? a.raw : b.raw; }

inline Int or_where(Mask mask, Int a, Int bits) {
#if SWARMSMITH_LANES == 16
  return RawInt(_mm512_mask_or_epi32(RawBits(a.raw), mask.raw, RawBits(a.raw), RawBits(bits.raw)));
#else
  return a | (bits & mask.raw);
#endif
}

// Each lane as two 16-bit halves: their wrapping difference, and the sum of their signed products.
inline Int subtract_halves(Int a, Int b) { return RawInt(RawHalves(a.raw) - RawHalves(b.raw)); }

#if defined(X86)
inline Real min(Real a, Real b) { return RawReal(X86(min_ps)(a.raw, b.raw)); }
inline Real max(Real a, Real b) { return RawReal(X86(max_ps)(a.raw, b.raw)); }
inline Real sqrt(Real x) { return RawReal(X86(sqrt_ps)(x.raw)); }
inline Int dot_halves(Int a, Int b) { return RawInt(X86(madd_epi16)(RawBits(a.raw), RawBits(b.raw))); }
#else
inline Real min(Real a, Real b) { return select(a < b, a, b); }
inline Real max(Real a, Real b) { return select(a > b, a, b); }
inline Real sqrt(Real x) {
  for (int lane = 0; lane < kLanes; ++lane) x.raw[lane] = __builtin_sqrtf(x.raw[lane]);
  return x;
}
inline Int dot_halves(Int a, Int b) {
  return as_signed(as_unsigned(((a << 16) >> 16) * ((b << 16) >> 16)) + as_unsigned((a >> 16) * (b >> 16)));
}
#endif

// table[index], lane by lane.
inline Int gather(const void* table, Int index) {
#if SWARMSMITH_LANES == 16
  return RawInt(_mm512_i32gather_epi32(RawBits(index.raw), table, 4));
#else
  RawInt values;
  for (int lane = 0; lane < kLanes; ++lane) {
    int32_t value;
    std::memcpy(&value, static_cast<const char*>(table) + 4 * size_t(uint32_t(index.raw[lane])), 4);
    values[lane] = value;
  }
  return values;
#endif
}

// Each lane's own value from the row that it names.
inline Int pick_row(const Int* rows, Int row) {
  RawInt lanes;
  for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = lane;
  return gather(rows, (row << __builtin_ctz(kLanes)) + lanes);
}

// The same among a few rows, whose `count` is a multiple of four. With many lanes, blending them beats a gather.
inline Int pick_among_few(const Int* rows, int count, Int row) {
  if (kLanes < 16) return pick_row(rows, row);
  const Mask is_odd = (row & 1) != 0, is_upper = (row & 2) != 0;
  Int value = 0;
  for (int k = 0; k < count; k += 4) {
    const Int lower = select(is_odd, rows[k + 1], rows[k]), upper = select(is_odd, rows[k + 3], rows[k + 2]);
    value = select(row >= k, select(is_upper, upper, lower), value);
  }
  return value;
}

// A table shared by the lanes. Its length is a multiple of kSmallTable, and `used` of its values count.
constexpr size_t kSmallTable = 32;
inline Real look_up(const float* table, [[maybe_unused]] size_t used, Int index) {
#if SWARMSMITH_LANES == 16
  if (used <= 4 * kSmallTable) {  // so many permutations are still quicker than a gather
    const auto part = [&](const float* values) -> Real {
      return RawReal(_mm512_permutex2var_ps(_mm512_loadu_ps(values), RawBits(index.raw), _mm512_loadu_ps(values + 16)));
    };
    Real value = part(table);
    for (size_t first = kSmallTable; first < used; first += kSmallTable) {
      value = select(index >= int32_t(first), part(table + first), value);
    }
    return value;
  }
#elif SWARMSMITH_LANES == 8
  if (used <= 16) {
    const auto part = [&](int first) -> Real {
      return RawReal(_mm256_permutevar8x32_ps(_mm256_loadu_ps(table + first), RawBits(index.raw)));
    };
    return select(index > 7, part(8), part(0));
  }
#endif
  return from_bits(gather(table, index));
}

#undef X86

}  // namespace swarmsmith::SWARMSMITH_TARGET
