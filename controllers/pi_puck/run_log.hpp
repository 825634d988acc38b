// A run's log: a CSV file with a row per tick, under comments that name the controller.
#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <ctime>
#include <memory>

#include "controllers/robots/epuck.hpp"

namespace swarmsmith::pi_puck {

class RunLog {
 public:
  RunLog() = default;  // keeps nothing

  RunLog(const std::string& folder, const std::string& controller, int id, uint32_t seed) {
    mkdir(folder.c_str(), 0777);
    char date[32];
    const std::time_t now = std::time(nullptr);
    std::strftime(date, sizeof date, "%Y%m%d-%H%M%S", std::gmtime(&now));
    // A Raspberry Pi has no clock of its own, so dates can repeat.
    for (int copy = 1; !file_; ++copy) {
      path_ =
          folder + "/" + date + "-robot" + std::to_string(id) + (copy > 1 ? "-" + std::to_string(copy) : "") + ".csv";
      file_.reset(std::fopen(path_.c_str(), "wx"));
      if (!file_ && errno != EEXIST) throw std::runtime_error("cannot write " + path_ + ": " + std::strerror(errno));
    }
    std::fprintf(file_.get(), "# format 1\n# robot %d\n# seed %u\n# controller %s\n", id, seed, controller.c_str());
    std::fputs("tick,state,transition,left,right,late_ms,neighbours", file_.get());
    for (const auto& [sensor, count] : {std::pair("proximity", 8), {"light", 8}, {"ground", 3}}) {
      for (int k = 0; k < count; ++k) std::fprintf(file_.get(), ",%s%d", sensor, k);
    }
    std::fputc('\n', file_.get());
    if (!is_whole()) throw std::runtime_error("cannot write " + path_ + ": " + std::strerror(errno));
  }

  // `state` ran in this tick, and `transition` left it, or is -1.
  void add(int tick, int state, int transition, Wheels<float> wheels, double lateness,
           const epuck::Readings<float>& readings) {
    if (!file_) return;
    std::fprintf(file_.get(), "%d,%d,%d,%.4f,%.4f,%.0f,%.0f", tick, state, transition, wheels.left, wheels.right,
                 1000 * lateness, readings.neighbours);
    for (float value : readings.proximity) std::fprintf(file_.get(), ",%.3f", value);
    for (float value : readings.light) std::fprintf(file_.get(), ",%.3f", value);
    for (float value : readings.ground) std::fprintf(file_.get(), ",%.3f", value);
    std::fputc('\n', file_.get());
    std::fflush(file_.get());
  }

  bool is_whole() const { return !file_ || (std::fflush(file_.get()) == 0 && !std::ferror(file_.get())); }
  const std::string& path() const { return path_; }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::string path_;
};

}  // namespace swarmsmith::pi_puck
