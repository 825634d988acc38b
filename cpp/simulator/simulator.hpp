// The built-in simulator, as the rest of the program sees it.
#pragma once

#include <atomic>

#include "controllers/epuck/machine.hpp"
#include "controllers/epuck/percepts.hpp"
#include "cpp/exploration/trial.hpp"
#include "cpp/simulator/world.hpp"

namespace swarmsmith {

struct Episode {
  const epuck::Machine* machine;
  uint32_t seed;
  double* score;
  Sample* trace = nullptr;                     // optional: [ticks + 1][robots], the start included
  epuck::Readings<float>* readings = nullptr;  // optional: [robots], the last tick's
};

// The kernel, compiled for one instruction set. All give the same bits.
struct Kernel {
  const char* instruction_set;
  int lanes;
  // Runs between 1 and `lanes` episodes side by side. Returns early, with no scores, on `stop`.
  void (*run)(const World& world, const Episode* episodes, int count, const std::atomic<bool>& stop);
  Explore *explore_in_space, *explore_microscopically;
};

// Those that this processor can run, the fastest first.
std::vector<Kernel> usable_kernels();

}  // namespace swarmsmith
