// Which run each lane of a batch has. Spare lanes repeat the first, which adds no work.
#pragma once

#include "controllers/random.hpp"
#include "cpp/mission/mission.hpp"
#include "cpp/simulator/buffers.hpp"
#include "cpp/simulator/wide.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

template <class Item>
const Item& in_lane(Range<Item> items, int lane) {
  return items.first[lane < items.last - items.first ? lane : 0];
}

template <class Item>
auto controllers_by_lane(Range<Item> items) {
  std::vector<decltype(Item::controller)> controllers;
  for (int lane = 0; lane < kLanes; ++lane) controllers.push_back(in_lane(items, lane).controller);
  return controllers;
}

template <class Item>
std::vector<WorldDraw> worlds_by_lane(const Mission& mission, Range<Item> items) {
  std::vector<WorldDraw> worlds;
  for (int lane = 0; lane < kLanes; ++lane) worlds.push_back(draw_world(mission, in_lane(items, lane).seed));
  return worlds;
}

// The scrambled seeds.
template <class Item>
Word episode_keys(Range<Item> items) {
  Word keys{};
  for (int lane = 0; lane < kLanes; ++lane) set_lane(keys, lane, scramble(in_lane(items, lane).seed));
  return keys;
}

}  // namespace swarmsmith::SWARMSMITH_TARGET
