// The other robots that a sensor picks up, as one flat list for a group of robots. Each lane goes
// through its own picks in ascending order, so a robot has as many entries as its busiest lane.
#pragma once

#include "cpp/simulator/buffers.hpp"
#include "cpp/simulator/neighbourhood.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class Sightings {
 public:
  // `wanted(robot)` gives the lanes to look in, and `picker(robot)(row)` those that pick a row.
  template <class Wanted, class Picker>
  void find(const NeighbourList* neighbours, int robots, Wanted wanted, Picker picker) {
    size_ = 0;
    int longest = 0;
    for (int robot = 0; robot < robots; ++robot) longest = std::max(longest, neighbours[robot].size);
    make_room(robots, pending_, owners_of_pending_);
    for (int first = 0; first < longest; first += kRowsPerWord) {
      int count = 0;
      for (int robot = 0; robot < robots; ++robot) {
        if (!any(wanted(robot))) continue;
        const int end = std::min(first + kRowsPerWord, neighbours[robot].size);
        count = keep(count, robot, select(wanted(robot), picks_among(first, end, picker(robot)), 0));
      }
      while (count > 0) count = take_one_each(neighbours, first, count);
    }
  }

  int size() const { return size_; }
  int robot(int entry) const { return owners_[entry]; }
  Offset offset(int entry) const { return offsets_[entry]; }  // zero in the lanes that have none
  Int row(int entry) const { return rows_[entry]; }

 private:
  // Without a branch, which the processor could not predict.
  int keep(int count, int robot, Int picks) {
    pending_[count] = picks;
    owners_of_pending_[count] = robot;
    return count + any(picks != 0);
  }

  int take_one_each(const NeighbourList* neighbours, int first, int count) {
    make_room(size_ + count, offsets_, rows_, owners_);
    int left = 0;
    for (int k = 0, entry = size_; k < count; ++k, ++entry) {
      const int robot = owners_of_pending_[k];
      const Int picks = pending_[k], lowest = picks & -picks, row = index_of_bit(lowest);
      const int rows = std::min(kRowsPerWord, neighbours[robot].size - first);
      const Offset place = pick_among_few(neighbours[robot].places + first, rows, row);
      offsets_[entry] = select(picks != 0, subtract_halves(place, neighbours[robot].centre), 0);
      rows_[entry] = row + first;
      owners_[entry] = robot;
      left = keep(left, robot, picks ^ lowest);
    }
    size_ += count;
    return left;
  }

  int size_ = 0;
  std::vector<Offset> offsets_;
  std::vector<Int> rows_, pending_;
  std::vector<int> owners_, owners_of_pending_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
