// The eight proximity rays. Ray k points 11.25 + 45 k degrees from the heading, which is not the
// angle that its reading is labelled with. Rays k and k + 4 lie on one line.
#pragma once

#include "controllers/robots/epuck.hpp"
#include "cpp/simulator/walls.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

constexpr float kProximityReach = kRayStart + kRayLength + kRobotRadius;

class ProximityRays {
 public:
  void reset(Vec facing) {
    first_ray_ = out_of_frame(Point(0.98078528f, 0.19509032f), facing);
    reach_.fill(kRayStart + kRayLength);
  }

  // A robot at the very centre contains every ray's start, so that stands for none.
  void meet_robot(Vec offset) {
    const Vec centre = into_frame(offset, first_ray_);
    meet_robot<0>(centre);
    meet_robot<1>(eighth_turn_on(centre));
  }

  void meet_wall(const NearFace& face) {
    const Vec ray = into_frame(first_ray_, face.along);
    const Vec next = Vec(ray.x - ray.y, ray.x + ray.y) * kHalfRoot;
    meet_wall<0>(face, ray);
    meet_wall<1>(face, next);
    meet_wall<2>(face, {-ray.y, ray.x});
    meet_wall<3>(face, {-next.y, next.x});
  }

  // The response falls below zero just before a ray's end, so a miss needs no case of its own.
  Real reading(int ray) const {
    const Real d = reach_[ray] - kRayStart;
    return clamp((298.701f * d - 36.8961f) * d + 1.08212f, 0, 1);
  }

 private:
  static constexpr float kHalfRoot = 0.70710678f;

  static Vec eighth_turn_on(Vec v) { return Vec(v.x + v.y, v.y - v.x) * kHalfRoot; }

  void shorten(int ray, Mask hit, Real distance) { reach_[ray] = select(hit, min(reach_[ray], distance), reach_[ray]); }

  // Of four rays at right angles, a robot can cross only the one that points most nearly at it.
  // It goes unseen if it contains the ray's start.
  template <int kRay>
  void meet_robot(Vec centre) {
    const Real along = max(abs(centre.x), abs(centre.y)), across = min(abs(centre.x), abs(centre.y));
    const Real half_chord_squared = kRobotRadius * kRobotRadius - across * across;
    const Real entry = along - sqrt(max(half_chord_squared, 0.0f));
    const Mask hit = half_chord_squared >= 0.0f && entry >= kRayStart;
    shorten(kRay, hit && centre.x == along, entry);
    shorten(kRay + 2, hit && centre.y == along, entry);
    shorten(kRay + 4, hit && centre.x == -along, entry);
    shorten(kRay + 6, hit && centre.y == -along, entry);
  }

  template <int kRay>
  void meet_wall(const NearFace& face, Vec ray) {
    const Real backwards = face.robot.y / ray.y;  // infinite for a parallel ray, which then hits nothing
    const Real crossing = face.robot.x - backwards * ray.x;
    const Mask hit = face.robot.y > 0.0f && crossing >= 0.0f && crossing <= face.length;
    shorten(kRay, hit && backwards <= -kRayStart, -backwards);
    shorten(kRay + 4, hit && backwards >= kRayStart, backwards);
  }

  Vec first_ray_;
  epuck::Ring<Real> reach_;  // from the robot's centre to the first hit
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
