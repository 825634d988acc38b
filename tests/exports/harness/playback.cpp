// A platform that answers from a transcript of swarm.cpp's, named by --bus. It ends the program with status 3 as soon
// as that writes anything else than the recorded program did.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "controllers/pi_puck/platform.hpp"

namespace swarmsmith::pi_puck {

class Playback : public Platform {
 public:
  explicit Playback(const std::string& path) : transcript_(path) {}
  ~Playback() override { expect(transcript_.peek() == EOF); }

  bool transfer(uint8_t address, const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) override {
    std::string line;
    std::getline(transcript_, line);
    std::istringstream numbers(line);
    const auto next = [&] {
      int number = -1;
      numbers >> number;
      return number;
    };
    expect(next() == address);
    const bool worked = next();
    for (size_t i = 0; i < out_size; ++i) expect(next() == out[i]);
    for (size_t i = 0; i < in_size; ++i) in[i] = uint8_t(next());
    clock_ += 9e-5 * (2 + out_size + in_size);
    return worked;
  }

  double now() override { return clock_; }
  void sleep_until(double time) override { clock_ = std::max(clock_, time); }

 private:
  static void expect(bool is_as_recorded) {
    if (!is_as_recorded) std::_Exit(3);
  }

  std::ifstream transcript_;
  double clock_ = 0;
};

std::unique_ptr<Platform> open_platform(const std::string& device, bool) { return std::make_unique<Playback>(device); }

}  // namespace swarmsmith::pi_puck
