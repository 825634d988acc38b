// One episode of the exploration mission, as the rest of the program sees it.
#pragma once

#include "controllers/architectures/machine.hpp"
#include "cpp/mission/trace.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith {

// Means over the robots, but for the last.
struct Outcome {
  double cost, movement, switching, reporting;  // the cost is the sum of the other three
  double alive, reports, repairs;
};

// The bits of ExplorationSample::events.
enum Event : int32_t { kNearObstacle = 1, kSeesPoint = 2, kHearsDistress = 4, kReported = 8, kRepaired = 16 };

// A broken robot's state is the number of its controller's labels.
struct ExplorationSample : Sample {
  float events;
  float cost;  // this robot's, were the episode to end here
};

template <class Controller>
struct Trial {
  const Controller* controller;
  uint32_t seed;
  Outcome* outcome;
  ExplorationSample* trace;  // optional: [ticks + 1][robots], the start included
};

}  // namespace swarmsmith
