// The controller as an ARGoS plugin. It uses only the control interface, which the real e-puck also
// implements.
#pragma once

#include <argos3/core/control_interface/ci_controller.h>
#include <argos3/core/utility/math/rng.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_ground_sensor.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_light_sensor.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_omnidirectional_camera_sensor.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_proximity_sensor.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_range_and_bearing_actuator.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_range_and_bearing_sensor.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_rgb_leds_actuator.h>
#include <argos3/plugins/robots/e-puck/control_interface/ci_epuck_wheels_actuator.h>

#include <functional>
#include <optional>

#include "controllers/robots/epuck_controller.hpp"

namespace swarmsmith {

class EpuckController : public argos::CCI_Controller {
 public:
  void Init(argos::TConfigurationNode& params) override;
  void Reset() override;
  void ControlStep() override;

  void load(std::shared_ptr<const epuck::Bundle> bundle);
  const epuck::Controller& controller() const { return *controller_; }
  const epuck::Readings<float>& readings() const { return senses_.readings; }

  // From now on, it ignores the blobs whose offsets fail this test.
  void limit_view(std::function<bool(Point)> is_in_view) { is_in_view_ = std::move(is_in_view); }

 private:
  void sense();
  void look();
  void send(int message);

  argos::CCI_EPuckProximitySensor* proximity_ = nullptr;
  argos::CCI_EPuckLightSensor* light_ = nullptr;
  argos::CCI_EPuckGroundSensor* ground_ = nullptr;
  argos::CCI_EPuckRangeAndBearingSensor* receiver_ = nullptr;
  argos::CCI_EPuckRangeAndBearingActuator* transmitter_ = nullptr;
  argos::CCI_EPuckWheelsActuator* wheels_ = nullptr;
  argos::CCI_EPuckOmnidirectionalCameraSensor* camera_ = nullptr;  // only if the controller looks
  argos::CCI_EPuckRGBLEDsActuator* leds_ = nullptr;                // only if it shows colours
  argos::CRandom::CRNG* rng_ = nullptr;

  uint16_t radio_id_ = 0;
  std::vector<uint16_t> senders_;  // heard in this tick
  epuck::Senses senses_;
  std::function<bool(Point)> is_in_view_ = [](Point) { return true; };
  std::shared_ptr<const epuck::Bundle> bundle_;
  std::optional<epuck::Controller> controller_;
  Chance<float> chance_{};
};

}  // namespace swarmsmith
