// swarmsmith._core: the built-in simulator, and the controller and objective on their own.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <map>

#include "controllers/robots/epuck_controller.hpp"
#include "controllers/robots/khepera.hpp"
#include "cpp/bindings/arrays.hpp"
#include "cpp/bindings/conditions.hpp"
#include "cpp/bindings/referee.hpp"
#include "cpp/kernel/kernel.hpp"
#include "cpp/simulator/body.hpp"

namespace py = pybind11;
using namespace pybind11::literals;

namespace swarmsmith {
namespace {

using Floats = py::array_t<float, py::array::c_style | py::array::forcecast>;
using Runs = std::vector<std::pair<std::string_view, uint32_t>>;  // a compiled controller and a seed

struct Stop {
  std::atomic<bool> requested{false};
};

Kernel kernel_for(const std::string& instruction_set) {
  for (const Kernel& kernel : usable_kernels()) {
    if (kernel.instruction_set == instruction_set) return kernel;
  }
  throw std::invalid_argument("this processor cannot run " + instruction_set);
}

// Read once, for all the runs that use it.
struct RobotLibrary {
  explicit RobotLibrary(const Json& compiled)
      : robot(compiled["robot"].text()), library(compiled, interface_of(robot)) {}

  static RobotInterface interface_of(const std::string& name) {
    for (const RobotInterface& robot : {epuck::interface(), khepera::interface()}) {
      if (robot.name == name) return robot;
    }
    throw std::invalid_argument("there is no robot called " + name);
  }

  const Library& for_robot(const RobotInterface& wanted) const {
    if (robot != wanted.name) throw std::invalid_argument("the library is for the " + robot);
    return library;
  }

  const std::string robot;
  const Library library;
};

// `item(i, machine)` makes the i-th run into what the kernel takes.
template <class Item, class MakeItem>
void in_batches(RunBatch<Item> run, int lanes, const World& world, const Library& library, const Runs& runs,
                const Stop& stop, MakeItem item) {
  py::gil_scoped_release unlocked;
  std::map<const char*, Machine> machines;  // Python gives the same string for all runs of a controller
  std::vector<Item> items;
  for (const auto& [compiled, seed] : runs) {
    const auto [entry, is_new] = machines.try_emplace(compiled.data());
    if (is_new) entry->second = Machine::from_json(library, Json::parse(std::string(compiled)));
    items.push_back(item(items.size(), &entry->second));
  }
  for (size_t first = 0; first < items.size(); first += lanes) {
    run(world, library, &items[first], std::min<int>(lanes, items.size() - first), stop.requested);
    if (stop.requested) throw std::runtime_error("the simulation was stopped");
  }
}

class Simulator {
 public:
  Simulator(const std::string& scene, const std::string& instruction_set)
      : world_(read_mission(scene), EpuckBody::kWallReach), kernel_(kernel_for(instruction_set)) {}

  std::vector<double> score(const RobotLibrary& library, const Runs& runs, const Stop& stop) const {
    return run(library, runs, stop, nullptr, nullptr);
  }

  py::tuple trace(const RobotLibrary& library, const Runs& runs, const Stop& stop) const {
    Floats traces({int(runs.size()), world_.mission.ticks + 1, world_.mission.robots, kSampleFields});
    const auto scores = run(library, runs, stop, reinterpret_cast<EpuckSample*>(traces.mutable_data()), nullptr);
    return py::make_tuple(scores, traces);
  }

  Floats last_readings(const RobotLibrary& library, const Runs& runs) const {
    Floats readings({int(runs.size()), world_.mission.robots, kReadingFields});
    run(library, runs, Stop(), nullptr, reinterpret_cast<epuck::Readings<float>*>(readings.mutable_data()));
    return readings;
  }

