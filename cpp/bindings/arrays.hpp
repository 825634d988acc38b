// Recordings as plain floats, which Python views as numpy arrays.
#pragma once

#include "controllers/robots/epuck.hpp"
#include "cpp/exploration/trial.hpp"

namespace swarmsmith {

constexpr int kSampleFields = 6, kExplorationSampleFields = 7, kOutcomeFields = 7;
// Proximity (8), light (8), ground (3), neighbours, pull (2).
constexpr int kReadingFields = 22;

static_assert(sizeof(EpuckSample) == kSampleFields * sizeof(float));
static_assert(sizeof(ExplorationSample) == kExplorationSampleFields * sizeof(float));
static_assert(sizeof(Outcome) == kOutcomeFields * sizeof(double));
static_assert(sizeof(epuck::Readings<float>) == kReadingFields * sizeof(float));

}  // namespace swarmsmith
