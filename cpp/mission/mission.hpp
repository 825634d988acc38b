// A mission as both simulators see it. Lengths are in metres.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cpp/mission/term.hpp"

namespace swarmsmith {

constexpr float kRobotRadius = 0.035f;  // the e-puck's

struct Light {
  Point position;
  float height, intensity;
};

struct Noise {
  float wheels, proximity, light, ground, packet_loss;
};

struct Pose {
  Point position;
  float heading;  // in turns, anticlockwise from the x axis
};

struct Patch {
  Region region;
  float shade;  // 0 is black and 1 is white. Below 0, it is not painted
};

// LEDs of one colour. They are in one or more blocks of equal size, of which each run lights one.
struct WallLight {
  std::vector<Point> leds;
  int blocks;
  int colour;  // 0 is dark
};

// New colours, each after the index of its patch or wall light.
struct Repainting {
  std::vector<std::pair<int, float>> patches;
  std::vector<std::pair<int, int>> wall_lights;
};

// It happens once: after a tick that is drawn from a range, or after the first with a robot in one of its regions.
struct WorldEvent {
  int first_tick, last_tick;
  std::vector<Region> regions;
  Repainting repainting;
};

struct Start {
  // Uniform in radius and in angle, plus a uniform offset on each axis.
  struct Ring {
    Point centre;
    float least_radius, most_radius, first_turn, last_turn, jitter;
  };

  Region region;
  std::optional<Ring> ring;  // without one, places are uniform in the region
};

// Each run has one. A mission that names none has a single one.
struct Case {
  double share;  // of all runs
  Start start;
  Repainting repainting;
};

struct Mission {
  int ticks = 0, robots = 0;
  float robot_radius = kRobotRadius, radio_range = 0;
  bool has_round_camera = false;
  Noise least_noise{}, most_noise{};  // each run's levels lie between them
  Region arena;
  std::vector<Region> obstacles, zones;
  std::vector<Face> faces;
  std::vector<Patch> patches;
  std::vector<Light> lights;
  std::vector<WallLight> wall_lights;
  std::vector<WorldEvent> events;
  std::vector<Case> cases;
  std::vector<Term> terms;
  double score_offset = 0, lowest_score = -INFINITY;
  std::vector<Pose> poses;  // if given, where the robots start on every seed

  // For exploration.
  std::vector<Face> points_of_interest;
  std::map<std::string, double> constants;

  double constant(const std::string& name) const;  // throws std::invalid_argument if it is not there
};

// What is left to chance in one run's world.
struct WorldDraw {
  int case_index;
  std::vector<int> event_ticks;  // 0 for an event that waits for a robot
  std::vector<Point> centres;    // by zone
  std::vector<int> blocks;       // by wall light
};

// Reads what `swarmsmith.simulators.scene` writes. Throws std::invalid_argument.
Mission read_mission(const std::string& scene);

// These depend on the seed alone, and so are the same in both simulators.
Noise draw_noise(const Mission& mission, uint32_t seed);
WorldDraw draw_world(const Mission& mission, uint32_t seed);

// The robots' starting poses. Throws std::invalid_argument if the robots do not fit.
std::vector<Pose> place_robots(const Mission& mission, uint32_t seed);

// The same, or none if so many attempts fail.
std::vector<Pose> try_to_place_robots(const Mission& mission, uint32_t seed, int attempts);

}  // namespace swarmsmith
