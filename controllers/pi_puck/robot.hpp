// The robot as the controller sees it: calibrated readings in, wheel speeds out.
#pragma once

#include <bitset>

#include "controllers/pi_puck/base.hpp"
#include "controllers/pi_puck/calibration.hpp"
#include "controllers/pi_puck/ground_board.hpp"
#include "controllers/pi_puck/radio_board.hpp"
#include "controllers/robots/epuck_controller.hpp"

namespace swarmsmith::pi_puck {

// Asks again after a damaged answer.
template <class Sensor>
auto first_reading(Sensor& sensor, int attempts = 5) {
  auto reading = sensor.sense();
  while (!reading && --attempts > 0) reading = sensor.sense();
  return reading;
}

inline void wake(Base& base, const std::string& model) {
  if (!base.halt() || !base.switch_sensors_on() || !first_reading(base)) {
    throw std::runtime_error("the robot does not answer as an " + model + "; check its model, its battery, and " +
                             base.requirements());
  }
}

class Robot {
 public:
  // Refuses a robot that lacks anything in `uses`, the percepts that the controller needs. Nothing moves.
  Robot(Platform& platform, Calibration calibration, int32_t uses, bool has_messages, int id)
      : calibration_(std::move(calibration)),
        base_(make_base(calibration_.model, platform)),
        ground_(platform),
        radio_(platform),
        id_(id),
        message_bits_(has_messages ? 0xff : 0),
        uses_ground_(uses & epuck::kFloor),
        uses_light_(uses & epuck::kLight),
        uses_radio_(uses & epuck::kRadio || has_messages) {
    refuse_if(uses & epuck::kCamera, "an omnidirectional camera, which this robot does not have");
    wake(*base_, calibration_.model);
    refuse_if(uses_ground_ && !first_reading(ground_), "the ground sensor board, which does not answer");
    refuse_if(uses_ground_ && calibration_.ground.empty(), "the ground sensors, which are not calibrated");
    refuse_if(uses_light_ && calibration_.light.empty(), "the light sensors, which are not calibrated");
    refuse_if(uses_radio_ && !radio_.start(calibration_.radio_attenuation),
              "the range-and-bearing board, which does not answer");
  }

  Base& base() { return *base_; }
  bool uses_radio() const { return uses_radio_; }
  int misses() const {
    return infrared_.misses() + wheels_.misses() + floor_.misses() + listening_.misses() + sending_.misses();
  }

  // A sensor that fails keeps its last reading, for two ticks at most.
  const epuck::Senses& sense() {
    const std::optional<Infrared> infrared = first_reading(*base_, 2);
    infrared_.note(infrared.has_value());
    for (int k = 0; infrared && k < epuck::kRingSensors; ++k) {
      senses_.readings.proximity[k] = calibration_.proximity[k](infrared->proximity[k], kProximityAtTwoCentimetres);
      if (uses_light_) senses_.readings.light[k] = calibration_.light[k](infrared->ambient[k], kMiddleShade);
    }
    if (uses_ground_) sense_ground();
    hear();
    return senses_;
  }

  void drive(Wheels<float> wheels) { wheels_.note(base_->drive(wheels)); }

  void set_message(int message) { message_ = message; }
  void send() { sending_.note(radio_.send(id_, message_)); }

  void listen() {
    if (is_queue_stale_) is_queue_stale_ = !radio_.drain();
    listening_.note(!is_queue_stale_ && radio_.receive(heard_, message_bits_));
  }

  // After a stall, they no longer tell where the neighbours are.
  void forget_packets() {
    heard_.clear();
    is_queue_stale_ = true;
  }

 private:
  static constexpr int kTicksToGiveUp = 3;

  static void refuse_if(bool is_missing, const std::string& what) {
    if (is_missing) throw std::runtime_error("this controller needs " + what);
  }

  void sense_ground() {
    const std::optional<GroundBoard::Raw> raw = ground_.sense();
    floor_.note(raw.has_value());
    for (int k = 0; raw && k < epuck::kGroundSensors; ++k) {
      senses_.readings.ground[k] = calibration_.ground[k]((*raw)[k], kMiddleShade);
    }
  }

  // A board hears its own reflections, and most senders more than once.
  void hear() {
    senses_.readings.neighbours = 0;
    senses_.readings.pull = {};
    senses_.inbox = {};
    std::bitset<256> senders;
    senders.set(id_);
    for (const Packet& packet : heard_) {
      if (senders[packet.sender]) continue;
      senders.set(packet.sender);
      const Point bearing(float(std::cos(packet.bearing)), float(std::sin(packet.bearing)));
      senses_.hear(float(calibration_.centimetres(packet.strength)), packet.is_located() ? bearing : Point(),
                   packet.message);
    }
    heard_.clear();
  }

  const Calibration calibration_;
  const std::unique_ptr<Base> base_;
  const GroundBoard ground_;
  const RadioBoard radio_;
  const int id_, message_bits_;
  int message_ = 0;
  const bool uses_ground_, uses_light_, uses_radio_;
  Watch infrared_{"the robot's sensors", kTicksToGiveUp}, wheels_{"the wheels", kTicksToGiveUp};
  Watch floor_{"the ground sensor board", kTicksToGiveUp};
  Watch listening_{"the range-and-bearing board", 5 * kTicksToGiveUp};
  Watch sending_{"the range-and-bearing board", 3 * kTicksToGiveUp};
  std::vector<Packet> heard_;   // since the last tick
  bool is_queue_stale_ = true;  // it has filled while the robot waited for the start
  epuck::Senses senses_;
};

}  // namespace swarmsmith::pi_puck
