// The 100 ms cycle. Ticks are due at fixed times from the start, so lateness never adds up.
#pragma once

#include "controllers/pi_puck/robot.hpp"
#include "controllers/pi_puck/run_log.hpp"
#include "controllers/pi_puck/safety.hpp"

namespace swarmsmith::pi_puck {

constexpr double kPeriod = 0.1;  // s

struct Schedule {
  double start;  // on the platform's clock
  int ticks;
};

// A tick overruns if its wheel speeds are not out before the next one is due, or it is skipped.
struct Timing {
  int ticks = 0, overruns = 0;
  double worst = 0;  // s from when a tick was due to its wheel speeds
};

inline void run_controller(const epuck::Program<float>& program, Chance<float> chance, Schedule schedule, Robot& robot,
                           Platform& platform, const WheelGuard& guard, RunLog& log, Timing& timing) {
  epuck::Controller<float> controller(program);
  for (int tick = 0; tick < schedule.ticks; ++tick) {
    const double due = schedule.start + tick * kPeriod, next = due + kPeriod;
    guard.wait_until(due);
    if (platform.now() >= next) {
      ++timing.overruns;
      continue;
    }
    const epuck::Readings<float>& readings = robot.sense();
    const int state = controller.state();
    ++chance.tick;
    const epuck::Wheels<float> wheels = controller.step(readings, chance);
    guard.check();
    robot.drive(wheels);

    const double lateness = platform.now() - due;
    timing = {timing.ticks + 1, timing.overruns + (lateness >= kPeriod), std::max(timing.worst, lateness)};
    log.add(tick + 1, state, controller.transition_taken(), wheels, lateness, readings);
    for (double turn = due + kRadioPeriod / 4; robot.uses_radio() && turn < next; turn += kRadioPeriod) {
      guard.wait_until(turn);
      if (platform.now() < turn + kRadioPeriod / 2) robot.take_radio_turn();
    }
  }
  guard.wait_until(schedule.start + schedule.ticks * kPeriod);
}

}  // namespace swarmsmith::pi_puck
