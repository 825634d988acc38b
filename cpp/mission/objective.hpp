// The score of an episode, kept up to date from the robots' centres.
#pragma once

#include <algorithm>

#include "cpp/mission/tally.hpp"

namespace swarmsmith {

template <class Real>
class Objective {
 public:
  Objective(const Mission& mission, const WorldState<Real>& world, const Positions<Real>& start) : mission_(mission) {
    for (const Term& term : mission.terms) tallies_.emplace_back(term, world, start);
  }

  // Once per tick, before the world's `end_tick`.
  void observe(const Positions<Real>& positions) {
    for (auto& tally : tallies_) tally.observe(positions);
  }

  // Each lane's score if the episode ended now.
  LaneTotals<Real> scores() const {
    LaneTotals<Real> scores{};
    for (size_t index = 0; index < tallies_.size(); ++index) {
      const LaneTotals<Real> totals = tallies_[index].totals();
      for (size_t lane = 0; lane < scores.size(); ++lane) scores[lane] += value(mission_.terms[index], totals[lane]);
    }
    for (double& score : scores) score = std::max(score + mission_.score_offset, mission_.lowest_score);
    return scores;
  }

 private:
  static double value(const Term& term, double total) {
    double product = term.multiplier;
    for (int power = 0; power < term.exponent; ++power) product = product * total / term.divisor;
    return product;
  }

  const Mission& mission_;
  std::vector<Tally<Real>> tallies_;
};

}  // namespace swarmsmith
