// The platform on the Raspberry Pi: Linux's i2c-dev.
#include <fcntl.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <stdexcept>

#include "controllers/pi_puck/platform.hpp"

namespace swarmsmith::pi_puck {
namespace {

constexpr double kSecondsToEnd = 3;

class LinuxPlatform : public Platform {
 public:
  explicit LinuxPlatform(const std::string& device) : file_(open(device.c_str(), O_RDWR)) {
    if (file_ < 0) {
      throw std::runtime_error("cannot open " + device + ": " + std::strerror(errno) +
                               ". Is I2C enabled, and this user in the group i2c? --bus names another device");
    }
  }
  ~LinuxPlatform() override { close(file_); }

  bool transfer(uint8_t address, const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) override {
    i2c_msg messages[] = {{address, 0, uint16_t(out_size), const_cast<uint8_t*>(out)},
                          {address, I2C_M_RD, uint16_t(in_size), in}};
    i2c_rdwr_ioctl_data request{messages, in_size ? 2u : 1u};
    return ioctl(file_, I2C_RDWR, &request) == int(request.nmsgs);
  }

  double now() override {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
  }

  void sleep_until(double time) override {
    const timespec until{time_t(time), long((time - time_t(time)) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
  }

  // The lock goes with its process, so it is never stale.
  void claim(bool take_over) {
    const double patience = now() + kSecondsToEnd;
    for (struct flock lock = whole_file(); fcntl(file_, F_SETLK, &lock) < 0; lock = whole_file()) {
      if (fcntl(file_, F_GETLK, &lock) < 0) throw std::runtime_error("cannot lock the bus");
      if (lock.l_type == F_UNLCK) continue;
      if (!take_over || lock.l_pid <= 0 || kill(lock.l_pid, now() < patience ? SIGTERM : SIGKILL) < 0) {
        if (take_over && errno == ESRCH) continue;
        throw std::runtime_error("process " + std::to_string(lock.l_pid) + " is running the robot; stop it first");
      }
      sleep_until(now() + 0.05);
    }
  }

 private:
  static struct flock whole_file() {
    struct flock lock{};
    lock.l_type = F_WRLCK;
    return lock;
  }

  const int file_;
};

// The robot's bus is a channel of a switch on bus 1, where a failed transfer would otherwise wait a second.
void shorten_timeout() {
  const int parent = open("/dev/i2c-1", O_RDWR);
  if (parent < 0) return;
  ioctl(parent, I2C_TIMEOUT, 2);  // hundredths of a second
  close(parent);
}

}  // namespace

std::unique_ptr<Platform> open_platform(const std::string& device, bool take_over) {
  const bool is_old_image = access("/dev/i2c-12", F_OK) != 0 && access("/dev/i2c-4", F_OK) == 0;
  auto platform = std::make_unique<LinuxPlatform>(!device.empty() ? device
                                                  : is_old_image  ? "/dev/i2c-4"
                                                                  : "/dev/i2c-12");
  platform->claim(take_over);
  if (device.empty()) shorten_timeout();
  return platform;
}

}  // namespace swarmsmith::pi_puck
