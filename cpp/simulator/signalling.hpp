// The colours and messages of a batch's robots. What one shows or sends in a tick, the others perceive in the next.
// A batch whose controllers use neither has none of this.
#pragma once

#include "cpp/simulator/camera.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

class Signalling {
 public:
  // `wanted` are the sets of percepts that the controllers read, and `group` is the most robots in one.
  Signalling(const World& world, const Bodies& bodies, const Neighbourhood& neighbourhood, int32_t wanted, int group)
      : neighbourhood_(neighbourhood),
        wanted_(wanted & epuck::kSignals),
        camera_(world, bodies, neighbourhood),
        latest_(bodies.size()),
        leds_(bodies.size()),
        messages_(bodies.size()),
        inboxes_(group),
        perceptions_(bodies.size()) {}

  void begin_tick(const WorldState<Real>& state) {
    for (size_t i = 0; i < latest_.size(); ++i) leds_[i] = latest_[i].led, messages_[i] = latest_[i].message;
    if (wanted_ & epuck::kCamera) camera_.survey(leds_, state);
  }

  bool listens() const { return wanted_ & epuck::kInbox; }

  // A packet from the robot in `row` of the receiver's list. Here and below, `i` counts from the group's `first` robot.
  void hear(int first, int i, Int row, Mask heard, Real range, Vec bearing) {
    const bool has_text = wanted_ & epuck::kMessages;
    const Int message = has_text ? pick_row(messages_.data(), neighbourhood_.robot_in(first + i, row)) : Int(0);
    inboxes_[i].hear(heard, range, bearing, message, wanted_);
  }

  // Hands the percepts to `set`, and empties the inbox. `needs` is as for Sensors::ask.
  template <class Set>
  void perceive(int first, int i, Int needs, Set set) {
    if (wanted_ & epuck::kCamera) picture_ = camera_.look(first + i, (needs & epuck::kCamera) != 0);
    perceptions_[first + i].update(inboxes_[i], picture_, leds_[first + i], wanted_, set);
    if (listens()) inboxes_[i] = {};
  }

  epuck::Signals<Real>& of(int robot) { return latest_[robot]; }
  const epuck::Signals<Real>& of(int robot) const { return latest_[robot]; }

 private:
  const Neighbourhood& neighbourhood_;
  const int32_t wanted_;
  OmnidirectionalCamera camera_;
  epuck::Picture<Real> picture_;
  std::vector<epuck::Signals<Real>> latest_;
  std::vector<Int> leds_, messages_;  // as they were when the tick began
  std::vector<epuck::Inbox<Real>> inboxes_;
  std::vector<epuck::SignalPerception<Real>> perceptions_;
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
