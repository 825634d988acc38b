// Vectors as two 16-bit fixed-point numbers, to 0.06 mm in an ordinary arena. Their dot product is one
// exact instruction, and looking for neighbours and along lines of sight is little else. Places wrap
// around, but the difference of two that are near each other is right.
#pragma once

#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

using Offset = Int;

inline Offset pack(Vec units) { return (to_bits(units.x + kRounder) & 0xffff) | (to_bits(units.y + kRounder) << 16); }
inline Vec unpack(Offset offset) { return {to_real((offset << 16) >> 16), to_real(offset >> 16)}; }
inline Word squared(Offset offset) { return as_unsigned(dot_halves(offset, offset)); }

// Shorter than `units`, and not zero, which as an unsigned number wraps to the top.
inline Mask other_within(Offset offset, float units) { return squared(offset) - 1u < uint32_t(units * units); }

}  // namespace swarmsmith::SWARMSMITH_TARGET
