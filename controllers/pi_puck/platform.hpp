// All that the robot's program needs of the hardware: an I2C bus and a clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace swarmsmith::pi_puck {

class Platform {
 public:
  virtual ~Platform() = default;

  // Writes, and then reads after a repeated start unless `in_size` is 0. Safe in a signal handler.
  virtual bool transfer(uint8_t address, const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) = 0;

  // Seconds, on a clock that is never set.
  virtual double now() = 0;
  // A signal may end it early.
  virtual void sleep_until(double time) = 0;
};

// One program at a time has the bus. With `take_over`, any other is ended; without, it is an error.
// An empty `device` means the Pi-puck's usual ones.
std::unique_ptr<Platform> open_platform(const std::string& device, bool take_over);

}  // namespace swarmsmith::pi_puck
