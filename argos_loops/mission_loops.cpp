#include "argos_loops/mission_loops.hpp"

using namespace argos;  // ARGoS's macros expect it

namespace swarmsmith {

Point position_of(CEPuckEntity& robot) {
  const CVector3& position = robot.GetEmbodiedEntity().GetOriginAnchor().Position;
  return {float(position.GetX()), float(position.GetY())};
}

void MissionLoops::Init(TConfigurationNode& tree) {
  mission_ = read_mission(GetNode(tree, "scene").GetText());
  for (int i = 1; i <= mission_.robots; ++i) {
    robots_.push_back(&dynamic_cast<CEPuckEntity&>(GetSpace().GetEntity("epuck" + std::to_string(i))));
  }
  Reset();
}

void MissionLoops::Reset() {
  objective_.emplace(mission_);
  const std::vector<Pose> poses = place_robots(mission_, GetSimulator().GetRandomSeed());
  for (size_t i = 0; i < poses.size(); ++i) {
    // The poses are free of each other, but not of the robots that have yet to move, which
    // MoveEntity would object to.
    robots_[i]->GetEmbodiedEntity().GetPhysicsModel(0).MoveTo(
        CVector3(poses[i].position.x, poses[i].position.y, 0),
        CQuaternion(CRadians::TWO_PI * poses[i].heading, CVector3::Z));
  }
}

void MissionLoops::PostStep() {
  positions_.clear();
  for (CEPuckEntity* robot : robots_) positions_.push_back(position_of(*robot));
  objective_->observe(positions_);
}

void MissionLoops::PostExperiment() {
  if (!mission_.terms.empty()) LOG << "Score " << score() << std::endl;
}

CColor MissionLoops::GetFloorColor(const CVector2& point) {
  const auto [shade] = shades_at<float, 1>(mission_.patches, {Point(point.GetX(), point.GetY())});
  const auto level = UInt8(255 * shade + 0.5f);
  return CColor(level, level, level);
}

}  // namespace swarmsmith

using swarmsmith::MissionLoops;
REGISTER_LOOP_FUNCTIONS(MissionLoops, "swarmsmith_loop_functions")
