// A batch of e-puck episodes, one per lane. Nothing in a lane depends on the other lanes: work is skipped only where it
// would change no lane's result.
#pragma once

#include "controllers/modules/interpreter.hpp"
#include "cpp/mission/objective.hpp"
#include "cpp/simulator/episode.hpp"
#include "cpp/simulator/lane_runs.hpp"
#include "cpp/simulator/physics.hpp"
#include "cpp/simulator/sensors.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

template <class Policy>
class EpuckBatch {
  using Episode = swarmsmith::Episode<typename Policy::Controller>;
  using Readings = epuck::Readings<Real>;

 public:
  EpuckBatch(const World& world, const Library& library, Range<Episode> episodes)
      : world_(world),
        mission_(world.mission),
        episodes_(episodes),
        sense_everything_(episodes.first->readings),
        keys_(episode_keys(episodes)),
        noise_(mission_, episodes),
        policy_(library, controllers_by_lane(episodes), mission_.robots, Sensors::kGroup, epuck::kRemembered),
        state_(mission_, worlds_by_lane(mission_, episodes)),
        bodies_(placed()),
        physics_(mission_.robots),
        walls_(world.walls, mission_.robots),
        neighbourhood_(world, sensing_reach()),
        sensors_(world, state_, bodies_, walls_, neighbourhood_, noise_, uses(epuck::kFloor)),
        perceptions_(mission_.robots),
        objective_(mission_, state_, bodies_.position) {
    if (policy_.writes() || policy_.reads() & epuck::kSignals) {
      signalling_.emplace(world, bodies_, neighbourhood_, policy_.reads(), Sensors::kGroup);
      if (signalling_->listens()) sensors_.pass_packets_to(*signalling_);
    }
    survey();
    record(0);
  }

  // Ticks count from 1.
  void step(int tick) {
    physics_.move(bodies_, neighbourhood_.pairs(), walls_);
    survey();
    if (signalling_) signalling_->begin_tick(state_);
    for (int first = 0; first < bodies_.size(); first += Sensors::kGroup) {
      const int count = std::min(Sensors::kGroup, bodies_.size() - first);
      const Group<Real> group{first, count, {keys_, uint32_t(tick), uint32_t(first)}};
      sense(group);
      control(group);
    }
    objective_.observe(bodies_.position);
    state_.end_tick(bodies_.position);
    record(tick);
  }

  void finish() const {
    const auto scores = objective_.scores();
    for (const Episode& episode : episodes_) *episode.score = scores[lane_of(episode)];
  }

 private:
  int lane_of(const Episode& episode) const { return int(&episode - episodes_.first); }
  bool uses(int32_t percepts) const { return sense_everything_ || (policy_.reads() & percepts); }

  Bodies placed() const {
    Bodies bodies(mission_.robots);
    for (int lane = 0; lane < kLanes; ++lane) bodies.place(lane, place_robots(mission_, in_lane(episodes_, lane).seed));
    return bodies;
  }

  float sensing_reach() const {
    const auto reach = [&](int32_t percepts, float metres) { return uses(percepts) ? metres : 0; };
    return std::max({kProximityReach, reach(epuck::kRadio, mission_.radio_range),
                     reach(epuck::kLight, world_.shadow_reach), reach(epuck::kCamera, kCameraReach + kLedBehind)});
  }

  void survey() {
    walls_.survey(bodies_.position);
    neighbourhood_.survey(bodies_.position);
  }

  void sense(const Group<Real>& group) {
    const int first = group.first;
    for (int i = 0; i < group.count; ++i) sensors_.ask(i, sense_everything_ ? Int(-1) : policy_.needs(first + i));
    sensors_.read(first, group.count, keys_, group.first_chance.tick);
    for (int i = 0; i < group.count; ++i) {
      const auto set = [&](int percept, Real value) { policy_.percept(percept, i) = value; };
      perceptions_[first + i].update(sensors_.readings(i), policy_.reads(), set);
      if (sense_everything_) record_readings(first + i, sensors_.readings(i));
    }
    if (signalling_) sense_signals(group);
  }

  [[gnu::noinline]] void sense_signals(const Group<Real>& group) {
    for (int i = 0; i < group.count; ++i) {
      const auto set = [&](int percept, Real value) { policy_.percept(percept, i) = value; };
      signalling_->perceive(group.first, i, policy_.needs(group.first + i), set);
    }
  }

  void control(const Group<Real>& group) {
    policy_.act(group);
    for (int i = 0; i < group.count; ++i) {
      bodies_.drive(group.first + i, policy_.wheels(i, epuck::kTopSpeed), noise_.wheels, group.chance(i));
    }
    for (int i = 0; signalling_ && i < group.count; ++i) {
      signalling_->of(group.first + i) = epuck::Signals<Real>::of(policy_, i);
    }
    policy_.decide(group, [](int) { return Mask(true); });
  }

  void record(int tick) const {
    for (const Episode& episode : episodes_) {
      if (!episode.trace) return;
      const auto of = [lane = lane_of(episode)](auto wide) { return float(get_lane(wide, lane)); };
      EpuckSample* frame = episode.trace + size_t(tick) * bodies_.size();
      for (int i = 0; i < bodies_.size(); ++i) {
        frame[i] = {{of(bodies_.position[i].x), of(bodies_.position[i].y), of(bodies_.heading[i]) * kRadiansPerTurn,
                     of(policy_.label(i)), of(policy_.transition_taken(i))},
                    signalling_ ? of(signalling_->of(i).as_sample()) : 0};
      }
    }
  }

  // Readings are nothing but numbers, in the same order for any lane type.
  void record_readings(int robot, const Readings& readings) const {
    std::array<Real, sizeof(Readings) / sizeof(Real)> wide;
    std::array<float, wide.size()> narrow;
    std::memcpy(static_cast<void*>(&wide), &readings, sizeof wide);
    for (const Episode& episode : episodes_) {
      for (size_t k = 0; k < wide.size(); ++k) narrow[k] = get_lane(wide[k], lane_of(episode));
      std::memcpy(static_cast<void*>(episode.readings + robot), &narrow, sizeof narrow);
    }
  }

  const World& world_;
  const Mission& mission_;
  const Range<Episode> episodes_;
  const bool sense_everything_;
  const Word keys_;
  const LaneNoise noise_;
  Policy policy_;
  WorldState<Real> state_;
  Bodies bodies_;
  Physics<EpuckBody> physics_;
  NearWalls walls_;
  Neighbourhood neighbourhood_;
  Sensors sensors_;
  std::vector<epuck::Perception<Real>> perceptions_;
  std::optional<Signalling> signalling_;
  Objective<Real> objective_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
