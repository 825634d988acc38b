// The names and numbers of the e-puck's percepts and outputs, as in swarmsmith/robots/epuck.py.
#pragma once

#include "controllers/modules/library.hpp"

namespace swarmsmith::epuck {

constexpr int kRingSensors = 8;
constexpr int kColours = 6;  // numbered from 1, for 0 is dark
constexpr int kMessageBits = 8;

// A vector's y follows its x.
enum Percept {
  kObstacleX = 0,
  kLightX = kObstacleX + 2,
  kNeighboursX = kLightX + 2,
  kCount = kNeighboursX + 2,
  kOnBlack,
  kOnGray,
  kOnWhite,
  kFirstProximity,
  kLightSumX = kFirstProximity + kRingSensors,
  kFirstBrightness = kLightSumX + 2,
  kNeighboursApartX = kFirstBrightness + kRingSensors,
  kOwnLed = kNeighboursApartX + 2,
  kHighestMessage,
  kFirstColour,                                // for each: the count, x and y
  kFirstMessage = kFirstColour + 3 * kColours  // the same, for each bit
};

enum Output { kLed, kMessage };

// Sets of percepts that are worked out together, as bits.
constexpr int32_t kObstacle = 1, kRing = 2, kLightDirection = 4, kBrightness = 8, kFloor = 16, kNeighbours = 32;
constexpr int32_t kHeard = 64, kApart = 128, kHighest = 256, kLedShown = 512, kCamera = 1024;
constexpr int32_t kFirstBit = 2048, kAnyBit = 0xff * kFirstBit;

// Those of each sensor, and those that depend on earlier ticks.
constexpr int32_t kProximity = kObstacle | kRing, kLight = kLightDirection | kBrightness;
constexpr int32_t kMessages = kHighest | kAnyBit, kInbox = kApart | kMessages, kRadio = kNeighbours | kHeard | kInbox;
constexpr int32_t kRemembered = kNeighbours | kApart | kAnyBit | kFloor;
constexpr int32_t kSignals = kInbox | kCamera | kLedShown;  // which epuck_signals.hpp works out

// In the order of `Percept`.
inline RobotInterface interface() {
  RobotInterface robot{"e-puck", {}, {"led", "message"}, {}};
  const auto number = [&](const std::string& name, int32_t set) {
    robot.percepts.push_back(name);
    robot.sets.push_back(set);
  };
  const auto vector = [&](const std::string& name, int32_t set) { number(name + ".x", set), number(name + ".y", set); };
  const auto at = [](const std::string& name, int index) { return name + "[" + std::to_string(index) + "]"; };
  vector("obstacle", kObstacle);
  vector("light", kLightDirection);
  vector("neighbours", kNeighbours);
  number("neighbour_count", kHeard);
  for (const char* name : {"on_black", "on_gray", "on_white"}) number(name, kFloor);
  for (int k = 0; k < kRingSensors; ++k) number(at("proximity", k), kRing);
  vector("light_sum", kBrightness);
  for (int k = 0; k < kRingSensors; ++k) number(at("brightness", k), kBrightness);
  vector("neighbours_apart", kApart);
  number("led", kLedShown);
  number("highest_message", kHighest);
  for (int k = 1; k <= kColours; ++k) number(at("blob_count", k), kCamera), vector(at("blobs", k), kCamera);
  for (int k = 0; k < kMessageBits; ++k) {
    number(at("message_count", k), kFirstBit << k), vector(at("messengers", k), kFirstBit << k);
  }
  return robot;
}

}  // namespace swarmsmith::epuck
