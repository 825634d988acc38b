// A range-and-bearing medium that finds the stock medium's links for e-pucks at a fraction of the cost.
// It also lists senders in the order of the robots, where beta48 lists them by heap address, which
// would make a score depend on the process.
#pragma once

#include <argos3/plugins/robots/e-puck/simulator/epuck_entity.h>
#include <argos3/plugins/simulator/media/rab_medium.h>

namespace swarmsmith {

class RadioMedium : public argos::CRABMedium {
 public:
  void Init(argos::TConfigurationNode& tree) override;
  void PostSpaceInit() override;
  void Update() override;

  // For each robot, the robots that it can hear: after Update, or after the stock medium's.
  std::vector<std::vector<int>> links() const;

 private:
  struct Neighbour {
    size_t robot;
    argos::Real x, y, distance_squared;
  };

  void find_neighbours(size_t robot);
  bool robot_blocks(const Neighbour& target) const;
  bool wall_blocks(size_t from, size_t to) const;
  void publish(size_t robot);

  bool walls_can_block_ = true;
  std::vector<argos::CRABEquippedEntity*> radios_;
  std::vector<Neighbour> neighbours_;  // of one robot
  std::vector<std::vector<argos::CRABEquippedEntity*>> senders_;
};

}  // namespace swarmsmith
