// Which robots can matter to which. In a small swarm all do. In a large one each lane keeps lists,
// which are made again when a robot has used up their slack. Users of the lists apply exact tests
// in ascending order of robot, so no result depends on when the lists were made.
#pragma once

#include "controllers/random.hpp"
#include "cpp/simulator/wide.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// A vector of two 16-bit fixed-point numbers (0.06 mm in an ordinary arena). A dot product of such
// offsets is one exact instruction, and looking along lines of sight is little else.
using Offset = Int;

// Out of every sensor's reach.
constexpr int32_t kFarOffset = 0x7fff7fff;

inline Offset pack(Int x, Int y) { return (x & 0xffff) | (y << 16); }
inline Offset pack(Vec units) { return pack(to_bits(units.x + kRounder), to_bits(units.y + kRounder)); }
inline Vec unpack(Offset offset) { return {to_real((offset << 16) >> 16), to_real(offset >> 16)}; }
inline Word squared(Offset offset) { return as_unsigned(dot_halves(offset, offset)); }

// The robots around one robot, as rows that may name another robot in each lane.
struct Company {
  const Offset* offsets;
  const Word* draw_keys;  // for Draws::integer_at, by sender
  int size;
};

struct Pair {
  int first, second;
};

class Neighbourhood {
 public:
  // Two robots further apart than this cannot touch within a tick.
  static constexpr float kContactReach = 0.17f;

  Neighbourhood(const World& world, float sensing_reach)
      : world_(world), robots_(world.mission.robots), sensing_reach_(sensing_reach), packed_(robots_) {
    for (uint32_t key = 1; int(sender_keys_.size()) < robots_;) sender_keys_.push_back(key *= Draws<Real>::kMultiplier);
    if (world.needs_lists) return;
    offsets_.resize(robots_);
    everyone_.assign(sender_keys_.begin(), sender_keys_.end());
    list_pairs([](int, int) { return true; });
  }

  void survey(const std::vector<Vec>& positions) {
    for (int i = 0; i < robots_; ++i) packed_[i] = pack(positions[i] * world_.units_per_metre);
    if (world_.needs_lists && lists_are_stale(positions)) make_lists(positions);
  }

  // Valid until the next call.
  Company around(int robot) {
    const Offset centre = packed_[robot];
    Offset* offsets = offsets_.data();
    if (!world_.needs_lists) {
      const Offset* packed = packed_.data();
      for (int j = 0, size = robots_; j < size; ++j) offsets[j] = subtract_halves(packed[j], centre);
      offsets[robot] = kFarOffset;
      return {offsets, everyone_.data(), robots_};
    }
    const List& list = lists_[robot];
    for (size_t row = 0; row < list.robots.size(); ++row) {
      const Offset offset = subtract_halves(pick_row(packed_.data(), list.robots[row]), centre);
      offsets[row] = select(list.robots[row] == robot, kFarOffset, offset);
    }
    return {offsets, list.draw_keys.data(), int(list.robots.size())};
  }

  // The pairs that may touch in some lane.
  const std::vector<Pair>& pairs() const { return pairs_; }

 private:
  struct List {
    std::vector<Int> robots;  // padded with the list's owner
    std::vector<Word> draw_keys;
  };

  // In this order consecutive pairs rarely share a robot, so the processor overlaps their solving.
  template <class Test>
  void list_pairs(Test wanted) {
    pairs_.clear();
    for (int gap = robots_ - 1; gap > 0; --gap) {
      for (int i = 0; i + gap < robots_; ++i) {
        if (wanted(i, i + gap)) pairs_.push_back({i, i + gap});
      }
    }
  }

  bool lists_are_stale(const std::vector<Vec>& positions) const {
    Real drift = 0.0f;
    for (size_t i = 0; i < listed_at_.size(); ++i) drift = max(drift, length_squared(positions[i] - listed_at_[i]));
    return listed_at_.empty() || any(drift > kListSlack * kListSlack);
  }

  void make_lists(const std::vector<Vec>& positions) {
    const auto within = [&](float reach, int i, int j) {
      const float limit = reach + 2.02f * kListSlack;
      return length_squared(positions[j] - positions[i]) < limit * limit;
    };
    listed_at_ = positions;
    lists_.resize(robots_);
    list_pairs([&](int i, int j) { return any(within(kContactReach, i, j)); });
    for (int i = 0; i < robots_; ++i) {
      List& list = lists_[i];
      list.robots.clear();
      list.draw_keys.clear();
      size_t filled[kLanes] = {};
      for (int j = 0; j < robots_; ++j) {
        for (uint32_t lanes = j == i ? 0 : lane_bits(within(sensing_reach_, i, j)); lanes; lanes &= lanes - 1) {
          const int lane = __builtin_ctz(lanes);
          const size_t row = filled[lane]++;
          if (row == list.robots.size()) list.robots.push_back(i), list.draw_keys.push_back(0);
          set_lane(list.robots[row], lane, j);
          set_lane(list.draw_keys[row], lane, sender_keys_[j]);
        }
      }
      if (offsets_.size() < list.robots.size()) offsets_.resize(list.robots.size());
    }
  }

  const World& world_;
  const int robots_;
  const float sensing_reach_;
  std::vector<Offset> packed_, offsets_;
  std::vector<uint32_t> sender_keys_;
  std::vector<Word> everyone_;
  std::vector<Pair> pairs_;
  std::vector<List> lists_;
  std::vector<Vec> listed_at_;
};

// Calls `visit(present, offset)` for the robots that `chosen(row)` picks in the `wanted` lanes. Each
// lane goes through its own picks, so the calls number the most that any one lane has.
template <class Chosen, class Visit>
void for_each_chosen(const Company& company, Mask wanted, Chosen chosen, Visit visit) {
  constexpr int kBlock = 30;
  for (int first = 0; first < company.size; first += kBlock) {
    Int picks = 0, bit = 1;
    for (int row = first, end = std::min(first + kBlock, company.size); row < end; ++row, bit = bit + bit) {
      picks = select(chosen(row), picks | bit, picks);
    }
    picks = select(wanted, picks, 0);
    while (any(picks != 0)) {
      const Int lowest = picks & -picks;
      const Int row = (to_bits(to_real(max(lowest, 1))) >> 23) - 127;
      visit(picks != 0, pick_row(company.offsets + first, row));
      picks = picks ^ lowest;
    }
  }
}

// Whether any robot's centre is beside the segment from the origin to `end`, closer than `radius`.
inline Mask passes_a_robot(const Company& company, Offset end, Real radius) {
  const Offset left = pack(-(end >> 16), end);
  const Word length_squared = squared(end);
  const Int half_width = truncate(sqrt(to_real(as_signed(length_squared))) * radius);
  const Word width = as_unsigned(half_width + half_width);
  Mask blocked{false};
  for (int row = 0; row < company.size; ++row) {
    const Offset other = company.offsets[row];
    // As unsigned numbers, negative values fail these tests too.
    blocked = blocked || (as_unsigned(dot_halves(other, end)) < length_squared &&
                          as_unsigned(dot_halves(other, left) + half_width) < width);
  }
  return blocked;
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
