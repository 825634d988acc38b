#include "controllers/argos/epuck_controller.hpp"

#include "controllers/argos/colours.hpp"

using namespace argos;  // ARGoS's macros expect it

namespace swarmsmith {

constexpr size_t kRearLed = 2;

void EpuckController::Init(TConfigurationNode& params) {
  proximity_ = GetSensor<CCI_EPuckProximitySensor>("epuck_proximity");
  light_ = GetSensor<CCI_EPuckLightSensor>("epuck_light");
  ground_ = GetSensor<CCI_EPuckGroundSensor>("epuck_ground");
  receiver_ = GetSensor<CCI_EPuckRangeAndBearingSensor>("epuck_range_and_bearing");
  transmitter_ = GetActuator<CCI_EPuckRangeAndBearingActuator>("epuck_range_and_bearing");
  wheels_ = GetActuator<CCI_EPuckWheelsActuator>("epuck_wheels");
  rng_ = CRandom::CreateRNG("argos");

  // Robots that share an id cannot hear each other, so a name without a number is an error.
  const size_t digits = GetId().find_last_not_of("0123456789") + 1;
  if (digits == GetId().size()) THROW_ARGOSEXCEPTION("The name \"" << GetId() << "\" must end in the robot's number.");
  radio_id_ = static_cast<uint16_t>(std::stoul(GetId().substr(digits)));

  // Swarmsmith's own workers load a controller for each run instead.
  if (!NodeExists(params, "compiled")) return;
  std::string text;
  GetNodeAttribute(params, "fsm-config", text);
  try {
    load(std::make_shared<const epuck::Bundle>(Json::parse(GetNode(params, "compiled").GetText()), text));
  } catch (const std::invalid_argument& error) {
    THROW_ARGOSEXCEPTION("fsm-config: " << error.what());
  }
}

void EpuckController::load(std::shared_ptr<const epuck::Bundle> bundle) {
  controller_.reset();
  bundle_ = std::move(bundle);
  Reset();
  const bool looks = controller_->reads() & epuck::kCamera;
  camera_ = looks ? GetSensor<CCI_EPuckOmnidirectionalCameraSensor>("epuck_omnidirectional_camera") : nullptr;
  if (camera_) camera_->Enable();
  leds_ = controller_->writes(epuck::kLed) ? GetActuator<CCI_EPuckRGBLEDsActuator>("epuck_rgb_leds") : nullptr;
}

void EpuckController::Reset() {
  if (bundle_) controller_.emplace(*bundle_);
  chance_ = {};
  send(0);
}

void EpuckController::send(int message) {
  const UInt8 packet[4] = {UInt8(radio_id_), UInt8(radio_id_ >> 8), UInt8(message), 0};
  transmitter_->SetData(packet);
}

void EpuckController::ControlStep() {
  if (!controller_) THROW_ARGOSEXCEPTION("The controller's params have no <compiled> element; export it again.");
  if (chance_.tick++ == 0) chance_.episode = rng_->Uniform(CRange<UInt32>(0, UINT32_MAX));
  sense();
  const Wheels<float> wheels = controller_->step(senses_, chance_);
  wheels_->SetLinearVelocity(100.0 * wheels.left, 100.0 * wheels.right);  // cm/s
  if (leds_) leds_->SetColor(kRearLed, argos_colour(controller_->signals().led));
  if (controller_->writes(epuck::kMessage)) send(controller_->signals().message);
}

void EpuckController::sense() {
  senses_ = {};
  epuck::Readings<float>& readings = senses_.readings;
  for (int k = 0; k < epuck::kRingSensors; ++k) {
    readings.proximity[k] = float(proximity_->GetReadings()[k].Value);
    readings.light[k] = float(light_->GetReadings()[k].Value);
  }
  for (int k = 0; k < epuck::kGroundSensors; ++k) readings.ground[k] = float(ground_->GetReadings()[k]);

  senders_.assign(1, radio_id_);  // a real board hears its own reflections, and some senders twice
  for (const auto* packet : receiver_->GetPackets()) {
    const auto sender = uint16_t(packet->Data[0] | packet->Data[1] << 8);
    if (std::count(senders_.begin(), senders_.end(), sender)) continue;
    senders_.push_back(sender);
    senses_.hear(float(packet->Range), {float(Cos(packet->Bearing)), float(Sin(packet->Bearing))}, packet->Data[2]);
  }
  receiver_->ClearPackets();
  if (camera_) look();
}

// ARGoS lists blobs by their LEDs' addresses. They are sorted, so that no sum depends on the process.
void EpuckController::look() {
  auto blobs = camera_->GetReadings().BlobList;
  std::sort(blobs.begin(), blobs.end(), [](const auto* a, const auto* b) {
    return std::pair(a->Distance, a->Angle.GetValue()) < std::pair(b->Distance, b->Angle.GetValue());
  });
  for (const auto* blob : blobs) {
    const Point offset = Point(float(Cos(blob->Angle)), float(Sin(blob->Angle))) * float(blob->Distance / 100);
    if (!is_in_view_(offset)) continue;
    for (int colour = 1; colour <= epuck::kColours; ++colour) {
      if (blob->Color == argos_colour(colour)) senses_.see(colour, offset);
    }
  }
}

}  // namespace swarmsmith

using swarmsmith::EpuckController;
REGISTER_CONTROLLER(EpuckController, "swarmsmith_controller")
