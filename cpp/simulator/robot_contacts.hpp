// Contacts between robots: one entry for each pair that may touch in any lane.
#pragma once

#include "cpp/simulator/buffers.hpp"
#include "cpp/simulator/contact.hpp"
#include "cpp/simulator/neighbourhood.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

template <class Body>
class RobotContacts {
 public:
  explicit RobotContacts(int robots) : paths_(robots) {}

  // Contacts that last start from the previous tick's impulses, which are added to `velocities`.
  void find(const Bodies& bodies, const std::vector<Drive<Body>>& drives, const std::vector<Pair>& pairs,
            std::vector<Vec>& velocities) {
    std::swap(now_, before_);
    select_pairs(bodies, drives, pairs);
    for (int c = 0; c < now_.count; ++c) measure(c, bodies);
    match_earlier();
    for (int c = 0; c < now_.count; ++c) limit(c, bodies, drives);
    for (int c = 0; c < now_.count; ++c) {
      const Entry& entry = now_.entries[c];
      apply(now_.pairs[c], out_of_frame(entry.impulse, entry.normal), velocities.data());
    }
  }

  void solve(std::vector<Vec>& mean_velocities) {
    Vec* velocities = mean_velocities.data();
    const Pair* pairs = now_.pairs.data();
    Entry* entries = now_.entries.data();
    for (int c = 0, count = now_.count; c < count; ++c) {
      const Pair pair = pairs[c];
      Vec parting = into_frame(velocities[pair.second] - velocities[pair.first], entries[c].normal);
      // Sliding along the tangent would open a gap, where robots in ARGoS go round each other.
      parting.x = parting.x + ((Body::kTick - Body::kSubstep) / (4 * Body::kRadius)) * parting.y * parting.y;
      apply(pair, entries[c].resolve(parting, 0.5f, kFriction), velocities);
    }
  }

 private:
  static constexpr float kFriction = 0.49f;
  static constexpr float kShove = 0.002f;  // how far a robot is expected to be pushed off its path
  static constexpr float kNoLimit = -1;

  struct Entry : Contact<Body> {
    Real gap;  // as measured, and then the least that it may become
  };
  struct List {
    int count = 0;
    std::vector<Pair> pairs;
    std::vector<Mask> lanes;
    std::vector<Entry> entries;  // with one more at `count`, which stands for no contact
  };
  // A disc that holds a robot throughout the tick.
  struct Path {
    Vec centre;
    Real radius;
  };

  static void apply(Pair pair, Vec impulse, Vec* velocities) {
    velocities[pair.first] -= impulse;
    velocities[pair.second] += impulse;
  }

  void select_pairs(const Bodies& bodies, const std::vector<Drive<Body>>& drives, const std::vector<Pair>& pairs) {
    Path* paths = paths_.data();
    for (int i = 0; i < bodies.size(); ++i) {
      const Vec half_step = drives[i].goal() * (Body::kTick / 2);
      paths[i] = {bodies.position[i] + half_step, length(half_step) + (Body::kRadius + kShove)};
    }
    make_room(pairs.size(), now_.pairs, now_.lanes);
    Pair* close = now_.pairs.data();
    Mask* lanes = now_.lanes.data();
    int count = 0;
    for (const Pair pair : pairs) {
      const Path &a = paths[pair.first], &b = paths[pair.second];
      const Real reach = a.radius + b.radius;
      const Mask meet = length_squared(b.centre - a.centre) < reach * reach;
      close[count] = pair;
      lanes[count] = meet;
      count += any(meet);
    }
    now_.count = count;
    make_room(count + 1, now_.entries, earlier_);
    now_.entries[count] = {{}, kNoLimit};
  }

  void measure(int c, const Bodies& bodies) {
    const auto [i, j] = now_.pairs[c];
    Entry& entry = now_.entries[c];
    const Vec apart = bodies.position[j] - bodies.position[i];
    const Real distance = max(length(apart), kTinyLength);
    entry.normal = apart * (1.0f / distance);
    entry.gap = distance - 2 * Body::kRadius;
    entry.rims = Body::kRadius * (bodies.turn_rate[i] + bodies.turn_rate[j]);
  }

  // Both lists are in the order of Pair::rank.
  void match_earlier() {
    for (int c = 0, e = 0; c < now_.count;) {
      const int rank = now_.pairs[c].rank(), other = e < before_.count ? before_.pairs[e].rank() : INT32_MAX;
      earlier_[c] = rank == other ? e : before_.count;
      c += rank <= other;
      e += other <= rank;
    }
  }

  void limit(int c, const Bodies& bodies, const std::vector<Drive<Body>>& drives) {
    const auto [i, j] = now_.pairs[c];
    Entry& entry = now_.entries[c];
    const Entry& earlier = before_.entries[earlier_[c]];
    const Mask lanes = now_.lanes[c] && entry.gap < Body::kContactReach - 2 * Body::kRadius;
    const Real least = least_gap<Body>(entry.gap, dot(bodies.velocity[i] - bodies.velocity[j], entry.normal),
                                       dot(drives[i].goal() - drives[j].goal(), entry.normal), earlier.gap);
    entry.allow(lanes, entry.gap - least);
    entry.gap = select(lanes, least, kNoLimit);
    entry.impulse = {select(lanes, earlier.impulse.x, 0.0f), select(lanes, earlier.impulse.y, 0.0f)};
  }

  std::vector<Path> paths_;
  List now_{0, {}, {}, {Entry{{}, kNoLimit}}}, before_;
  std::vector<int> earlier_;  // each contact's index in the previous tick's list
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
