// A mission with the tables that the built-in simulator derives from it once. Threads share it.
#pragma once

#include "cpp/mission/mission.hpp"

namespace swarmsmith {

constexpr float kRobotHeight = 0.076f;
constexpr float kRayStart = 0.036f, kRayLength = 0.05f;  // proximity
constexpr float kRadioHeight = 0.052f;
constexpr float kLightReach = 2.5f;  // times the intensity

// A sightline starts this far from a centre, to leave that robot out, and is never shorter than this.
constexpr float kSightlineMargin = 0.01f, kShortestSightline = 0.04f;
// How far a robot may move before the lists of who is near whom are made again.
constexpr float kListSlack = 0.1f;

// The faces within reach of each cell of a grid, as linked lists that all lanes walk in step.
struct WallGrid {
  static constexpr int kFaceBits = 12;

  Point origin;
  float cells_per_metre;
  int columns, rows;
  // One node per cell, then the tails. A node is a face's row in the tables below, or 0 for none,
  // with the index of the next node above it. Cell 0 is empty, so index 0 ends a list.
  std::vector<int32_t> nodes;
  size_t table_rows;
  std::vector<float> from_x, from_y, along_x, along_y, length;
};

struct World {
  // A wall face matters to a robot within `wall_reach` of its centre.
  World(Mission mission, float wall_reach);

  Mission mission;
  WallGrid walls;
  std::vector<Face> inner_faces;           // those that can lie between two robots
  std::vector<Face> radio_blockers;        // those of them that are high enough
  std::vector<std::vector<Face>> shading;  // by light: the faces that have it behind them
  float shadow_reach;                      // the farthest that a robot can be from one that shades it
  float units_per_metre;                   // of the 16-bit offsets between robots
  int sightline_bits;                      // the scale of a Sightline's coordinates
  Point nowhere;                           // out of every robot's reach, if there are no lists
  bool needs_lists;                        // whether it pays to track who is near whom
};

}  // namespace swarmsmith
