// The omnidirectional camera, which sees the lit LEDs of robots and walls.
#pragma once

#include "controllers/robots/epuck_signals.hpp"
#include "cpp/mission/camera_view.hpp"
#include "cpp/mission/world_state.hpp"
#include "cpp/simulator/bodies.hpp"
#include "cpp/simulator/lane_lists.hpp"
#include "cpp/simulator/neighbourhood.hpp"
#include "cpp/simulator/walls.hpp"

namespace swarmsmith::SWARMSMITH_TARGET {

constexpr float kLedBehind = 0.036f;  // a robot lights only its rear LED

class OmnidirectionalCamera {
 public:
  OmnidirectionalCamera(const World& world, const Bodies& bodies, const Neighbourhood& neighbourhood)
      : world_(world), bodies_(bodies), neighbourhood_(neighbourhood), led_places_(bodies.size()) {}

  // Once per tick, when the robots have moved. `leds` are their colours, and must outlast the tick.
  void survey(const std::vector<Int>& leds, const WorldState<Real>& state) {
    leds_ = &leds;
    Int shown = 0;
    for (int i = 0; i < bodies_.size(); ++i) {
      led_places_[i] = in_units(bodies_.position[i] - bodies_.facing[i] * kLedBehind);
      shown = shown | as_bit(leds[i]);
    }
    robot_colours_ = in_any_lane(shown);
    lit_ = 0;
    state.for_wall_leds([&](Point position, Int colour) {
      if (!any(colour != 0)) return;
      make_room(++lit_, wall_leds_);
      WallLed& led = wall_leds_[lit_ - 1];
      led.position = position, led.colour = colour, led.colours = in_any_lane(as_bit(colour));
      led.knows_bystanders = false;
    });
  }

  // Outside the lanes `wanted`, the picture may show anything.
  epuck::Picture<Real> look(int robot, Mask wanted) {
    epuck::Picture<Real> picture;
    if (!any(wanted)) return picture;
    find_screens(robot, wanted);
    if (robot_colours_) see_robots(robot, wanted, picture);
    for (size_t k = 0; k < lit_; ++k) see_wall(robot, wanted, wall_leds_[k], picture);
    for (auto& blobs : picture.by_colour) blobs.pull = into_frame(blobs.pull, bodies_.facing[robot]);
    return picture;
  }

 private:
  struct WallLed {
    Int colour;
    Point position;
    uint32_t colours;  // of all lanes, as bits
    bool knows_bystanders;
    LaneLists<2> bystanders;  // the offsets of the robots that are near enough to hide it
  };

  // The share of the line from the lens to a wall's LED that lies below a robot's top.
  static constexpr float kLowPart = (kRobotHeight - kWallLedHeight) / (kLensHeight - kWallLedHeight);

  Offset in_units(Vec position) const { return pack(position * world_.units_per_metre); }
  static Int as_bit(Int colour) { return truncate(from_bits((colour + 127) << 23)); }

  // Without the bit of darkness.
  static uint32_t in_any_lane(Int bits) {
    uint32_t all = 0;
    for (int lane = 0; lane < kLanes; ++lane) all |= get_lane(bits, lane);
    return all & ~1u;
  }

  // Robots' LEDs are above their bodies, so only walls hide them. A robot's own is too near to count.
  void see_robots(int robot, Mask wanted, epuck::Picture<Real>& picture) const {
    const Offset centre = in_units(bodies_.position[robot]);
    const float metres = 1 / world_.units_per_metre;
    neighbourhood_.for_each_near(robot, [&](auto pick) {
      const Int colour = pick(*leds_);
      const Vec offset = unpack(subtract_halves(pick(led_places_), centre)) * metres;
      const Mask in_view = wanted && colour != 0 && is_in_view(world_.mission, offset);
      if (!any(in_view)) return;
      picture.see(in_view && !is_behind_a_wall(offset, kRobotLedHeight), colour, offset, robot_colours_);
    });
  }

  void see_wall(int robot, Mask wanted, WallLed& led, epuck::Picture<Real>& picture) const {
    const Vec offset = led.position - bodies_.position[robot];
    const Mask in_view = wanted && led.colour != 0 && is_in_view(world_.mission, offset);
    if (!any(in_view)) return;
    if (!led.knows_bystanders) find_bystanders(led);
    const Mask is_hidden = is_behind_a_robot(led, offset) || is_behind_a_wall(offset, kWallLedHeight);
    picture.see(in_view && !is_hidden, led.colour, offset, led.colours);
  }

  // The faces that are turned towards a robot, and near enough to hide an LED from it.
  void find_screens(int robot, Mask wanted) {
    screens_.clear();
    for (const Face& face : world_.inner_faces) {
      if (face.height <= kWallLedHeight) continue;
      const Vec place = face.locate(bodies_.position[robot]);
      const Mask is_near = place.y < kCameraReach && abs(place.x - face.length / 2) < face.length / 2 + kCameraReach;
      screens_.add(wanted && is_near && place.y > 0.0f, [&] {
        return std::array<Real, 6>{place.x,      place.y,     face.along.x,
                                   face.along.y, face.length, kLensHeight - face.height};
      });
    }
  }

  // A body hides an LED if the line enters its side, which it cannot do while it is above the body's top.
  Mask is_behind_a_wall(Vec offset, float led_height) const {
    Mask is_hidden{false};
    for (const auto& [x, y, along_x, along_y, length, below_lens] : screens_) {
      const Vec step = into_frame(offset, Vec(along_x, along_y));
      const Mask is_low = y * (kLensHeight - led_height) > -step.y * below_lens;
      is_hidden = is_hidden || (is_low && crosses({x, y}, step, length, 1));
    }
    return is_hidden;
  }

  // Lengths are counted back from the LED, in units of the line's length.
  static Mask is_behind_a_robot(const WallLed& led, Vec offset) {
    const Real per_area = 1.0f / max(length_squared(offset), Real(kTinyLength));
    const Vec back = offset * -per_area;
    Mask is_hidden{false};
    for (const auto& [x, y] : led.bystanders) {
      const Vec centre = into_frame(Vec(x, y), back);
      const Real half_chord_squared = kRobotRadius * kRobotRadius * per_area - centre.y * centre.y;
      const Real entry = centre.x + sqrt(max(half_chord_squared, 0.0f));
      is_hidden = is_hidden || (half_chord_squared > 0.0f && entry > 0.0f && entry < kLowPart);
    }
    return is_hidden;
  }

  void find_bystanders(WallLed& led) const {
    const float reach = kCameraReach * kLowPart + kRobotRadius;
    led.bystanders.clear();
    for (const Vec& position : bodies_.position) {
      const Vec offset = position - led.position;
      led.bystanders.add(length_squared(offset) < reach * reach,
                         [&] { return std::array<Real, 2>{offset.x, offset.y}; });
    }
    led.knows_bystanders = true;
  }

  const World& world_;
  const Bodies& bodies_;
  const Neighbourhood& neighbourhood_;
  const std::vector<Int>* leds_ = nullptr;
  std::vector<Offset> led_places_;
  LaneLists<6> screens_;        // of the robot that is looking
  uint32_t robot_colours_ = 0;  // as bits
  size_t lit_ = 0;
  std::vector<WallLed> wall_leds_;  // of which the first `lit_` are lit in some lane
};

}  // namespace swarmsmith::SWARMSMITH_TARGET
