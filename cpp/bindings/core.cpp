// swarmsmith._core: the built-in simulator, and the controller and objective on their own.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <map>

#include "controllers/epuck/controller.hpp"
#include "cpp/bindings/arrays.hpp"
#include "cpp/mission/objective.hpp"
#include "cpp/simulator/body.hpp"
#include "cpp/simulator/simulator.hpp"

namespace py = pybind11;
using namespace pybind11::literals;

namespace swarmsmith {
namespace {

using Floats = py::array_t<float, py::array::c_style | py::array::forcecast>;
using Runs = std::vector<std::pair<std::string, uint32_t>>;  // controller string and seed

struct Stop {
  std::atomic<bool> requested{false};
};

Kernel kernel_for(const std::string& instruction_set) {
  for (const Kernel& kernel : usable_kernels()) {
    if (kernel.instruction_set == instruction_set) return kernel;
  }
  throw std::invalid_argument("this processor cannot run " + instruction_set);
}

template <class Machine>
std::map<std::string, Machine> machines_of(const Runs& runs, Machine (*read)(const std::string&)) {
  std::map<std::string, Machine> machines;
  for (const auto& [text, seed] : runs) {
    if (!machines.count(text)) machines.emplace(text, read(text));
  }
  return machines;
}

template <class Run, class Item>
void in_batches(Run run, int lanes, const World& world, const std::vector<Item>& items, const Stop& stop) {
  for (size_t first = 0; first < items.size(); first += lanes) {
    run(world, &items[first], std::min<int>(lanes, items.size() - first), stop.requested);
    if (stop.requested) throw std::runtime_error("the simulation was stopped");
  }
}

class Simulator {
 public:
  Simulator(const std::string& scene, const std::string& instruction_set)
      : world_(read_mission(scene), EpuckBody::kWallReach), kernel_(kernel_for(instruction_set)) {}

  std::vector<double> score(const Runs& runs, const Stop& stop) const { return run(runs, stop, nullptr, nullptr); }

  py::tuple trace(const Runs& runs, const Stop& stop) const {
    Floats traces({int(runs.size()), world_.mission.ticks + 1, world_.mission.robots, kSampleFields});
    const auto scores = run(runs, stop, reinterpret_cast<Sample*>(traces.mutable_data()), nullptr);
    return py::make_tuple(scores, traces);
  }

  Floats last_readings(const Runs& runs) const {
    Floats readings({int(runs.size()), world_.mission.robots, kReadingFields});
    run(runs, Stop(), nullptr, reinterpret_cast<epuck::Readings<float>*>(readings.mutable_data()));
    return readings;
  }

 private:
  std::vector<double> run(const Runs& runs, const Stop& stop, Sample* traces, epuck::Readings<float>* readings) const {
    py::gil_scoped_release unlocked;
    const size_t robots = world_.mission.robots, samples = robots * (world_.mission.ticks + 1);
    std::vector<double> scores(runs.size());
    const auto machines = machines_of(runs, epuck::read_machine);
    std::vector<Episode> episodes;
    for (size_t i = 0; i < runs.size(); ++i) {
      episodes.push_back({&machines.at(runs[i].first), runs[i].second, &scores[i],
                          traces ? traces + i * samples : nullptr, readings ? readings + i * robots : nullptr});
    }
    in_batches(kernel_.run, kernel_.lanes, world_, episodes, stop);
    return scores;
  }

  const World world_;
  const Kernel kernel_;
};

class Exploration {
 public:
  Exploration(const std::string& scene, const std::string& instruction_set, bool is_spatial)
      : world_(read_mission(scene), KheperaBody::kWallReach),
        kernel_(kernel_for(instruction_set)),
        is_spatial_(is_spatial) {}

  py::array_t<double> outcomes(const Runs& runs, const Stop& stop) const { return run(runs, stop, nullptr); }

  py::tuple trace(const Runs& runs, const Stop& stop) const {
    if (!is_spatial_) throw std::invalid_argument("the microscopic model has no positions");
    Floats traces({int(runs.size()), world_.mission.ticks + 1, world_.mission.robots, kExplorationSampleFields});
    return py::make_tuple(run(runs, stop, reinterpret_cast<ExplorationSample*>(traces.mutable_data())), traces);
  }

