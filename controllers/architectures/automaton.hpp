// Where a robot is in its machine, one machine per lane, and the rule by which it moves on.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "controllers/lanes.hpp"

namespace swarmsmith {

template <class Real>
struct Automaton {
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;

  // Of the transitions that fire in a tick, the one with the highest lot is taken.
  struct Choice {
    Int highest_lot, target, transition;

    void offer(Mask fires, Int lot, Int its_target, int32_t index) {
      const Mask wins = fires && lot > highest_lot;
      highest_lot = select(wins, lot, highest_lot);
      take(wins, its_target, index);
    }

    void take(Mask lanes, Int its_target, int32_t index) {
      target = select(lanes, its_target, target);
      transition = select(lanes, Int(index), transition);
    }
  };

  Int state{};    // that the next tick runs
  Int taken{-1};  // which transition of the previous state led there in this tick, or -1
  Real age{};     // the ticks that have ended in this state

  // Ends the tick. No transition is taken outside the lanes `is_free`.
  Choice begin_choice(Mask is_free) {
    age = age + 1.0f;
    return {select(is_free, Int(INT32_MIN), Int(INT32_MAX)), state, Int(-1)};
  }

  void follow(const Choice& choice) {
    state = choice.target;
    taken = choice.transition;
    age = select(taken >= 0, Real(0.0f), age);
  }

  void restart(Mask lanes) {
    state = select(lanes, Int(0), state);
    age = select(lanes, Real(0.0f), age);
  }
};

// A few values for each state and lane. Those that are not set are 0.
template <class Value, size_t kColumns>
class ByState {
 public:
  using Row = std::array<Value, kColumns>;

  explicit ByState(size_t states) : rows_(states, Row{}) {}

  template <class Number>
  void set(int state, size_t column, int lane, Number value) {
    set_lane(rows_[state][column], lane, value);
  }

  template <class Int>
  Row operator[](Int state) const {
    return pick(rows_, state);
  }

  // Calls `visit(i, row)` with the row of `state(i)`. The rows of a small machine stay in the processor's registers.
  template <size_t kRows = 4, class State, class Visit>
  void for_each(int count, State state, Visit visit) const {
    if constexpr (kRows == 0) {
      for (int i = 0; i < count; ++i) visit(i, pick(rows_, state(i)));
    } else if (rows_.size() != kRows) {
      for_each<kRows - 1>(count, state, visit);
    } else {
      std::array<Row, kRows> rows;
      std::copy_n(rows_.begin(), kRows, rows.begin());
      for (int i = 0; i < count; ++i) visit(i, pick(rows, state(i)));
    }
  }

 private:
  template <class Rows, class Int>
  [[gnu::always_inline]] static Row pick(const Rows& rows, Int state) {
    Row row = rows[0];
    for (size_t s = 1; s < rows.size(); ++s) {
      const auto here = state == int32_t(s);
      for (size_t k = 0; k < kColumns; ++k) row[k] = select(here, rows[s][k], row[k]);
    }
    return row;
  }

  std::vector<Row> rows_;
};

}  // namespace swarmsmith
