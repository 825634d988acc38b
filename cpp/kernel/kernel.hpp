// The built-in simulator, as the rest of the program sees it.
#pragma once

#include <atomic>

#include "cpp/exploration/trial.hpp"
#include "cpp/simulator/episode.hpp"

namespace swarmsmith {

// Runs between 1 and a lane's worth of episodes side by side. Returns early, with no results, on `stop`.
template <class Item>
using RunBatch = void (*)(const World&, const Library&, const Item* items, int count, const std::atomic<bool>& stop);

// The kernel, compiled for one instruction set. All give the same bits.
struct Kernel {
  const char* instruction_set;
  int lanes;
  RunBatch<Episode<Machine>> run_epucks;
  RunBatch<Trial<Machine>> explore_in_space, explore_microscopically;
};

// Those that this processor can run, the fastest first.
std::vector<Kernel> usable_kernels();

}  // namespace swarmsmith
