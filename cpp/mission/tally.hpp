// What one term of the score has counted so far. Robots are counted in integers, and points are summed in a fixed
// order, so every instruction set gives the same result.
#pragma once

#include "cpp/mission/spread.hpp"

namespace swarmsmith {

template <class Real>
class Tally {
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;
  using Vec = Vector<Real>;
  using Kind = Term::Kind;

 public:
  Tally(const Term& term, const WorldState<Real>& world, const Positions<Real>& start)
      : term_(term),
        world_(world),
        last_(start),
        carried_(start.size()),
        items_(term.sources.size()),
        visited_(term.cells.size()) {
    // Until a tick counts, no robot does. A distance of 0 would reward a swarm for avoiding the event.
    if (!term.points.empty() && term.after != kUnset) last_.assign(start.size(), Point(kFarAway, 0));
  }

  void observe(const Positions<Real>& positions) {
    const Mask counts = lanes_that_count();
    switch (term_.kind) {
      case Kind::presence:
        return add(counts, count_robots([&](size_t i) { return world_.in_any(term_.regions, positions[i]); }));
      case Kind::fullest:
        return add(counts, fullest(positions));
      case Kind::foraging:
        return forage(counts, positions);
      case Kind::coverage:
        return cover(counts, positions);
      case Kind::crossings:
        return add_steps(counts, positions, [&](Vec from, Vec to) { return crossing(from, to); });
      case Kind::motion:
        return add_steps(counts, positions, [&](Vec from, Vec to) { return one_if(moves_as_wanted(to - from)); });
      case Kind::time:
        return add(counts, one_if(!world_.has_happened(term_.event)));
      case Kind::distance:
      case Kind::covered:
        return term_.every_tick ? add_spread(sums_, counts, positions) : remember(counts, positions);
    }
  }

  // Before its divisor, exponent and multiplier.
  LaneTotals<Real> totals() const {
    LaneTotals<Real> totals = sums_;
    if (!term_.points.empty() && !term_.every_tick) add_spread(totals, is_its_case(), last_);
    for (int lane = 0; lane < kLanesOf<Real>; ++lane) {
      totals[lane] += get_lane(count_, lane);
      for (size_t k = 0; k < items_.size(); ++k) totals[lane] += get_lane(items_[k], lane) * term_.sources[k].value;
    }
    return totals;
  }

 private:
  static Int one_if(Mask lanes) { return select(lanes, Int(1), Int(0)); }

  Mask is_its_case() const { return term_.only_case == kUnset ? Mask(true) : world_.is_case(term_.only_case); }

  Mask lanes_that_count() const {
    Mask lanes = is_its_case();
    if (term_.after != kUnset) lanes = lanes && world_.has_happened(term_.after);
    if (term_.before != kUnset) lanes = lanes && !world_.has_happened(term_.before);
    return lanes;
  }

  void add(Mask counts, Int robots) { count_ = select(counts, term_.every_tick ? count_ + robots : robots, count_); }

  template <class Test>
  Int count_robots(Test test) const {
    Int count = 0;
    for (size_t i = 0; i < last_.size(); ++i) count = count + one_if(test(i));
    return count;
  }

  Int fullest(const Positions<Real>& positions) const {
    Int most = 0;
    for (const Region& region : term_.regions) {
      most = max(most, count_robots([&](size_t i) { return world_.contains(region, positions[i]); }));
    }
    return most;
  }

  // Where a source and a nest overlap, the source counts. Where two sources do, the later one does.
  void forage(Mask counts, const Positions<Real>& positions) {
    for (size_t i = 0; i < positions.size(); ++i) {
      Int found = 0;
      for (size_t k = 0; k < items_.size(); ++k) {
        found = select(world_.in_any(term_.sources[k].regions, positions[i]), Int(int32_t(k + 1)), found);
      }
      const Mask at_source = found != 0, is_home = !at_source && world_.in_any(term_.regions, positions[i]);
      for (size_t k = 0; k < items_.size(); ++k) {
        items_[k] = items_[k] + one_if(counts && is_home && carried_[i] == int32_t(k + 1));
      }
      carried_[i] = select(at_source || is_home, found, carried_[i]);
    }
  }

  void cover(Mask counts, const Positions<Real>& positions) {
    for (const auto& position : positions) {
      const Vec grid = (position - term_.origin) * (1 / term_.cell_size);
      const Mask on_grid = counts && grid.x >= 0.0f && grid.x < float(term_.columns) &&  //
                           grid.y >= 0.0f && grid.y < float(term_.rows);
      const auto index = [&](Real x) { return truncate(select(on_grid, x, Real(0.0f))); };
      const Int cells = select(on_grid, index(grid.y) * term_.columns + index(grid.x), Int(-1));
      for (int lane = 0; lane < kLanesOf<Real>; ++lane) {
        const int32_t cell = get_lane(cells, lane);
        if (cell < 0 || !term_.cells[cell] || visited_[cell] >> lane & 1) continue;
        visited_[cell] |= 1 << lane;
        set_lane(count_, lane, get_lane(count_, lane) + 1);
      }
    }
  }

  template <class Worth>
  void add_steps(Mask counts, const Positions<Real>& positions, Worth worth) {
    Int sum = 0;
    for (size_t i = 0; i < positions.size(); ++i) sum = sum + worth(last_[i], positions[i]);
    add(counts, sum);
    last_ = positions;
  }

  // 1 from the line's left to its right, and -1 the other way.
  Int crossing(Vec from, Vec to) const {
    const Vec a = term_.line.locate(from), b = term_.line.locate(to);
    const Real along = a.x + (b.x - a.x) * (abs(a.y) / max(abs(a.y - b.y), Real(kTinyLength)));
    return select(along >= 0.0f && along <= term_.line.length, one_if(a.y > 0.0f) - one_if(b.y > 0.0f), Int(0));
  }

  Mask moves_as_wanted(Vec step) const {
    const float limit = term_.threshold;
    if (!term_.is_by_axes) return (length_squared(step) <= limit * limit) != Mask(term_.counts_moving);
    return term_.counts_moving ? min(abs(step.x), abs(step.y)) > limit : max(abs(step.x), abs(step.y)) < limit;
  }

  void remember(Mask lanes, const Positions<Real>& positions) {
    for (size_t i = 0; i < last_.size(); ++i) {
      last_[i] = {select(lanes, positions[i].x, last_[i].x), select(lanes, positions[i].y, last_[i].y)};
    }
  }

  void add_spread(LaneTotals<Real>& totals, Mask lanes, const Positions<Real>& positions) const {
    if (!any(lanes)) return;
    const LaneTotals<Real> spread = spread_over(term_, world_, positions);
    for (int lane = 0; lane < kLanesOf<Real>; ++lane) totals[lane] += get_lane(one_if(lanes), lane) * spread[lane];
  }

  const Term& term_;
  const WorldState<Real>& world_;
  Int count_{};
  LaneTotals<Real> sums_{};
  Positions<Real> last_;           // the previous tick's, or those of the last tick that counted
  std::vector<Int> carried_;       // foraging, by robot: 1 + its item's source, or 0
  std::vector<Int> items_;         // foraging, by source: those delivered
  std::vector<uint16_t> visited_;  // coverage: a bit per lane, by cell
};

}  // namespace swarmsmith