 private:
  py::array_t<double> run(const Runs& runs, const Stop& stop, ExplorationSample* traces) const {
    py::array_t<double> table({int(runs.size()), kOutcomeFields});
    Outcome* outcomes = reinterpret_cast<Outcome*>(table.mutable_data());
    {
      py::gil_scoped_release unlocked;
      const size_t samples = size_t(world_.mission.robots) * (world_.mission.ticks + 1);
      const auto machines = machines_of(runs, khepera::read_machine);
      std::vector<Trial> trials;
      for (size_t i = 0; i < runs.size(); ++i) {
        trials.push_back(
            {&machines.at(runs[i].first), runs[i].second, outcomes + i, traces ? traces + i * samples : nullptr});
      }
      in_batches(is_spatial_ ? kernel_.explore_in_space : kernel_.explore_microscopically, kernel_.lanes, world_,
                 trials, stop);
    }
    return table;
  }

  const World world_;
  const Kernel kernel_;
  const bool is_spatial_;
};

std::vector<std::pair<std::string, int>> instruction_sets() {
  std::vector<std::pair<std::string, int>> sets;
  for (const Kernel& kernel : usable_kernels()) sets.emplace_back(kernel.instruction_set, kernel.lanes);
  return sets;
}

std::vector<double> running_score(const std::string& scene, const Floats& positions) {
  const Mission mission = read_mission(scene);
  const auto view = positions.unchecked<3>();
  if (view.shape(1) != mission.robots || view.shape(2) != 2) throw std::invalid_argument("wrong shape of positions");
  Objective<float> objective(mission);
  std::vector<Point> frame(mission.robots);
  std::vector<double> scores;
  for (py::ssize_t tick = 0; tick < view.shape(0); ++tick) {
    for (int i = 0; i < mission.robots; ++i) frame[i] = {view(tick, i, 0), view(tick, i, 1)};
    objective.observe(frame);
    scores.push_back(objective.score());
  }
  return scores;
}

Floats run_controller(const std::string& text, const Floats& readings, uint32_t seed) {
  const auto in = readings.unchecked<2>();
  if (in.shape(1) != kReadingFields) throw std::invalid_argument("wrong shape of readings");
  epuck::Program<float> program;
  program.load(0, epuck::read_machine(text));
  epuck::Controller<float> controller(program);
  Floats decisions({in.shape(0), py::ssize_t(3)});
  auto out = decisions.mutable_unchecked<2>();
  for (py::ssize_t tick = 0; tick < in.shape(0); ++tick) {
    const auto& now = *reinterpret_cast<const epuck::Readings<float>*>(in.data(tick, 0));
    const auto wheels = controller.step(now, {scramble(seed), uint32_t(tick + 1), 0});
    out(tick, 0) = wheels.left;
    out(tick, 1) = wheels.right;
    out(tick, 2) = float(controller.state());
  }
  return decisions;
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::class_<Stop>(module, "Stop").def(py::init<>()).def("request", [](Stop& stop) { stop.requested = true; });
  py::class_<Simulator>(module, "Simulator")
      .def(py::init<std::string, std::string>(), "scene"_a, "instruction_set"_a)
      .def("score", &Simulator::score, "runs"_a, "stop"_a)
      .def("trace", &Simulator::trace, "runs"_a, "stop"_a)
      .def("last_readings", &Simulator::last_readings, "runs"_a);
  py::class_<Exploration>(module, "Exploration")
      .def(py::init<std::string, std::string, bool>(), "scene"_a, "instruction_set"_a, "is_spatial"_a)
      .def("outcomes", &Exploration::outcomes, "runs"_a, "stop"_a)
      .def("trace", &Exploration::trace, "runs"_a, "stop"_a);
  module.def("instruction_sets", instruction_sets);
  module.def("running_score", running_score, "scene"_a, "positions"_a);
  module.def("run_controller", run_controller, "controller"_a, "readings"_a, "seed"_a);
  module.def(
      "check_placement",
      [](const std::string& scene, uint32_t seed, int attempts) { place_robots(read_mission(scene), seed, attempts); },
      "scene"_a, "seed"_a, "attempts"_a);
}

}  // namespace swarmsmith
