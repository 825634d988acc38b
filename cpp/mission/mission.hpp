// A mission as both simulators see it. Lengths are in metres.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cpp/mission/regions.hpp"

namespace swarmsmith {

constexpr float kRobotRadius = 0.035f;  // the e-puck's

// One straight side of a wall. Robots are on its left.
struct Face {
  Point from, along;  // `along` has length 1
  float length, height;

  // How far along the face, and how far in front of it, a point lies.
  template <class Real>
  Vector<Real> locate(Vector<Real> point) const {
    return into_frame(point - from, Vector<Real>(along));
  }

  float distance_to(Point point) const {
    const Point local = locate(point);
    return swarmsmith::sqrt(length_squared(local - Point(clamp(local.x, 0, length), 0)));
  }
};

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

// One summand of the score.
struct Term {
  enum class Kind { presence, fullest, foraging, coverage };

  Kind kind;
  double multiplier, divisor;
  bool every_tick;              // presence and fullest: summed over ticks, or taken at the end
  std::vector<Region> regions;  // foraging: the sources
  std::vector<Region> nests;

  // Coverage: a grid, with 1 for each cell that counts, row by row.
  Point origin;
  float cell_size;
  int columns, rows;
  std::vector<uint8_t> cells;
};

struct Mission {
  int ticks = 0, robots = 0;
  float robot_radius = kRobotRadius;
  Noise least_noise{}, most_noise{};  // each run's levels lie between them
  Region arena, start;
  std::vector<Region> obstacles;
  std::vector<Face> faces;
  std::vector<Patch> patches;
  std::vector<Light> lights;
  std::vector<Term> terms;
  std::vector<Pose> poses;  // if given, where the robots start on every seed

  // For exploration.
  std::vector<Face> points_of_interest;
  std::map<std::string, double> constants;

  double constant(const std::string& name) const;  // throws std::invalid_argument if it is not there
};

// Reads what `swarmsmith.simulators.scene` writes. Throws std::invalid_argument.
Mission read_mission(const std::string& scene);

// A run's noise levels, which are the same in both simulators.
Noise draw_noise(const Mission& mission, uint32_t seed);

// The robots' starting poses, which are the same in both simulators. Throws std::invalid_argument if
// the robots do not fit.
std::vector<Pose> place_robots(const Mission& mission, uint32_t seed);

// The same, or none if so many attempts fail.
std::vector<Pose> try_to_place_robots(const Mission& mission, uint32_t seed, int attempts);

}  // namespace swarmsmith
