// One summand of the score. Lengths are in metres.
#pragma once

#include "cpp/mission/regions.hpp"

namespace swarmsmith {

struct Term {
  enum class Kind { presence, fullest, foraging, coverage, crossings, motion, time, distance, covered };
  struct Source {
    double value;  // of its items
    std::vector<Region> regions;
  };

  // Its value is multiplier * (count / divisor) ^ exponent.
  Kind kind;
  double multiplier, divisor;
  int exponent;
  // It counts only after one event, before another, and in one case, where those are set.
  int after, before, only_case;
  bool every_tick;  // summed over ticks, or taken at the end

  std::vector<Region> regions;  // presence and fullest; foraging: the nests
  std::vector<Source> sources;  // foraging
  Face line;                    // crossings
  int event;                    // time

  // Coverage: a grid, with 1 for each cell that counts, row by row.
  Point origin;
  float cell_size;
  int columns, rows;
  std::vector<uint8_t> cells;

  // Motion.
  float threshold;  // per tick
  bool counts_moving, is_by_axes;

  // Distance and covered: fixed points, and the robots that count for them.
  std::vector<Point> points;
  std::vector<Region> inside, outside;  // an empty `inside` is everywhere
  float radius;                         // distance: the cap
  float link;                           // if it is not 0, only the largest group that is linked by it counts
};

}  // namespace swarmsmith
