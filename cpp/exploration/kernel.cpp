// The exploration mission's two models, compiled once for each instruction set.
#include "cpp/exploration/microscopic.hpp"
#include "cpp/exploration/spatial.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {
namespace {

template <class Batch>
void explore(const World& world, const Trial* trials, int count, const std::atomic<bool>& stop) {
  Batch batch(world, trials, count);
  for (int tick = 1; tick <= world.mission.ticks; ++tick) {
    if (stop.load(std::memory_order_relaxed)) return;
    batch.step(tick);
  }
  for (int lane = 0; lane < count; ++lane) *trials[lane].outcome = batch.team.outcome(lane, world.mission.ticks);
}

}  // namespace

void explore_in_space(const World& world, const Trial* trials, int count, const std::atomic<bool>& stop) {
  explore<SpatialBatch>(world, trials, count, stop);
}

void explore_microscopically(const World& world, const Trial* trials, int count, const std::atomic<bool>& stop) {
  explore<MicroscopicBatch>(world, trials, count, stop);
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