 private:
  std::vector<double> run(const RobotLibrary& library, const Runs& runs, const Stop& stop, EpuckSample* traces,
                          epuck::Readings<float>* readings) const {
    const size_t robots = world_.mission.robots, samples = robots * (world_.mission.ticks + 1);
    std::vector<double> scores(runs.size());
    const auto episode = [&](size_t i, const Machine* machine) -> Episode<Machine> {
      return {machine, runs[i].second, &scores[i], traces ? traces + i * samples : nullptr,
              readings ? readings + i * robots : nullptr};
    };
    in_batches(kernel_.run_epucks, kernel_.lanes, world_, library.for_robot(epuck::interface()), runs, stop, episode);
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

  py::array_t<double> outcomes(const RobotLibrary& library, const Runs& runs, const Stop& stop) const {
    return run(library, runs, stop, nullptr);
  }

  py::tuple trace(const RobotLibrary& library, const Runs& runs, const Stop& stop) const {
    if (!is_spatial_) throw std::invalid_argument("the microscopic model has no positions");
    Floats traces({int(runs.size()), world_.mission.ticks + 1, world_.mission.robots, kExplorationSampleFields});
    return py::make_tuple(run(library, runs, stop, reinterpret_cast<ExplorationSample*>(traces.mutable_data())),
                          traces);
  }

 private:
  py::array_t<double> run(const RobotLibrary& library, const Runs& runs, const Stop& stop,
                          ExplorationSample* traces) const {
    py::array_t<double> table({int(runs.size()), kOutcomeFields});
    Outcome* outcomes = reinterpret_cast<Outcome*>(table.mutable_data());
    const size_t samples = size_t(world_.mission.robots) * (world_.mission.ticks + 1);
    const auto trial = [&](size_t i, const Machine* machine) -> Trial<Machine> {
      return {machine, runs[i].second, outcomes + i, traces ? traces + i * samples : nullptr};
    };
    in_batches(is_spatial_ ? kernel_.explore_in_space : kernel_.explore_microscopically, kernel_.lanes, world_,
               library.for_robot(khepera::interface()), runs, stop, trial);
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

auto follow(const Referee& referee, const Referee::Draw& draw, const Floats& positions, int scored) {
  if (positions.ndim() != 3 || !positions.shape(0) || positions.shape(1) != referee.robots() ||
      positions.shape(2) != 2) {
    throw std::invalid_argument("wrong shape of positions");
  }
  return referee.follow(draw, positions.data(), int(positions.shape(0)) - 1, scored);
}

// A percept that is not named is 0.
ConditionTester* condition_tester(const RobotLibrary& library, std::map<std::string, std::vector<float>> named,
                                  const std::vector<float>& ages) {
  std::vector<std::vector<float>> percepts;
  const RobotInterface robot = RobotLibrary::interface_of(library.robot);
  for (const std::string& name : robot.percepts) {
    percepts.push_back(named[name]);
    percepts.back().resize(ages.size());
  }
  if (named.size() > percepts.size()) throw std::invalid_argument("the robot lacks one of these percepts");
  return new ConditionTester(library.library, percepts, ages);
}

py::array_t<double> chances(ConditionTester& tester, size_t condition, const std::vector<double>& parameters) {
  py::array_t<double> result(tester.samples());
  tester.chances(condition, parameters, result.mutable_data());
  return result;
}

Floats noise_levels(const std::string& scene, const std::vector<uint32_t>& seeds) {
  const Mission mission = read_mission(scene);
  Floats table({seeds.size(), sizeof(Noise) / sizeof(float)});
  Noise* rows = reinterpret_cast<Noise*>(table.mutable_data());
  for (size_t i = 0; i < seeds.size(); ++i) rows[i] = draw_noise(mission, seeds[i]);
  return table;
}

// By tick: a message or a colour, and where it comes from, in metres from the robot's centre.
using Arrivals = std::map<int, std::vector<std::tuple<int, float, float>>>;

Floats run_controller(const std::string& compiled, const Floats& readings, uint32_t seed,
                      std::optional<std::string> text, Arrivals packets, Arrivals blobs) {
  const auto in = readings.unchecked<2>();
  if (in.shape(1) != kReadingFields) throw std::invalid_argument("wrong shape of readings");
  const Json parsed = Json::parse(compiled);
  const epuck::Bundle bundle(parsed, text.value_or(parsed["text"].text()));
  epuck::Controller controller(bundle);
  Floats decisions({in.shape(0), py::ssize_t(5)});
  auto out = decisions.mutable_unchecked<2>();
  for (py::ssize_t tick = 0; tick < in.shape(0); ++tick) {
    epuck::Senses now{*reinterpret_cast<const epuck::Readings<float>*>(in.data(tick, 0)), {}, {}};
    for (const auto& [message, x, y] : packets[int(tick)]) {
      const float distance = length(Point(x, y));
      now.hear(100 * (distance - 2 * kRobotRadius), Point(x, y) * (1 / distance), message);
    }
    for (const auto& [colour, x, y] : blobs[int(tick)]) now.see(std::clamp(colour, 0, epuck::kColours), {x, y});
    const auto wheels = controller.step(now, {scramble(seed), uint32_t(tick + 1), 0});
    out(tick, 0) = wheels.left;
    out(tick, 1) = wheels.right;
    out(tick, 2) = float(controller.label());
    out(tick, 3) = float(controller.signals().led);
    out(tick, 4) = float(controller.signals().message);
  }
  return decisions;
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::class_<Stop>(module, "Stop").def(py::init<>()).def("request", [](Stop& stop) { stop.requested = true; });
  py::class_<RobotLibrary>(module, "Library")
      .def(py::init([](const std::string& compiled) { return new RobotLibrary(Json::parse(compiled)); }), "compiled"_a);
  py::class_<Simulator>(module, "Simulator")
      .def(py::init<std::string, std::string>(), "scene"_a, "instruction_set"_a)
      .def("score", &Simulator::score, "library"_a, "runs"_a, "stop"_a)
      .def("trace", &Simulator::trace, "library"_a, "runs"_a, "stop"_a)
      .def("last_readings", &Simulator::last_readings, "library"_a, "runs"_a);
  py::class_<Exploration>(module, "Exploration")
      .def(py::init<std::string, std::string, bool>(), "scene"_a, "instruction_set"_a, "is_spatial"_a)
      .def("outcomes", &Exploration::outcomes, "library"_a, "runs"_a, "stop"_a)
      .def("trace", &Exploration::trace, "library"_a, "runs"_a, "stop"_a);
  py::class_<ConditionTester>(module, "ConditionTester")
      .def(py::init(&condition_tester), "library"_a, "percepts"_a, "ages"_a, py::keep_alive<1, 2>())
      .def("chances", chances, "condition"_a, "parameters"_a);
  py::class_<Referee>(module, "Referee")
      .def(py::init<std::string>(), "scene"_a)
      .def("draw", &Referee::draw, "seed"_a)
      .def("follow", follow, "draw"_a, "positions"_a, "scored"_a);
  module.def("instruction_sets", instruction_sets);
  module.def("noise_levels", noise_levels, "scene"_a, "seeds"_a);
  module.def("run_controller", run_controller, "bundle"_a, "readings"_a, "seed"_a, "text"_a = py::none(),
             "packets"_a = Arrivals(), "blobs"_a = Arrivals());
  module.def(
      "robots_fit",
      [](const std::string& scene, uint32_t seed, int attempts) {
        return !try_to_place_robots(read_mission(scene), seed, attempts).empty();
      },
      "scene"_a, "seed"_a, "attempts"_a);
}

}  // namespace swarmsmith
