// The score of an episode, kept up to date from the robots' centres. Terms count in integers, so
// nothing depends on the order of a sum.
#pragma once

#include "cpp/mission/mission.hpp"

namespace swarmsmith {

template <class Real>
class Tally {
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;
  using Positions = std::vector<Vector<Real>>;

 public:
  Tally(const Term& term, int robots) : term_(&term), carried_(robots), visited_(term.cells.size()) {}

  void observe(const Positions& positions) {
    switch (term_->kind) {
      case Term::Kind::presence:
        return add(count_robots(positions, [&](auto point) { return in_any(term_->regions, point); }));
      case Term::Kind::fullest:
        return add(fullest(positions));
      case Term::Kind::foraging:
        return forage(positions);
      case Term::Kind::coverage:
        return cover(positions);
    }
  }

  double value(int lane) const { return get_lane(count_, lane) * term_->multiplier / term_->divisor; }

 private:
  template <class Test>
  static Int count_robots(const Positions& positions, Test test) {
    Int count = 0;
    for (const auto& position : positions) count = count + select(test(position), Int(1), Int(0));
    return count;
  }

  void add(Int robots) { count_ = term_->every_tick ? count_ + robots : robots; }

  Int fullest(const Positions& positions) const {
    Int most = 0;
    for (const Region& region : term_->regions) {
      most = max(most, count_robots(positions, [&](auto point) { return region.contains(point); }));
    }
    return most;
  }

  // Where a source and a nest overlap, the source counts.
  void forage(const Positions& positions) {
    for (size_t i = 0; i < positions.size(); ++i) {
      const Mask at_source = in_any(term_->regions, positions[i]);
      const Int delivered = select(!at_source && in_any(term_->nests, positions[i]), carried_[i], Int(0));
      count_ = count_ + delivered;
      carried_[i] = select(at_source, Int(1), carried_[i] - delivered);
    }
  }

  void cover(const Positions& positions) {
    for (const auto& position : positions) {
      const Vector<Real> grid = (position - term_->origin) * (1 / term_->cell_size);
      const Mask on_grid = grid.x >= 0.0f && grid.x < float(term_->columns) &&  //
                           grid.y >= 0.0f && grid.y < float(term_->rows);
      const auto index = [&](Real x) { return truncate(select(on_grid, x, Real(0.0f))); };
      const Int cells = select(on_grid, index(grid.y) * term_->columns + index(grid.x), Int(-1));
      for (int lane = 0; lane < kLanesOf<Real>; ++lane) {
        const int32_t cell = get_lane(cells, lane);
        if (cell < 0 || !term_->cells[cell] || visited_[cell] >> lane & 1) continue;
        visited_[cell] |= 1 << lane;
        set_lane(count_, lane, get_lane(count_, lane) + 1);
      }
    }
  }

  const Term* term_;
  Int count_{};
  std::vector<Int> carried_;       // foraging: items, by robot
  std::vector<uint16_t> visited_;  // coverage: a bit per lane, by cell
};

template <class Real>
class Objective {
 public:
  explicit Objective(const Mission& mission) {
    for (const Term& term : mission.terms) tallies_.emplace_back(term, mission.robots);
  }

  void observe(const std::vector<Vector<Real>>& positions) {
    for (auto& tally : tallies_) tally.observe(positions);
  }

  // The score if the episode ended now.
  double score(int lane = 0) const {
    double total = 0;
    for (const auto& tally : tallies_) total += tally.value(lane);
    return total;
  }

 private:
  std::vector<Tally<Real>> tallies_;
};

}  // namespace swarmsmith
