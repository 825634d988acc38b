// A batch of episodes, one per lane. Nothing in a lane depends on the other lanes: work is skipped
// only where it would change no lane's result.
#include "controllers/epuck/controller.hpp"
#include "cpp/mission/objective.hpp"
#include "cpp/simulator/physics.hpp"
#include "cpp/simulator/sensors.hpp"
#include "cpp/simulator/simulator.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {
namespace {

using Controller = epuck::Controller<Real>;
using Program = epuck::Program<Real>;
using Readings = epuck::Readings<Real>;

class Batch {
 public:
  // Spare lanes repeat the first episode, which adds no work.
  Batch(const World& world, const Episode* episodes, int count)
      : world_(world),
        mission_(world.mission),
        episodes_{episodes, episodes + count},
        program_(load_program()),
        sense_everything_(episodes[0].readings),
        bodies_(mission_.robots),
        physics_(mission_.robots),
        walls_(world.walls, mission_.robots),
        neighbourhood_(world, sensing_reach()),
        sensors_(world, bodies_, walls_, neighbourhood_, uses(epuck::kFloor)),
        controllers_(mission_.robots, Controller(program_)),
        objective_(mission_) {
    for (int lane = 0; lane < kLanes; ++lane) place(lane);
  }

  void run(const std::atomic<bool>& stop) {
    survey();
    record(0);
    for (int tick = 1; tick <= mission_.ticks; ++tick) {
      if (stop.load(std::memory_order_relaxed)) return;
      physics_.move(bodies_, neighbourhood_.pairs(), walls_);
      survey();
      for (int first = 0; first < bodies_.size(); first += Sensors::kGroup) {
        const int count = std::min(Sensors::kGroup, bodies_.size() - first);
        sense(first, count, tick);
        control(first, count, tick);
      }
      objective_.observe(bodies_.position);
      record(tick);
    }
    for (const Episode& episode : episodes_) *episode.score = objective_.score(lane_of(episode));
  }

 private:
  const Episode& episode_in(int lane) const {
    return episodes_.first[episodes_.first + lane < episodes_.last ? lane : 0];
  }
  int lane_of(const Episode& episode) const { return int(&episode - episodes_.first); }

  Program load_program() const {
    Program program;
    for (int lane = 0; lane < kLanes; ++lane) program.load(lane, *episode_in(lane).machine);
    return program;
  }

  bool uses(int32_t percepts) const { return sense_everything_ || (program_.any_uses & percepts); }

  float sensing_reach() const {
    const bool radio = uses(epuck::kNeighbourVector | epuck::kNeighbourCount);
    return std::max(radio ? kRadioRange : kProximityReach, uses(epuck::kLight) ? world_.shadow_reach : 0);
  }

  void place(int lane) {
    const uint32_t seed = episode_in(lane).seed;
    set_lane(keys_, lane, scramble(seed));
    bodies_.place(lane, place_robots(mission_, seed));
  }

  void survey() {
    walls_.survey(bodies_.position);
    neighbourhood_.survey(bodies_.position);
  }

  void sense(int first, int count, uint32_t tick) {
    const Mask all{true};
    for (int i = 0; i < count; ++i) {
      sensors_.ask(i, sense_everything_ ? Controller::Needs{all, all, all} : controllers_[first + i].needs());
    }
    sensors_.read(first, count, keys_, tick);
    for (int i = 0; sense_everything_ && i < count; ++i) record_readings(first + i, sensors_.readings(i));
  }

  void control(int first, int count, uint32_t tick) {
    for (int i = first; i < first + count; ++i) {
      const Chance<Real> chance{keys_, tick, uint32_t(i)};
      const auto [left, right] = controllers_[i].step(sensors_.readings(i - first), chance);
      Draws<Real> draws = chance(Purpose::wheels);
      const auto slipping = [&](Real speed) { return speed * (1.0f + mission_.noise.wheels * draws.normal()); };
      bodies_.wheels[i] = {slipping(left), slipping(right)};
    }
  }

  void record(int tick) const {
    for (const Episode& episode : episodes_) {
      if (!episode.trace) return;
      const auto of = [lane = lane_of(episode)](auto wide) { return float(get_lane(wide, lane)); };
      Sample* frame = episode.trace + size_t(tick) * bodies_.size();
      for (int i = 0; i < bodies_.size(); ++i) {
        frame[i] = {of(bodies_.position[i].x), of(bodies_.position[i].y), of(bodies_.heading[i]) * kRadiansPerTurn,
                    of(controllers_[i].state()), of(controllers_[i].transition_taken())};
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
  const Program program_;
  const bool sense_everything_;
  Word keys_{};
  Bodies bodies_;
  Physics<EpuckBody> physics_;
  NearWalls walls_;
  Neighbourhood neighbourhood_;
  Sensors sensors_;
  std::vector<Controller> controllers_;
  Objective<Real> objective_;
};

void run(const World& world, const Episode* episodes, int count, const std::atomic<bool>& stop) {
  Batch(world, episodes, count).run(stop);
}

}  // namespace

Explore explore_in_space, explore_microscopically;

extern const Kernel kKernel = {SWARMSMITH_TARGET_NAME, kLanes, run, explore_in_space, explore_microscopically};

}  // namespace swarmsmith::SWARMSMITH_TARGET
