#include "argos_loops/radio_medium.hpp"

#include <argos3/core/simulator/entity/embodied_entity.h>
#include <argos3/core/simulator/simulator.h>
#include <argos3/core/simulator/space/space.h>
#include <argos3/plugins/robots/e-puck/simulator/epuck_rab_equipped_entity.h>

#include <algorithm>

using namespace argos;  // ARGoS's macros expect it

namespace swarmsmith {

void RadioMedium::Init(TConfigurationNode& tree) {
  CRABMedium::Init(tree);
  GetNodeAttributeOrDefault(tree, "walls_can_block", walls_can_block_, walls_can_block_);
}

void RadioMedium::PostSpaceInit() {
  for (CEntity* entity : CSimulator::GetInstance().GetSpace().GetRootEntityVector()) {
    if (auto* robot = dynamic_cast<CEPuckEntity*>(entity)) radios_.push_back(&robot->GetRABEquippedEntity());
  }
  senders_.resize(radios_.size());
  Update();
}

void RadioMedium::Update() {
  for (auto& senders : senders_) senders.clear();
  for (size_t i = 0; i < radios_.size(); ++i) {
    find_neighbours(i);
    for (const Neighbour& other : neighbours_) {
      if (other.robot < i || robot_blocks(other) || (walls_can_block_ && wall_blocks(i, other.robot))) continue;
      senders_[i].push_back(radios_[other.robot]);
      senders_[other.robot].push_back(radios_[i]);
    }
    publish(i);
  }
}

void RadioMedium::find_neighbours(size_t robot) {
  neighbours_.clear();
  const Real range = radios_[robot]->GetRange();
  for (size_t j = 0; j < radios_.size(); ++j) {
    const CVector3 offset = radios_[j]->GetPosition() - radios_[robot]->GetPosition();
    if (j == robot || offset.SquareLength() >= range * range) continue;
    neighbours_.push_back({j, offset.GetX(), offset.GetY(), offset.SquareLength()});
  }
}

bool RadioMedium::robot_blocks(const Neighbour& target) const {
  const Real width_squared = Square(CEPuckEntity::BODY_RADIUS) * target.distance_squared;
  return std::any_of(neighbours_.begin(), neighbours_.end(), [&](const Neighbour& other) {
    const Real along = other.x * target.x + other.y * target.y, across = other.x * target.y - other.y * target.x;
    return across * across <= width_squared && along > 0 && along < target.distance_squared &&
           other.robot != target.robot;
  });
}

bool RadioMedium::wall_blocks(size_t from, size_t to) const {
  SEmbodiedEntityIntersectionItem hit;
  const CRay3 ray(radios_[from]->GetPosition(), radios_[to]->GetPosition());
  return GetClosestEmbodiedEntityIntersectedByRay(hit, ray, radios_[from]->GetEntityBody()) &&
         hit.IntersectedEntity != &radios_[to]->GetEntityBody();
}

// Sensors read the base class's table through a function that is not virtual, so it is filled in
// place. Its sets are sorted linked lists: once one has the right length, its order is ours to set.
void RadioMedium::publish(size_t robot) {
  const auto& senders = senders_[robot];
  const auto& readable = GetRABsCommunicatingWith(*radios_[robot]);
  auto& table = const_cast<std::decay_t<decltype(readable)>&>(readable);
  if (table.size() != senders.size()) {
    table.clear();
    for (CRABEquippedEntity* sender : senders) table.insert(sender);
  }
  auto entry = table.begin();
  for (CRABEquippedEntity* sender : senders) {
    *entry = sender;
    ++entry;
  }
}

std::vector<std::vector<int>> RadioMedium::links() const {
  std::vector<std::vector<int>> links;
  for (CRABEquippedEntity* radio : radios_) {
    links.emplace_back();
    for (CRABEquippedEntity* sender : GetRABsCommunicatingWith(*radio)) {
      links.back().push_back(int(std::find(radios_.begin(), radios_.end(), sender) - radios_.begin()));
    }
  }
  return links;
}

}  // namespace swarmsmith

using swarmsmith::RadioMedium;
REGISTER_MEDIUM(RadioMedium, "swarmsmith_radio", "Swarmsmith", "1.0", "A faster range-and-bearing medium for e-pucks.",
                "Use it in place of range_and_bearing. Set walls_can_block=\"false\" in a convex, empty arena.",
                "Usable");
