// The noise levels of each lane's run.
#pragma once

#include "cpp/mission/mission.hpp"
#include "cpp/simulator/lane_runs.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

struct LaneNoise {
  template <class Item>
  LaneNoise(const Mission& mission, Range<Item> items) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const Noise noise = draw_noise(mission, in_lane(items, lane).seed);
      set_lane(wheels, lane, noise.wheels);
      set_lane(proximity, lane, noise.proximity);
      set_lane(light, lane, noise.light);
      set_lane(ground, lane, noise.ground);
      set_lane(lost_up_to, lane, uint32_t(double(noise.packet_loss) * UINT32_MAX));
    }
  }

  Real wheels{}, proximity{}, light{}, ground{};
  Word lost_up_to{};  // a packet whose draw is no higher is lost
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
