// A mission's events and score for given positions, without a simulation.
#pragma once

#include <tuple>

#include "cpp/mission/objective.hpp"

namespace swarmsmith {

class Referee {
 public:
  // A WorldDraw, in types that Python has.
  using Draw = std::tuple<int, std::vector<int>, std::vector<std::array<float, 2>>, std::vector<int>>;

  explicit Referee(const std::string& scene) : mission_(read_mission(scene)) {}

  int robots() const { return mission_.robots; }

  Draw draw(uint32_t seed) const {
    const WorldDraw drawn = draw_world(mission_, seed);
    std::vector<std::array<float, 2>> centres;
    for (const Point& centre : drawn.centres) centres.push_back({centre.x, centre.y});
    return {drawn.case_index, drawn.event_ticks, centres, drawn.blocks};
  }

  // `positions` has x and y for each robot, at the start and after each tick. Returns the scores of the last so many
  // rows, and each event's tick, or 0 if it did not happen.
  std::pair<std::vector<double>, std::vector<int>> follow(const Draw& draw, const float* positions, int ticks,
                                                          int scored) const {
    WorldDraw drawn{std::get<0>(draw), std::get<1>(draw), {}, std::get<3>(draw)};
    for (const auto& [x, y] : std::get<2>(draw)) drawn.centres.push_back({x, y});
    Positions<float> frame(mission_.robots);
    const auto next_frame = [&]() -> const Positions<float>& {
      for (Point& robot : frame) robot = {positions[0], positions[1]}, positions += 2;
      return frame;
    };
    WorldState<float> world(mission_, {drawn});
    Objective<float> objective(mission_, world, next_frame());
    std::vector<double> scores(scored > ticks, objective.scores()[0]);
    for (int tick = 1; tick <= ticks; ++tick) {
      next_frame();
      if (scored) objective.observe(frame);
      world.end_tick(frame);
      if (tick > ticks - scored) scores.push_back(objective.scores()[0]);
    }
    std::vector<int> event_ticks;
    for (int event = 0; event < int(mission_.events.size()); ++event) event_ticks.push_back(world.tick_of(event));
    return {scores, event_ticks};
  }

 private:
  const Mission mission_;
};

}  // namespace swarmsmith
