// One episode of an e-puck's mission, as the rest of the program sees it.
#pragma once

#include "controllers/robots/epuck.hpp"
#include "cpp/mission/trace.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith {

template <class Controller>
struct Episode {
  const Controller* controller;
  uint32_t seed;
  double* score;
  EpuckSample* trace = nullptr;                // optional: [ticks + 1][robots], the start included
  epuck::Readings<float>* readings = nullptr;  // optional: [robots], the last tick's
};

}  // namespace swarmsmith
