#include "cpp/bindings/experiment.hpp"

#include <argos3/core/simulator/simulator.h>

#include "argos_loops/mission_loops.hpp"
#include "argos_loops/radio_medium.hpp"
#include "controllers/argos/epuck_controller.hpp"

using namespace argos;

namespace swarmsmith::experiment {
namespace {

enum class Stage { empty, loaded, started } stage = Stage::empty;

void expect(Stage expected) {
  if (stage != expected) throw std::logic_error("ARGoS loads one experiment and starts one run per process");
}

CSimulator& simulator() { return CSimulator::GetInstance(); }
MissionLoops& loops() { return dynamic_cast<MissionLoops&>(simulator().GetLoopFunctions()); }

EpuckController& controller_of(CEPuckEntity* robot) {
  return dynamic_cast<EpuckController&>(robot->GetControllableEntity().GetController());
}

}  // namespace

std::string argos_version() { return ARGOS_VERSION "-" ARGOS_RELEASE; }

// Every plugin that we need is linked in, so ARGoS's plugin path, which may hold anything, goes unread.
void load(const std::string& file) {
  expect(Stage::empty);
  LOG.DisableColoredOutput();
  LOGERR.DisableColoredOutput();
  simulator().SetExperimentFileName(file);
  simulator().LoadExperiment();
  stage = Stage::loaded;
}

// Seed 0 would mean "ask the clock" while loading, but is an ordinary seed to Reset.
void start(const std::string& compiled, uint32_t seed) {
  expect(Stage::loaded);
  const auto bundle = std::make_shared<const epuck::Bundle>(Json::parse(compiled));
  simulator().SetRandomSeed(seed);
  simulator().Reset();
  for (CEPuckEntity* robot : loops().robots()) controller_of(robot).load(bundle);
  stage = Stage::started;
}

bool step() {
  expect(Stage::started);
  if (simulator().IsExperimentFinished()) return false;
  simulator().UpdateSpace();
  return true;
}

double score() {
  expect(Stage::started);
  return loops().score();
}

std::vector<EpuckSample> samples() {
  expect(Stage::started);
  std::vector<EpuckSample> samples;
  for (CEPuckEntity* robot : loops().robots()) {
    const Point position = position_of(*robot);
    const auto& controller = controller_of(robot).controller();
    samples.push_back(
        {{position.x, position.y, yaw_of(*robot), float(controller.label()), float(controller.transition_taken())},
         controller.signals().as_sample()});
  }
  return samples;
}

std::vector<epuck::Readings<float>> readings() {
  expect(Stage::started);
  std::vector<epuck::Readings<float>> readings;
  for (CEPuckEntity* robot : loops().robots()) readings.push_back(controller_of(robot).readings());
  return readings;
}

std::vector<std::vector<int>> radio_links(bool stock) {
  expect(Stage::started);
  auto& medium = simulator().GetMedium<RadioMedium>("radio");
  stock ? medium.CRABMedium::Update() : medium.Update();
  return medium.links();
}

}  // namespace swarmsmith::experiment
