// A list for each lane, kept side by side, so that going through them takes as long as the longest does.
#pragma once

#include <array>
#include <vector>

#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

// An entry is so many numbers. Past the end of a lane's list they are NaN, which fails every comparison.
template <size_t kNumbers>
class LaneLists {
 public:
  using Entry = std::array<Real, kNumbers>;

  void clear() { rows_.clear(), sizes_ = 0; }

  template <class MakeEntry>
  void add(Mask lanes, MakeEntry make_entry) {
    if (!any(lanes)) return;
    if (any(lanes && sizes_ == int32_t(rows_.size()))) rows_.emplace_back().fill(NAN);
    const Entry entry = make_entry();
    for (size_t row = 0; row < rows_.size(); ++row) {
      const Mask here = lanes && sizes_ == int32_t(row);
      for (size_t k = 0; k < kNumbers; ++k) rows_[row][k] = select(here, entry[k], rows_[row][k]);
    }
    sizes_ = sizes_ + select(lanes, Int(1), Int(0));
  }

  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

 private:
  Int sizes_ = 0;
  std::vector<Entry> rows_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
