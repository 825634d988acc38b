// Drives ARGoS, which is one simulator per process. No ARGoS type appears here: its factories are
// templates that must stay visible across libraries, and a pybind11 module hides its symbols.
#pragma once

#include <string>
#include <vector>

#include "controllers/robots/epuck.hpp"
#include "cpp/mission/trace.hpp"

namespace swarmsmith::experiment {

std::string argos_version();

// Once per process.
void load(const std::string& file);

// Once per process too, because ARGoS cannot forget a run: fork after `load`.
void start(const std::string& compiled, uint32_t seed);

// Runs one tick, or returns false if the episode is over.
bool step();

double score();
std::vector<EpuckSample> samples();
std::vector<epuck::Readings<float>> readings();

// Who can hear whom now, according to our medium or to the stock one.
std::vector<std::vector<int>> radio_links(bool stock);

}  // namespace swarmsmith::experiment
