// Colours and messages: what an e-puck shows and sends, and what its modules perceive of the others'.
#pragma once

#include "controllers/robots/epuck.hpp"

namespace swarmsmith::epuck {

constexpr float kNearestBlob = 0.06f;  // m; the reference controller ignores nearer ones

template <class Real>
struct Signals {
  IntOf<Real> led{}, message{};

  // From a policy's outputs. One that is out of range is dark, or silent.
  template <class Policy>
  static Signals of(const Policy& policy, int i) {
    const auto whole = [&](Output output, float limit) {
      const Real value = policy.output(output, i);
      return truncate(select(value >= 0.0f && value < limit, value, Real(0.0f)));
    };
    return {whole(kLed, kColours + 1), whole(kMessage, 1 << kMessageBits)};
  }

  Real as_sample() const { return to_real(led + message * 8); }
};

// Blobs or packets of one kind: how many, and their weighted bearings, summed.
template <class Real>
struct Gathered {
  Real count{};
  Vector<Real> pull;

  void add(MaskOf<Real> lanes, Vector<Real> its_pull) {
    const Real zero = 0.0f;
    count = count + select(lanes, Real(1.0f), zero);
    pull += {select(lanes, its_pull.x, zero), select(lanes, its_pull.y, zero)};
  }
};

// One tick's packets, beyond what Readings keeps of them.
template <class Real>
struct Inbox {
  Vector<Real> pull_apart;  // of the robots that do not touch it
  IntOf<Real> highest{};
  std::array<Gathered<Real>, kMessageBits> by_bit;

  // Only the percepts in `wanted` are kept up.
  void hear(MaskOf<Real> heard, Real range, Vector<Real> bearing, IntOf<Real> message, int32_t wanted) {
    const Vector<Real> pull = bearing * select(heard && range > 0.0f, nearness(range), Real(0.0f));
    pull_apart += pull;
    message = select(heard, message, IntOf<Real>(0));
    highest = max(highest, message);
    for (int32_t bits = wanted & kAnyBit; bits; bits &= bits - 1) {
      const int k = __builtin_ctz(bits / kFirstBit);
      by_bit[k].add((message & (1 << k)) != 0, pull);
    }
  }
};

// One tick's blobs. A blob is one lit LED.
template <class Real>
struct Picture {
  std::array<Gathered<Real>, kColours> by_colour;

  // `offset` is in metres. `colours` has bit k set if any lane's `colour` can be k.
  void see(MaskOf<Real> seen, IntOf<Real> colour, Vector<Real> offset, uint32_t colours) {
    const Real distance = length(offset);
    const Vector<Real> pull = offset * (1.0f / max(distance * (1.0f + 100.0f * distance), Real(kTinyLength)));
    colour = select(seen && distance >= kNearestBlob, colour, IntOf<Real>(0));
    for (colours &= ~1u; colours; colours &= colours - 1) {
      const int k = __builtin_ctz(colours);
      by_colour[k - 1].add(colour == k, pull);
    }
  }
};

template <class Real>
class SignalPerception {
 public:
  // Hands each of the percepts in `wanted` to `set`.
  template <class Set>
  void update(const Inbox<Real>& inbox, const Picture<Real>& picture, IntOf<Real> led, int32_t wanted, Set set) {
    const auto set_vector = [&](int x, Vector<Real> vector) { set(x, vector.x), set(x + 1, vector.y); };
    const auto set_three = [&](int first, Real count, Vector<Real> pull) {
      set(first, count), set_vector(first + 1, pull);
    };
    if (wanted & kApart) set_vector(kNeighboursApartX, apart_.update(inbox.pull_apart));
    if (wanted & kLedShown) set(kOwnLed, to_real(led));
    if (wanted & kHighest) set(kHighestMessage, to_real(inbox.highest));
    for (int k = 0; wanted & kCamera && k < kColours; ++k) {
      set_three(kFirstColour + 3 * k, picture.by_colour[k].count, picture.by_colour[k].pull);
    }
    for (int k = 0; wanted & kAnyBit && k < kMessageBits; ++k) {
      if (!(wanted & kFirstBit << k)) continue;
      const Real count = counts_[k].update(inbox.by_bit[k].count);
      // A running sum keeps a rounding error, which unit() would turn into a direction.
      const Real is_heard = select(count > 0.0f, Real(1.0f), Real(0.0f));
      set_three(kFirstMessage + 3 * k, count, pulls_[k].update(inbox.by_bit[k].pull) * is_heard);
    }
  }

 private:
  PacketMemory<Vector<Real>> apart_;
  std::array<PacketMemory<Real>, kMessageBits> counts_;
  std::array<PacketMemory<Vector<Real>>, kMessageBits> pulls_;
};

}  // namespace swarmsmith::epuck
