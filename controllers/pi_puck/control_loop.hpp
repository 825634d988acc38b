// The 100 ms cycle. Ticks are due at fixed times from the start, so lateness never adds up.
#pragma once

#include "controllers/pi_puck/robot.hpp"
#include "controllers/pi_puck/run_log.hpp"
#include "controllers/pi_puck/safety.hpp"
#include "controllers/robots/epuck_controller.hpp"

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

// From a tick's wheel speeds to the next tick, the robot listens at fixed times and sends at random ones.
inline void use_radio(double due, SendingTimes& sending, Robot& robot, Platform& platform, const WheelGuard& guard) {
  const auto send_before = [&](double limit) {
    const double time = sending.next(platform.now());
    if (time >= limit) return;
    guard.wait_until(time);
    robot.send();
    sending.note_sent(platform.now());
  };
  for (double turn = due + kListeningPeriod / 4; turn < due + kPeriod; turn += kListeningPeriod) {
    send_before(turn);
    guard.wait_until(turn);
    if (platform.now() < turn + kListeningPeriod / 2) robot.listen();
  }
  send_before(due + kPeriod);
}

inline void run_controller(epuck::Controller& controller, Chance<float> chance, Schedule schedule, Robot& robot,
                           Platform& platform, const WheelGuard& guard, RunLog& log, Timing& timing) {
  SendingTimes sending(scramble(chance.episode ^ chance.robot));  // robots that share a seed still differ
  for (int tick = 0; tick < schedule.ticks; ++tick) {
    const double due = schedule.start + tick * kPeriod, next = due + kPeriod;
    guard.wait_until(due);
    if (platform.now() >= next) {
      ++timing.overruns;
      robot.forget_packets();
      continue;
    }
    const epuck::Senses& senses = robot.sense();
    const int state = controller.label();
    ++chance.tick;
    const Wheels<float> wheels = controller.step(senses, chance);
    guard.check();
    robot.drive(wheels);
    robot.set_message(controller.signals().message);

    const double lateness = platform.now() - due;
    timing = {timing.ticks + 1, timing.overruns + (lateness >= kPeriod), std::max(timing.worst, lateness)};
    log.add(tick + 1, state, controller.transition_taken(), wheels, lateness, senses.readings);
    if (robot.uses_radio()) use_radio(due, sending, robot, platform, guard);
  }
  guard.wait_until(schedule.start + schedule.ticks * kPeriod);
}

}  // namespace swarmsmith::pi_puck
