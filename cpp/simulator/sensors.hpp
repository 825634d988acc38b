// One tick's readings for a group of robots. Every step is a short loop over the group, whose turns
// the processor can overlap; one robot from start to end would be a long wait on square roots.
#pragma once

#include "controllers/random.hpp"
#include "controllers/robots/epuck.hpp"
#include "cpp/simulator/bodies.hpp"
#include "cpp/simulator/lane_noise.hpp"
#include "cpp/simulator/light.hpp"
#include "cpp/simulator/proximity.hpp"
#include "cpp/simulator/sightings.hpp"
#include "cpp/simulator/sightline.hpp"
#include "cpp/simulator/signalling.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class Sensors {
 public:
  static constexpr int kGroup = 20;  // few enough robots that their readings stay in the cache

  Sensors(const World& world, const WorldState<Real>& state, const Bodies& bodies, const NearWalls& walls,
          const Neighbourhood& neighbourhood, const LaneNoise& noise, bool reads_floor)
      : world_(world),
        state_(state),
        bodies_(bodies),
        walls_(walls),
        neighbourhood_(neighbourhood),
        noise_(noise),
        reads_floor_(reads_floor) {}

  void pass_packets_to(Signalling& listener) { listener_ = &listener; }

  // Here and below, `i` counts from the group's first robot.
  // A sensor that none of a lane's `percepts` depends on may read any finite value there.
  void ask(int i, Int percepts) {
    needs_[i] = {(percepts & epuck::kProximity) != 0, (percepts & epuck::kLight) != 0, (percepts & epuck::kRadio) != 0};
  }
  const epuck::Readings<Real>& readings(int i) const { return readings_[i]; }

  [[gnu::noinline]] void read(int first, int count, Word keys, uint32_t tick) {
    first_ = first;
    count_ = count;
    chance_ = {keys, tick, 0};
    for (int i = 0; i < count; ++i) {
      const Mask looks = needs_[i].proximity || needs_[i].light || needs_[i].radio;
      neighbours_[i] = neighbourhood_.around(first + i, looks, rows_[i]);
    }
    read_radio();
    read_proximity();
    read_light();
    if (reads_floor_) read_ground();
  }

 private:
  struct Needs {
    Mask proximity, light, radio;
  };

  Vec position(int i) const { return bodies_.position[first_ + i]; }
  Vec facing(int i) const { return bodies_.facing[first_ + i]; }
  Draws<Real> draws(int i, Purpose purpose) const {
    return Chance<Real>{chance_.episode, chance_.tick, uint32_t(first_ + i)}(purpose);
  }

  template <size_t kCount, class Reading>
  static std::array<Real, kCount> noisy(Real amplitude, Draws<Real> draws, Reading reading) {
    std::array<Real, kCount> readings;
    for (size_t k = 0; k < kCount; ++k) readings[k] = clamp(reading(k) + draws.symmetric(amplitude), 0, 1);
    return readings;
  }

  void read_ground() {
    for (int i = 0; i < count_; ++i) {
      const Vec middle = position(i) + facing(i) * 0.03f, left = Vec(-facing(i).y, facing(i).x) * 0.009f;
      const auto shades = state_.shades_at<3>({middle + left, middle, middle - left});
      readings_[i].ground = noisy<3>(noise_.ground, draws(i, Purpose::ground), [&](int k) { return shades[k]; });
    }
  }

  void read_proximity() {
    const float units = world_.units_per_metre;
    const auto wanted = [&](int i) { return needs_[i].proximity; };
    sightings_.find(neighbours_, count_, wanted, [&](int i) {
      return [neighbours = neighbours_[i], units](int row) {
        return other_within(neighbours.offset(row), kProximityReach * units);
      };
    });
    for (int i = 0; i < count_; ++i) rays_[i].reset(facing(i));
    walls_.for_robots(first_, count_, [&](int i, const NearFace& face) {
      if (any(wanted(i - first_))) rays_[i - first_].meet_wall(face);
    });
    for (int entry = 0; entry < sightings_.size(); ++entry) {
      rays_[sightings_.robot(entry)].meet_robot(unpack(sightings_.offset(entry)) * (1 / units));
    }
    for (int i = 0; i < count_; ++i) {
      if (!any(wanted(i))) continue;
      readings_[i].proximity =
          noisy<8>(noise_.proximity, draws(i, Purpose::proximity), [&](int k) { return rays_[i].reading(k); });
    }
  }

  void read_light() {
    int seers[kGroup], count = 0;
    for (int i = 0; i < count_; ++i) {
      seers[count] = i;
      count += any(needs_[i].light);
    }
    const Range<int> group{seers, seers + count};
    static const epuck::Ring<Real> kDark{};
    for (size_t index = 0; index < world_.mission.lights.size(); ++index) {
      const Light light = world_.mission.lights[index];
      Mask shaded[kGroup];
      for (int i : group) lines_[i] = low_part(world_, light, neighbours_[i], position(i));
      for (int i : group) {
        shaded[i] = lines_[i].passes_a_robot(world_, neighbours_[i]) ||
                    lines_[i].ends_in_a_robot(world_, neighbours_[i]) ||
                    behind_a_wall(light, world_.shading[index], position(i));
      }
      for (int i : group) {
        const epuck::Ring<Real>& before = index == 0 ? kDark : readings_[i].light;
        add_light(light, shaded[i], position(i), bodies_.heading[first_ + i], before, readings_[i].light);
      }
    }
    for (int i : group) {
      readings_[i].light = noisy<8>(noise_.light, draws(i, Purpose::light), [&](int k) {
        return world_.mission.lights.empty() ? 0.0f : readings_[i].light[k];
      });
    }
  }

  // Most packets are lost, so loss is drawn before any line of sight is tested.
  void read_radio() {
    const float range = world_.mission.radio_range * world_.units_per_metre;
    const Word lost_up_to = noise_.lost_up_to;
    sightings_.find(
        neighbours_, count_, [&](int i) { return needs_[i].radio; },
        [&](int i) {
          return [neighbours = neighbours_[i], losses = draws(i, Purpose::radio), lost_up_to, range](int row) {
            return other_within(neighbours.offset(row), range) &&
                   as_unsigned(losses.integer_at(neighbours.draw_keys[row])) > lost_up_to;
          };
        });
    for (int i = 0; i < count_; ++i) {
      readings_[i].neighbours = 0.0f;
      readings_[i].pull = {};
    }
    for (int first = 0; first < sightings_.size(); first += kGroup) {
      receive(first, std::min(kGroup, sightings_.size() - first));
    }
  }

  void receive(int first_entry, int count) {
    Mask heard[kGroup];
    const auto robot = [&](int k) { return sightings_.robot(first_entry + k); };
    for (int k = 0; k < count; ++k) {
      const Vec to_sender = unpack(sightings_.offset(first_entry + k)) * (1 / world_.units_per_metre);
      distances_[k] = length(to_sender);
      bearings_[k] = to_sender * (1.0f / max(distances_[k], kTinyLength));
    }
    for (int k = 0; k < count; ++k) {
      lines_[k] = Sightline(world_, neighbours_[robot(k)], bearings_[k], distances_[k] - kSightlineMargin);
    }
    for (int k = 0; k < count; ++k) {
      heard[k] = distances_[k] > 0.0f && !lines_[k].passes_a_robot(world_, neighbours_[robot(k)]);
    }
    for (const Face& face : world_.radio_blockers) {
      for (int k = 0; k < count; ++k) {
        heard[k] = heard[k] && !enters(face, position(robot(k)), bearings_[k] * distances_[k]);
      }
    }
    const auto range = [&](int k) { return 100.0f * (distances_[k] - 2 * kRobotRadius); };
    const auto bearing = [&](int k) { return into_frame(bearings_[k], facing(robot(k))); };
    for (int k = 0; k < count; ++k) readings_[robot(k)].hear(heard[k], range(k), bearing(k));
    for (int k = 0; listener_ && k < count; ++k) {
      listener_->hear(first_, robot(k), sightings_.row(first_entry + k), heard[k], range(k), bearing(k));
    }
  }

  const World& world_;
  const WorldState<Real>& state_;
  const Bodies& bodies_;
  const NearWalls& walls_;
  const Neighbourhood& neighbourhood_;
  const LaneNoise noise_;
  const bool reads_floor_;
  Signalling* listener_ = nullptr;

  int first_ = 0, count_ = 0;
  Chance<Real> chance_{};
  Needs needs_[kGroup];
  NeighbourList neighbours_[kGroup];
  std::vector<Offset> rows_[kGroup];
  Sightings sightings_;
  ProximityRays rays_[kGroup];
  Sightline lines_[kGroup];
  Vec bearings_[kGroup];
  Real distances_[kGroup];
  epuck::Readings<Real> readings_[kGroup];
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
