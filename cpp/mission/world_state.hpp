// What differs from run to run in a mission's world, or changes during a run. Sensors and objectives read it.
#pragma once

#include "cpp/mission/mission.hpp"

namespace swarmsmith {

constexpr float kGrayShade = 127.0f / 255.0f;

template <class Real>
using Positions = std::vector<Vector<Real>>;

template <class Real>
class WorldState {
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;

 public:
  WorldState(const Mission& mission, const std::vector<WorldDraw>& by_lane)
      : mission_(&mission),
        due_(mission.events.size()),
        happened_(mission.events.size()),
        centres_(mission.zones.size()),
        blocks_(mission.wall_lights.size()) {
    for (int lane = 0; lane < int(by_lane.size()); ++lane) set_draw(lane, by_lane[lane]);
    for (const Patch& patch : mission.patches) shades_.push_back(patch.shade);
    for (const WallLight& light : mission.wall_lights) colours_.push_back(light.colour);
    for (size_t index = 0; index < mission.cases.size(); ++index) {
      repaint(is_case(int(index)), mission.cases[index].repainting);
    }
  }

  // Call it once a tick has been scored. Returns whether any event happened.
  bool end_tick(const Positions<Real>& positions) {
    ++ticks_;
    bool is_changed = false;
    for (size_t index = 0; index < due_.size(); ++index) {
      const WorldEvent& event = mission_->events[index];
      const Mask waiting = !has_happened(int(index));
      if (!any(waiting)) continue;
      Mask now = due_[index] == ticks_;
      for (size_t i = 0; !event.regions.empty() && i < positions.size(); ++i) {
        now = now || (waiting && in_any(event.regions, positions[i]));
      }
      if (!any(now)) continue;
      happened_[index] = select(now, Int(ticks_), happened_[index]);
      repaint(now, event.repainting);
      is_changed = true;
    }
    return is_changed;
  }

  int ticks() const { return ticks_; }  // that have ended
  Mask is_case(int index) const { return case_ == index; }
  Mask has_happened(int event) const { return happened_[event] > 0; }
  Int tick_of(int event) const { return happened_[event]; }  // 0 if it has not happened

  Mask contains(const Region& region, Vector<Real> point) const {
    return region.contains(region.zone == kUnset ? point : point - centres_[region.zone]);
  }

  Mask in_any(const std::vector<Region>& regions, Vector<Real> point) const {
    Mask inside{false};
    for (const Region& region : regions) inside = inside || contains(region, point);
    return inside;
  }

  // Later patches are painted over earlier ones.
  template <size_t kCount>
  std::array<Real, kCount> shades_at(const std::array<Vector<Real>, kCount>& points) const {
    std::array<Real, kCount> shades;
    shades.fill(kGrayShade);
    for (size_t index = 0; index < shades_.size(); ++index) {
      const Region& region = mission_->patches[index].region;
      const Real shade = shades_[index];
      for (size_t k = 0; k < kCount; ++k)
        shades[k] = select(shade >= 0.0f && contains(region, points[k]), shade, shades[k]);
    }
    return shades;
  }

  // Calls `visit(position, colour)` for every LED of every wall light, dark ones too.
  template <class Visit>
  void for_wall_leds(Visit visit) const {
    for (size_t index = 0; index < colours_.size(); ++index) {
      const WallLight& light = mission_->wall_lights[index];
      const size_t per_block = light.leds.size() / light.blocks;
      for (size_t k = 0; k < light.leds.size(); ++k) {
        visit(light.leds[k], select(blocks_[index] == int32_t(k / per_block), colours_[index], Int(0)));
      }
    }
  }

 private:
  void set_draw(int lane, const WorldDraw& drawn) {
    set_lane(case_, lane, drawn.case_index);
    for (size_t k = 0; k < due_.size(); ++k) set_lane(due_[k], lane, drawn.event_ticks.at(k));
    for (size_t k = 0; k < blocks_.size(); ++k) set_lane(blocks_[k], lane, drawn.blocks.at(k));
    for (size_t k = 0; k < centres_.size(); ++k) {
      set_lane(centres_[k].x, lane, drawn.centres.at(k).x);
      set_lane(centres_[k].y, lane, drawn.centres.at(k).y);
    }
  }

  void repaint(Mask lanes, const Repainting& repainting) {
    for (const auto& [index, shade] : repainting.patches) shades_[index] = select(lanes, Real(shade), shades_[index]);
    for (const auto& [index, colour] : repainting.wall_lights) {
      colours_[index] = select(lanes, Int(colour), colours_[index]);
    }
  }

  const Mission* mission_;
  int32_t ticks_ = 0;
  Int case_{};
  std::vector<Int> due_, happened_;    // ticks, by event
  Positions<Real> centres_;            // by zone
  std::vector<Real> shades_;           // by patch
  std::vector<Int> blocks_, colours_;  // by wall light
};

}  // namespace swarmsmith
