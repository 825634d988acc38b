#include "controllers/pi_puck/commands.hpp"

#include <chrono>
#include <random>

#include "controllers/pi_puck/calibrator.hpp"
#include "controllers/pi_puck/control_loop.hpp"

namespace swarmsmith::pi_puck {
namespace {

constexpr char kUsage[] = R"(Usage: ./robot COMMAND [OPTIONS], in this program's folder

  calibrate --model e-puck1|e-puck2   measure this robot's sensors, step by step
  check --id N                        do all that run does before it moves
  run --id N                          run the controller; N is the radio id, from 1 to 255
  stop                                end any run, and stop the wheels
  beacon                              send for ten minutes, for another robot's calibration

For run and check:
  --controller FILE|STRING   instead of controller.fsm
  --duration SECONDS         instead of the mission's
  --start-in SECONDS         start so long after this command
  --start-at TIME            start at this Unix time, by this robot's clock
  --seed N                   for the controller's draws; by default a new one
  --logs FOLDER|off          instead of logs

For every command:
  --calibration FILE         instead of calibration.txt
  --bus DEVICE               instead of /dev/i2c-12 or /dev/i2c-4
)";
constexpr double kLongestRun = 20000, kLongestWait = 3600, kBeaconSeconds = 600;

std::string calibration_file(const Settings& options) { return options.text("--calibration", "calibration.txt"); }

Settings mission() { return Settings::from_file("mission.txt", "run this program in the folder that export wrote"); }

std::optional<Lamp> lamp_of(const Settings& mission) {
  if (!mission.has("light_level")) return std::nullopt;
  return Lamp{mission.number("light_level", 1e-3, 1), mission.text("light_place")};
}

// From a line as spreadsheets and command lines hold it: perhaps in quotes, or after --fsm-config.
std::string controller_text(std::string text) {
  if (text.find("--nstates") == text.npos) {
    const std::vector<std::string> lines = lines_of(text, "--controller takes a file or a controller string");
    if (lines.size() != 1) throw std::invalid_argument(text + " must hold one controller, on one line");
    text = lines[0];
  }
  if (text.find("--nstates") != text.npos) text.erase(0, text.find("--nstates"));
  std::replace_if(text.begin(), text.end(), [](char c) { return std::strchr("\"'\t\r\n", c); }, ' ');
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// `fleet` hands over a compiled controller itself, in place of its text.
epuck::Bundle bundle_of(const Settings& options) {
  const std::string given = options.text("--controller", "controller.fsm");
  if (given.rfind("{", 0) == 0) return epuck::Bundle(Json::parse(given));
  std::ostringstream compiled;
  if (!(compiled << std::ifstream("controller.json").rdbuf())) {
    throw std::invalid_argument("cannot read controller.json; run this program in the folder that export wrote");
  }
  return epuck::Bundle(Json::parse(compiled.str()), controller_text(given));
}

double seconds_to_start(const Settings& options) {
  if (!options.has("--start-at")) return options.has("--start-in") ? options.number("--start-in", 0, kLongestWait) : 0;
  if (options.has("--start-in")) throw std::invalid_argument("give --start-in or --start-at, not both");
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const double wait = options.number("--start-at", 0, 1e11) - now.count();
  if (wait <= 0 || wait > kLongestWait) {
    throw std::invalid_argument("--start-at is past, or over an hour away; this robot's clock says " +
                                std::to_string(int64_t(now.count())));
  }
  return wait;
}

void report(const Timing& timing, const Robot& robot, const RunLog& log) {
  std::printf("%d ticks, %d overruns, slowest %.0f ms, %d readings or commands dropped. Log: %s\n", timing.ticks,
              timing.overruns, 1000 * timing.worst, robot.misses(), log.path().empty() ? "off" : log.path().c_str());
}

void run(const Settings& options, bool only_check) {
  const Settings defaults = mission();
  const epuck::Bundle bundle = bundle_of(options);
  epuck::Controller controller(bundle);
  const int id = int(options.whole_number("--id", 1, 255));
  const uint32_t seed = options.has("--seed") ? options.whole_number("--seed", 0, UINT32_MAX) : std::random_device()();
  const double duration = options.has("--duration") ? options.number("--duration", kPeriod, kLongestRun)
                                                    : defaults.number("duration", kPeriod, kLongestRun);
  const Calibration calibration = Calibration::load(calibration_file(options));
  if (options.text("--model", calibration.model) != calibration.model) {
    throw std::invalid_argument("this robot was calibrated as an " + calibration.model + ", not as an " +
                                options.text("--model"));
  }
  const std::optional<Lamp> lamp = lamp_of(defaults);
  const int32_t uses = controller.reads() & ~(lamp ? 0 : epuck::kLight);  // with no lamp, the model reads 0
  if (uses & epuck::kLight && !calibration.lamp.empty() && calibration.lamp != lamp->description()) {
    throw std::invalid_argument("the light sensors were calibrated for another mission's lamp; run ./robot calibrate");
  }

  const std::unique_ptr<Platform> platform = open_platform(options.text("--bus"), false);
  const double wait = seconds_to_start(options), start = platform->now() + wait;
  if (controller.writes(epuck::kLed))
    throw std::runtime_error("this controller shows colours, which this program cannot");
  Robot robot(*platform, calibration, uses, uses & epuck::kMessages || controller.writes(epuck::kMessage), id);
  const std::string logs = options.text("--logs", "logs");
  RunLog log = logs == "off" ? RunLog() : RunLog(logs, bundle.text, id, seed);
  if (only_check) {
    std::remove(log.path().c_str());
    return void(std::puts("The robot is ready."));
  }

  const Schedule schedule{wait > 0 ? start : platform->now(), int(std::lround(duration / kPeriod))};
  Timing timing;
  try {
    WheelGuard guard(robot.base(), *platform);
    run_controller(controller, {scramble(seed), 0, uint32_t(id)}, schedule, robot, *platform, guard, log, timing);
    guard.stop();
  } catch (...) {
    report(timing, robot, log);
    throw;
  }
  report(timing, robot, log);
  if (!log.is_whole()) throw std::runtime_error("the log is incomplete; is the disk full?");
}

void calibrate(const Settings& options) {
  const Settings defaults = mission();
  const std::string path = calibration_file(options);
  Calibration calibration = std::ifstream(path) ? Calibration::load(path) : Calibration();
  const std::string model = options.text("--model", calibration.model);
  if (model != calibration.model) calibration = Calibration();  // it was another robot's
  calibration.model = model;
  const std::unique_ptr<Platform> platform = open_platform(options.text("--bus"), false);
  const std::unique_ptr<Base> base = make_base(calibration.model, *platform);
  wake(*base, calibration.model);
  WheelGuard guard(*base, *platform);
  Calibrator calibrator(*platform, *base, guard, calibration);
  const auto light = [&] {
    if (const std::optional<Lamp> lamp = lamp_of(defaults)) calibrator.light(*lamp);
  };
  const std::function<void()> steps[] = {[&] { calibrator.proximity(); }, light, [&] { calibrator.ground(); },
                                         [&] { calibrator.radio(); }};
  for (const auto& step : steps) {
    step();
    calibration.save(path);
  }
  std::printf("Saved in %s\n", path.c_str());
}

void stop(const Settings& options) {
  const std::unique_ptr<Platform> platform = open_platform(options.text("--bus"), true);
  std::string model = options.text("--model");
  try {
    model = Calibration::load(calibration_file(options)).model;  // as any run took it
  } catch (const std::invalid_argument&) {
    if (model.empty()) throw;
  }
  if (!stop_wheels(*make_base(model, *platform), *platform)) throw std::runtime_error("lost contact with the wheels");
  std::puts("The wheels are stopped.");
}

void beacon(const Settings& options) {
  const std::string path = calibration_file(options);
  const Calibration calibration = std::ifstream(path) ? Calibration::load(path) : Calibration();
  const std::unique_ptr<Platform> platform = open_platform(options.text("--bus"), false);
  const RadioBoard board(*platform);
  if (!board.start(calibration.radio_attenuation)) throw std::runtime_error("no range-and-bearing board answers");
  Watch watch("the range-and-bearing board", 15);
  SendingTimes sending(std::random_device{}());
  for (const double end = platform->now() + kBeaconSeconds; platform->now() < end;) {
    platform->sleep_until(sending.next(platform->now()));
    watch.note(board.send(kBeaconId));
    sending.note_sent(platform->now());
  }
}

}  // namespace

int run_command(const std::vector<std::string>& words) try {
  struct Command {
    void (*action)(const Settings&);
    std::vector<std::string> options;
  };
  const std::vector<std::string> run_options = {"--id",       "--model", "--controller", "--duration",    "--start-in",
                                                "--start-at", "--seed",  "--logs",       "--calibration", "--bus"};
  const std::map<std::string, Command> commands = {
      {"run", {[](const Settings& options) { run(options, false); }, run_options}},
      {"check", {[](const Settings& options) { run(options, true); }, run_options}},
      {"calibrate", {calibrate, {"--model", "--calibration", "--bus"}}},
      {"stop", {stop, run_options}},  // a spare option must not keep the wheels turning
      {"beacon", {beacon, {"--calibration", "--bus"}}}};
  const bool wants_help = std::count(words.begin(), words.end(), "--help");
  if (wants_help || words.empty() || !commands.count(words[0])) {
    std::fputs(kUsage, wants_help ? stdout : stderr);
    return wants_help ? 0 : 2;
  }
  const Command& command = commands.at(words[0]);
  command.action(Settings::from_options({words.begin() + 1, words.end()}, command.options));
  return 0;
} catch (const Interrupted& interruption) {
  std::fprintf(stderr, "Ended by signal %d.\n", interruption.signal);
  return 128 + interruption.signal;
} catch (const std::exception& error) {
  std::fprintf(stderr, "Error: %s\n", error.what());
  return 1;
}

}  // namespace swarmsmith::pi_puck
