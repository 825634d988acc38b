#include "argos_loops/mission_loops.hpp"

#include <argos3/core/simulator/entity/floor_entity.h>
#include <argos3/plugins/simulator/entities/box_entity.h>
#include <argos3/plugins/simulator/entities/led_equipped_entity.h>
#include <argos3/plugins/simulator/entities/omnidirectional_camera_equipped_entity.h>

#include <utility>

#include "controllers/argos/colours.hpp"
#include "controllers/argos/epuck_controller.hpp"
#include "cpp/mission/camera_view.hpp"

using namespace argos;  // ARGoS's macros expect it

namespace swarmsmith {

Point position_of(CEPuckEntity& robot) {
  const CVector3& position = robot.GetEmbodiedEntity().GetOriginAnchor().Position;
  return {float(position.GetX()), float(position.GetY())};
}

float yaw_of(CEPuckEntity& robot) {
  CRadians heading, pitch, roll;
  robot.GetEmbodiedEntity().GetOriginAnchor().Orientation.ToEulerAngles(heading, pitch, roll);
  return float(heading.GetValue());
}

void MissionLoops::Init(TConfigurationNode& tree) {
  mission_ = read_mission(GetNode(tree, "scene").GetText());
  for (int i = 1; i <= mission_.robots; ++i) {
    robots_.push_back(&dynamic_cast<CEPuckEntity&>(GetSpace().GetEntity("epuck" + std::to_string(i))));
    set_view(*robots_.back());
  }
  Reset();
}

// The camera's view is square in one version of the plugin, and round in the others. So it is opened wide enough for
// both, and then cut to the mission's shape.
void MissionLoops::set_view(CEPuckEntity& robot) {
  auto* controller = dynamic_cast<EpuckController*>(&robot.GetControllableEntity().GetController());
  if (!controller) return;
  robot.GetOmnidirectionalCameraEquippedEntity().SetAperture(CRadians(std::atan(kCameraReach / kLensHeight)));
  controller->limit_view([this, &robot](Point offset) {
    const float heading = yaw_of(robot);
    return is_in_view(mission_, out_of_frame(offset, Point(std::cos(heading), std::sin(heading))));
  });
}

void MissionLoops::Reset() {
  has_started_ = false;
  positions_.clear();
  const std::vector<Pose> poses = place_robots(mission_, GetSimulator().GetRandomSeed());
  for (size_t i = 0; i < poses.size(); ++i) {
    // The poses are free of each other, but not of the robots that have yet to move, which
    // MoveEntity would object to.
    robots_[i]->GetEmbodiedEntity().GetPhysicsModel(0).MoveTo(
        CVector3(poses[i].position.x, poses[i].position.y, 0),
        CQuaternion(CRadians::TWO_PI * poses[i].heading, CVector3::Z));
    positions_.push_back(poses[i].position);
  }
  world_.emplace(mission_, std::vector{draw_world(mission_, GetSimulator().GetRandomSeed())});
  objective_.emplace(mission_, *world_, positions_);
  show_world();
}

// The first wall carries the LEDs of all wall lights.
void MissionLoops::show_world() {
  GetSpace().GetFloorEntity().SetChanged();
  if (mission_.wall_lights.empty()) return;
  CLEDEquippedEntity& leds = dynamic_cast<CBoxEntity&>(GetSpace().GetEntity("wall0")).GetLEDEquippedEntity();
  UInt32 index = 0;
  world_->for_wall_leds([&](Point, int colour) { leds.SetLEDColor(index++, argos_colour(colour)); });
  leds.Update();  // which puts those that were dark in their places
}

// Not in Reset: a device takes a new random stream with its level, and so a run would depend on the resets before it.
void MissionLoops::PreStep() {
  if (!std::exchange(has_started_, true)) set_noise(draw_noise(mission_, GetSimulator().GetRandomSeed()));
}

// ARGoS's devices take their noise only from their configuration, so each whose level is a range is configured again.
void MissionLoops::set_noise(const Noise& noise) {
  const auto configure = [&](auto& devices, const std::string& name, const char* attribute, float Noise::* source) {
    if (mission_.least_noise.*source == mission_.most_noise.*source) return;
    TConfigurationNode node(name);
    SetNodeAttribute(node, "medium", std::string("radio"));  // only the receiver reads it
    SetNodeAttribute(node, attribute, noise.*source);
    devices.at(name)->Init(node);
  };
  for (CEPuckEntity* robot : robots_) {
    CCI_Controller& controller = robot->GetControllableEntity().GetController();
    configure(controller.GetAllActuators(), "epuck_wheels", "noise_std_dev", &Noise::wheels);
    configure(controller.GetAllSensors(), "epuck_proximity", "noise_level", &Noise::proximity);
    configure(controller.GetAllSensors(), "epuck_light", "noise_level", &Noise::light);
    configure(controller.GetAllSensors(), "epuck_ground", "noise_level", &Noise::ground);
    configure(controller.GetAllSensors(), "epuck_range_and_bearing", "loss_probability", &Noise::packet_loss);
  }
}

void MissionLoops::PostStep() {
  positions_.clear();
  for (CEPuckEntity* robot : robots_) positions_.push_back(position_of(*robot));
  objective_->observe(positions_);
  if (world_->end_tick(positions_)) show_world();
}

void MissionLoops::PostExperiment() {
  if (!mission_.terms.empty()) LOG << "Score " << score() << std::endl;
}

CColor MissionLoops::GetFloorColor(const CVector2& point) {
  const float shade = world_ ? world_->shades_at<1>({Point(point.GetX(), point.GetY())})[0] : kGrayShade;
  const auto level = UInt8(255 * shade + 0.5f);
  return CColor(level, level, level);
}

}  // namespace swarmsmith

using swarmsmith::MissionLoops;
REGISTER_LOOP_FUNCTIONS(MissionLoops, "swarmsmith_loop_functions")
