// The Khepera's three front infrared sensors, on its rim at 45, 0 and -45 degrees.
#pragma once

#include "controllers/random.hpp"
#include "cpp/simulator/body.hpp"
#include "cpp/simulator/walls.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class FrontRays {
 public:
  static constexpr int kRays = 3;  // left, ahead, right

  void reset(Vec facing) {
    facing_ = facing;
    reach_.fill(KheperaBody::kWallReach);
  }

  void meet_wall(const NearFace& face) {
    const auto rays = fan(into_frame(facing_, face.along));
    for (int k = 0; k < kRays; ++k) {
      const Real run = face.robot.y / -rays[k].y, crossing = face.robot.x + run * rays[k].x;
      shorten(k, face.robot.y > 0.0f && rays[k].y < 0.0f && crossing >= 0.0f && crossing <= face.length, run);
    }
  }

  void meet_robot(Vec offset) {
    const auto rays = fan(facing_);
    for (int k = 0; k < kRays; ++k) {
      const Vec centre = into_frame(offset, rays[k]);
      const Real half_chord_squared = KheperaBody::kRadius * KheperaBody::kRadius - centre.y * centre.y;
      shorten(k, half_chord_squared >= 0.0f && centre.x > 0.0f, centre.x - sqrt(max(half_chord_squared, 0.0f)));
    }
  }

  Real distance(int ray) const { return max(reach_[ray] - KheperaBody::kRadius, 0.0f); }

 private:
  static std::array<Vec, kRays> fan(Vec v) {
    return {Vec(v.x - v.y, v.x + v.y) * 0.70710678f, v, Vec(v.x + v.y, v.y - v.x) * 0.70710678f};
  }

  void shorten(int ray, Mask hit, Real run) { reach_[ray] = select(hit && run < reach_[ray], run, reach_[ray]); }

  Vec facing_;
  std::array<Real, kRays> reach_;  // from the robot's centre
};

// The error of a distance that is read back from the sensor's response: the response's noise over its slope.
class InfraredNoise {
 public:
  // `at_ten_centimetres` is the response's relative standard deviation there. The rest scale with it.
  // It is the most that any lane has, and `levels` are each lane's.
  InfraredNoise(float at_ten_centimetres, Real levels) : shares_(levels / std::max(at_ten_centimetres, 1e-30f)) {
    // Cyberbotics' figures for the Khepera IV: centimetres, the response, and its noise in per cent.
    constexpr float kTable[][3] = {{0, 1023, 0},   {1, 1010, 0.5f}, {2, 1000, 1},   {3, 990, 1.5f}, {4, 800, 2},
                                   {5, 500, 2.5f}, {6, 400, 3},     {7, 350, 3.5f}, {8, 280, 4},    {9, 250, 5.5f},
                                   {10, 220, 5},   {15, 180, 7.5f}, {20, 120, 10}};
    for (int centimetre = 0, row = 0; centimetre <= 20; ++centimetre) {
      row += row < 11 && kTable[row + 1][0] <= centimetre;
      const float *near = kTable[row], *far = kTable[row + 1];
      const float along = std::min(centimetre + 0.5f - near[0], far[0] - near[0]) / (far[0] - near[0]);
      const float noise = (near[1] + along * (far[1] - near[1])) * (near[2] + along * (far[2] - near[2])) / 100;
      deviations_[centimetre] = noise * (at_ten_centimetres / 0.05f) * 0.01f * (far[0] - near[0]) / (near[1] - far[1]);
    }
  }

  Real read(Real distance, Draws<Real>& draws) const {
    const Int centimetre = truncate(clamp(distance * 100.0f, 0, 20));
    return clamp(distance + look_up(deviations_, 21, centimetre) * shares_ * draws.normal(), 0, 0.2f);
  }

 private:
  const Real shares_;
  float deviations_[kSmallTable] = {};  // m, by centimetre
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
