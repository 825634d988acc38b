// What either simulator can record of an episode.
#pragma once

namespace swarmsmith {

// One robot after one tick. All floats, so that a trace is one numpy array.
struct Sample {
  float x, y;        // m
  float heading;     // rad
  float state;       // the state that the next tick runs
  float transition;  // which transition of the previous state led there in this tick, or -1
};

struct EpuckSample : Sample {
  float signals;  // its LED's colour, plus 8 times its message
};

}  // namespace swarmsmith
