// Each robot's batch with each architecture's policy, compiled once for each instruction set.
#include "cpp/kernel/kernel.hpp"

#include "controllers/architectures/machine_policy.hpp"
#include "cpp/exploration/microscopic.hpp"
#include "cpp/exploration/spatial.hpp"
#include "cpp/simulator/batch.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {
namespace {

template <class Batch, class Item>
void run(const World& world, const Library& library, const Item* items, int count, const std::atomic<bool>& stop) {
  Batch batch(world, library, Range<Item>{items, items + count});
  for (int tick = 1; tick <= world.mission.ticks; ++tick) {
    if (stop.load(std::memory_order_relaxed)) return;
    batch.step(tick);
  }
  batch.finish();
}

}  // namespace

extern const Kernel kKernel = {SWARMSMITH_TARGET_NAME, kLanes, run<EpuckBatch<MachinePolicy<Real>>>,
                               run<SpatialBatch<MachinePolicy<Real>>>, run<MicroscopicBatch>};

}  // namespace swarmsmith::SWARMSMITH_TARGET
