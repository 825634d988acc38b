// The wheels keep their last speed for ever, so every way out of the program must stop them.
#pragma once

#include <unistd.h>

#include <csignal>

#include "controllers/pi_puck/base.hpp"

namespace swarmsmith::pi_puck {

struct Interrupted {
  int signal;
};

// It is sent several times, because an e-puck2 drops a damaged command without saying so.
inline bool stop_wheels(Base& base, Platform& platform) {
  constexpr double kSecondsToTry = 5;
  int stops = 0;
  for (const double end = platform.now() + kSecondsToTry; stops < 3 && platform.now() < end;) {
    stops += base.halt();
    platform.sleep_until(platform.now() + 0.005);
  }
  constexpr char kWarning[] = "THE WHEELS COULD NOT BE STOPPED: the robot does not answer. Switch it off.\n";
  if (stops == 0 && write(STDERR_FILENO, kWarning, sizeof kWarning - 1) < 0) return false;
  return stops > 0;
}

// While one exists, signals make `wait_until` throw, and a crash stops the wheels on its way out.
class WheelGuard {
 public:
  WheelGuard(Base& base, Platform& platform) : base_(base), platform_(platform) {
    current_ = this;
    static char stack[1 << 16];  // for when the crash is an overflow of the usual one
    const stack_t spare{stack, 0, sizeof stack};
    sigaltstack(&spare, nullptr);
    for (int signal = 1; signal <= SIGRTMAX; ++signal) handle(signal);
  }

  ~WheelGuard() {
    if (!is_stopped_) stop_wheels(base_, platform_);
    current_ = nullptr;
  }

  WheelGuard(const WheelGuard&) = delete;

  void stop() {
    is_stopped_ = true;
    if (!stop_wheels(base_, platform_)) throw std::runtime_error("lost contact with the wheels");
  }

  void check() const {
    if (signal_) throw Interrupted{signal_};
  }

  // In short naps, lest a signal that comes just before one go unnoticed for long.
  void wait_until(double time) const {
    for (check(); platform_.now() < time; check()) platform_.sleep_until(std::min(time, platform_.now() + 0.1));
  }

 private:
  static void handle(int signal) {
    for (int harmless : {SIGCHLD, SIGCONT, SIGURG, SIGWINCH}) {
      if (signal == harmless) return;
    }
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) < 0 || (signal == SIGHUP && action.sa_handler == SIG_IGN)) return;  // nohup
    action.sa_handler = [](int caught) { signal_ = caught; };
    action.sa_flags = 0;
    for (int fatal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS, SIGTRAP}) {
      if (signal != fatal) continue;
      action.sa_handler = crash;
      action.sa_flags = int(SA_RESETHAND | SA_ONSTACK);
      sigfillset(&action.sa_mask);
    }
    sigaction(signal, &action, nullptr);
  }

  static void crash(int signal) {
    if (current_) stop_wheels(current_->base_, current_->platform_);
    raise(signal);
  }

  static inline volatile std::sig_atomic_t signal_ = 0;
  static inline WheelGuard* volatile current_ = nullptr;

  Base& base_;
  Platform& platform_;
  bool is_stopped_ = false;
};

}  // namespace swarmsmith::pi_puck
