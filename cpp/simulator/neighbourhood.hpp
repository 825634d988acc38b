// Which robots can matter to which. In a small swarm all do. In a large one each lane keeps lists,
// which are made again when a robot has used up their slack. Users of the lists apply exact tests
// in ascending order of robot, so no result depends on when the lists were made.
#pragma once

#include "controllers/random.hpp"
#include "cpp/simulator/body.hpp"
#include "cpp/simulator/offsets.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// The robots around one robot, as rows that may name another robot in each lane, or the robot itself.
struct NeighbourList {
  static constexpr int kRowsAtOnce = 4;  // `size` is a multiple of this

  Offset centre;
  const Offset* places;
  const Word* draw_keys;  // for Draws::integer_at, by sender
  int size;

  Offset offset(int row) const { return subtract_halves(places[row], centre); }
};

// Choices among rows are kept as one bit per row, from the lowest up, this many to a word.
constexpr int kRowsPerWord = 28;

template <class Picks>
Int picks_among(int first, int end, Picks picks) {
  Int bits = 0;
  for (int row = end - NeighbourList::kRowsAtOnce; row >= first; row -= NeighbourList::kRowsAtOnce) {
    Int some = 0;
    for (int k = 0; k < NeighbourList::kRowsAtOnce; ++k) some = or_where(picks(row + k), some, 1 << k);
    bits = (bits << NeighbourList::kRowsAtOnce) | some;
  }
  return bits;
}

// The exponent of the bit as a float, or 0 for none.
inline Int index_of_bit(Int bit) { return max((to_bits(to_real(bit)) >> 23) - 127, 0); }

struct Pair {
  int first, second;

  // Pairs are listed in this order, in which neighbours in the list rarely share a robot.
  int rank() const { return (first - second) * int(kMaxRobots) + first; }
};

template <class Test>
void list_pairs(std::vector<Pair>& pairs, int robots, Test wanted) {
  size_t count = 0;
  for (int gap = robots - 1; gap > 0; --gap) {
    pairs.resize(count + robots - gap);
    for (int i = 0; i + gap < robots; ++i) {
      pairs[count] = {i, i + gap};
      count += wanted(i, i + gap);
    }
  }
  pairs.resize(count);
}

class Neighbourhood {
 public:
  Neighbourhood(const World& world, float sensing_reach)
      : world_(world), robots_(world.mission.robots), sensing_reach_(sensing_reach), packed_(padded(robots_)) {
    for (uint32_t key = 1; int(sender_keys_.size()) < robots_;) sender_keys_.push_back(key *= Draws<Real>::kMultiplier);
    if (world.needs_lists) return;
    everyone_.assign(sender_keys_.begin(), sender_keys_.end());
    everyone_.resize(packed_.size(), 0u);
    list_pairs(pairs_, robots_, [](int, int) { return true; });
  }

  void survey(const std::vector<Vec>& positions) {
    for (int i = 0; i < robots_; ++i) packed_[i] = pack(positions[i] * world_.units_per_metre);
    std::fill(packed_.begin() + robots_, packed_.end(), pack(Vec(world_.nowhere) * world_.units_per_metre));
    if (world_.needs_lists && lists_are_stale(positions)) make_lists(positions);
  }

  // `scratch` holds the rows, if they must be gathered.
  NeighbourList around(int robot, Mask wanted, std::vector<Offset>& scratch) const {
    if (!world_.needs_lists) return {packed_[robot], packed_.data(), everyone_.data(), int(packed_.size())};
    const List& list = lists_[robot];
    scratch.resize(any(wanted) ? list.robots.size() : 0);
    for (size_t row = 0; row < scratch.size(); ++row) scratch[row] = pick_row(packed_.data(), list.robots[row]);
    return {packed_[robot], scratch.data(), list.draw_keys.data(), int(scratch.size())};
  }

  // Calls `visit(pick)` for each row of a robot's list. `pick(values)` is that row's value among the robots'.
  template <class Visit>
  void for_each_near(int robot, Visit visit) const {
    if (!world_.needs_lists) {
      for (int j = 0; j < robots_; ++j) visit([j](const std::vector<Int>& values) { return values[j]; });
      return;
    }
    for (const Int& row : lists_[robot].robots) {
      visit([&row](const std::vector<Int>& values) { return pick_row(values.data(), row); });
    }
  }

  // Who is in each lane's `row` of a robot's list.
  Int robot_in(int robot, Int row) const {
    return world_.needs_lists ? pick_row(lists_[robot].robots.data(), row) : row;
  }

  // The pairs that may touch in some lane.
  const std::vector<Pair>& pairs() const { return pairs_; }

 private:
  struct List {
    std::vector<Int> robots;  // padded with the list's owner
    std::vector<Word> draw_keys;
  };

  static size_t padded(size_t rows) { return rows + -rows % NeighbourList::kRowsAtOnce; }

  bool lists_are_stale(const std::vector<Vec>& positions) const {
    Real drift = 0.0f;
    for (size_t i = 0; i < listed_at_.size(); ++i) drift = max(drift, length_squared(positions[i] - listed_at_[i]));
    return listed_at_.empty() || any(drift > kListSlack * kListSlack);
  }

  void make_lists(const std::vector<Vec>& positions) {
    listed_at_ = positions;
    lists_.resize(robots_);
    const auto within = [places = positions.data()](float reach, int i, int j) {
      const float limit = reach + 2.02f * kListSlack;
      return length_squared(places[j] - places[i]) < limit * limit;
    };
    list_pairs(pairs_, robots_, [&](int i, int j) { return any(within(EpuckBody::kContactReach, i, j)); });
    std::vector<Int> words((robots_ + kRowsPerWord - 1) / kRowsPerWord);
    for (int i = 0; i < robots_; ++i) {
      for (int first = 0; first < robots_; first += kRowsPerWord) {
        const auto near = [&, reach = sensing_reach_](int j) { return within(reach, i, std::min(j, robots_ - 1)); };
        const int count = std::min(kRowsPerWord, robots_ - first);
        words[first / kRowsPerWord] = picks_among(first, first + int(padded(count)), near) & ((1 << count) - 1);
      }
      words[i / kRowsPerWord] = words[i / kRowsPerWord] & ~(1 << i % kRowsPerWord);
      fill_list(lists_[i], i, words);
    }
  }

  // Each row takes every lane's lowest bit that is left.
  void fill_list(List& list, int owner, std::vector<Int>& words) const {
    list.robots.clear();
    for (;;) {
      Int bit = 0, first = 0;
      for (size_t w = 0; w < words.size(); ++w) {
        const Mask looking = bit == 0;
        bit = select(looking, words[w] & -words[w], bit);
        first = select(looking, int32_t(w * kRowsPerWord), first);
        words[w] = select(looking, words[w] ^ bit, words[w]);
      }
      if (!any(bit != 0)) break;
      list.robots.push_back(select(bit != 0, first + index_of_bit(bit), owner));
    }
    list.robots.resize(padded(list.robots.size()), owner);
    list.draw_keys.clear();
    for (const Int& robots : list.robots) list.draw_keys.push_back(as_unsigned(gather(sender_keys_.data(), robots)));
  }

  const World& world_;
  const int robots_;
  const float sensing_reach_;
  std::vector<Offset> packed_;
  std::vector<uint32_t> sender_keys_;
  std::vector<Word> everyone_;
  std::vector<Pair> pairs_;
  std::vector<List> lists_;
  std::vector<Vec> listed_at_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
