// The Khepera's control laws. A robot that stops, reports or is broken stands still.
#pragma once

#include "controllers/khepera/automaton.hpp"
#include "controllers/wheels.hpp"

namespace swarmsmith::khepera {

template <class Real>
struct Readings {
  Real left{}, ahead{}, right{};  // m, from the three front sensors
  MaskOf<Real> distress{false};
  Real bearing{}, bearing_cosine{};  // of the nearest broken robot; radians, anticlockwise

  Real clearance() const { return min(ahead, min(left, right)); }
};

struct Chassis {
  float top_speed, wheel_base, tick;
};

template <class Real>
class Pilot {
  using Mask = MaskOf<Real>;

 public:
  Wheels<Real> steer(const Automaton<Real>& automaton, const Readings<Real>& readings, const Chassis& chassis,
                     Draws<Real> draws) {
    const Real first = automaton.first_parameter(), second = automaton.second_parameter();
    const Mask is_new = automaton.age() == 0.0f, spins = automaton.runs(Behaviour::spin);
    const Mask redraws = is_new || until_draw_ < chassis.tick / 2;
    draw_ = select(redraws, draws.symmetric(1), draw_);
    until_draw_ = select(redraws, select(spins, second, Real(1.0f)), until_draw_) - chassis.tick;

    // Half the difference between the wheels, positive to the left.
    Real forward = 0.0f, turn = 0.0f;
    const auto when = [&](Mask lanes, Real its_forward, Real its_turn) {
      forward = select(lanes, its_forward, forward);
      turn = select(lanes, its_turn, turn);
    };
    const float top = chassis.top_speed, half_base = chassis.wheel_base / 2;
    const Mask avoids = automaton.runs(Behaviour::avoid);
    const Real urgency = max(1.0f - readings.clearance() / select(avoids, second, Real(1.0f)), Real(0.0f));
    const Real away = select(readings.left < readings.right, Real(-1.0f), Real(1.0f));
    side_ = select(urgency > 0.0f, select(is_new || side_ == 0.0f, away, side_), Real(0.0f));
    const Real swerve = top * min(first * urgency, Real(1.0f));
    when(avoids, top - swerve, side_ * swerve);
    when(automaton.runs(Behaviour::rescue) && readings.distress, first * max(readings.bearing_cosine, Real(0.0f)),
         second * readings.bearing * half_base);
    when(automaton.runs(Behaviour::straight), first, 0.0f);
    when(automaton.runs(Behaviour::wander), first, draw_ * (kFastestWander * half_base));
    when(spins, 0.0f, first * select(draw_ < 0.0f, Real(-top), Real(top)));

    // At the speed limit the robot slows down rather than turn less.
    turn = clamp(turn, -top, top);
    forward = min(forward, top - abs(turn));
    return {forward - turn, forward + turn};
  }

 private:
  static constexpr float kFastestWander = 2;  // rad/s

  Real side_{};  // to which it has been turning since it last saw nothing
  Real draw_{}, until_draw_{};
};

}  // namespace swarmsmith::khepera
