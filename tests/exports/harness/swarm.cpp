// Runs the robot's whole program once for each robot of a simulated swarm, and prints each episode's score.
// Bodies, proximity, light and ground are the built-in simulator's. Odd ids are e-puck 1s.
//
// swarm SCENE RUNS [TRANSCRIPT]; each robot's transfers go to the file TRANSCRIPT and its id, a line for each:
// the address, whether it worked, the bytes written and read, and the time.
#include <ucontext.h>

#include <fstream>
#include <sstream>

#include "controllers/pi_puck/commands.hpp"
#include "controllers/pi_puck/platform.hpp"
#include "cpp/mission/objective.hpp"
#include "cpp/simulator/physics.hpp"
#include "cpp/simulator/sensors.hpp"
#include "devices.hpp"

namespace harness {

using namespace swarmsmith;
using namespace swarmsmith::SWARMSMITH_TARGET;

struct Member {
  Member(int id, uint32_t seed) : id(id), seed(seed), devices(id % 2 == 0, seed * 256 + id) {}

  int id;
  uint32_t seed;
  Devices devices;
  double clock = 0;
  int status = -1;
  ucontext_t context;
  std::unique_ptr<char[]> stack{new char[1 << 18]};
  std::ofstream transcript;
};

constexpr double kStart = 1;
Member* current;
ucontext_t world_context;
double tick_ends;

class SimulatedPlatform : public pi_puck::Platform {
 public:
  bool transfer(uint8_t address, const uint8_t* out, size_t out_size, uint8_t* in, size_t in_size) override {
    const bool worked = member_.devices.transfer(member_.clock, address, out, out_size, in, in_size);
    member_.clock += 9e-5 * (2 + out_size + in_size);  // at 100 kHz
    if (!member_.transcript.is_open()) return worked;
    member_.transcript << int(address) << ' ' << worked;
    for (size_t i = 0; i < out_size + in_size; ++i)
      member_.transcript << ' ' << int(i < out_size ? out[i] : in[i - out_size]);
    member_.transcript << " at " << member_.clock << '\n';
    return worked;
  }

  double now() override { return member_.clock; }

  void sleep_until(double time) override {
    member_.clock = std::max(member_.clock, time);
    while (member_.clock >= tick_ends - 1e-6) swapcontext(&member_.context, &world_context);
  }

 private:
  Member& member_ = *current;
};

void live() {
  Member& member = *current;
  member.status = pi_puck::run_command({"run", "--id", std::to_string(member.id), "--seed", std::to_string(member.seed),
                                        "--calibration", member.id % 2 ? "e-puck1.txt" : "e-puck2.txt", "--start-in",
                                        "1", "--logs", "off"});
}

void run_until(std::deque<Member>& members, double time) {
  tick_ends = time;
  for (Member& member : members) {
    current = &member;
    if (member.status < 0) swapcontext(&world_context, &member.context);
  }
}

bool is_blocked(const std::vector<Point>& places, size_t from, size_t to) {
  const Point line = places[to] - places[from];
  for (size_t other = 0; other < places.size(); ++other) {
    const Point offset = places[other] - places[from];
    const float along = dot(offset, line) / length_squared(line);
    if (other != from && other != to && along > 0 && along < 1 && length(offset - line * along) < kRobotRadius)
      return true;
  }
  return false;
}

// Packets arrive over the tick that follows, and some twice. Every board also hears itself.
void broadcast(std::deque<Member>& members, const Bodies& bodies, float range, float loss, double now,
               std::mt19937& rng) {
  std::vector<Point> places;
  std::vector<int> sent;
  for (const Vec& position : bodies.position) places.push_back({get_lane(position.x, 0), get_lane(position.y, 0)});
  for (Member& member : members) sent.push_back(member.devices.take_broadcast());
  for (size_t to = 0; to < places.size(); ++to) {
    for (size_t from = 0; from < places.size(); ++from) {
      const Point line = places[from] - places[to];
      if (!sent[from] || length(line) >= range || rng() < loss * 0x1p32 || is_blocked(places, from, to)) continue;
      const double bearing = std::atan2(line.y, line.x) - 2 * M_PI * get_lane(bodies.heading[to], 0);
      for (int copies = 1 + (rng() % 8 == 0); copies > 0; --copies) {
        members[to].devices.deliver(now + 0.05 * from / places.size(), sent[from], bearing, 100 * length(line) - 7);
      }
    }
  }
}

double episode(const World& world, uint32_t seed, const char* transcript) {
  const Mission& mission = world.mission;
  Bodies bodies(mission.robots);
  Physics<EpuckBody> physics(mission.robots);
  NearWalls walls(world.walls, mission.robots);
  Neighbourhood neighbourhood(world, std::max(mission.radio_range, world.shadow_reach));
  const Noise noise = draw_noise(mission, seed);
  const struct Run {
    uint32_t seed;
  } run{seed};
  WorldState<Real> state(mission, worlds_by_lane(mission, Range<Run>{&run, &run + 1}));
  Sensors sensors(world, state, bodies, walls, neighbourhood, LaneNoise(mission, Range<Run>{&run, &run + 1}), true);
  std::mt19937 rng(seed);
  std::normal_distribution<float> slip(1, noise.wheels);
  std::deque<Member> members;
  for (const Pose& pose : place_robots(mission, seed)) {
    const int i = int(members.size());
    bodies.position[i] = pose.position;
    bodies.facing[i] = direction_at(bodies.heading[i] = pose.heading);
    Member& member = members.emplace_back(i + 1, seed);
    if (transcript) member.transcript.open(transcript + std::to_string(member.id));
    member.devices.show({});
    getcontext(&member.context);
    member.context.uc_stack = {member.stack.get(), 0, 1 << 18};
    member.context.uc_link = &world_context;
    makecontext(&member.context, live, 0);
  }
  Objective<Real> objective(mission, state, bodies.position);
  const auto survey = [&] { walls.survey(bodies.position), neighbourhood.survey(bodies.position); };
  survey();
  run_until(members, kStart);
  for (int tick = 1; tick <= mission.ticks; ++tick) {
    physics.move(bodies, neighbourhood.pairs(), walls);
    survey();
    for (int i = 0; i < mission.robots; ++i) sensors.ask(i, Int(epuck::kProximity | epuck::kLight));
    sensors.read(0, mission.robots, scramble(seed), tick);
    for (int i = 0; i < mission.robots; ++i) {
      Readings<float> readings;
      for (int k = 0; k < 8; ++k) readings.proximity[k] = get_lane(sensors.readings(i).proximity[k], 0);
      for (int k = 0; k < 8; ++k) readings.light[k] = get_lane(sensors.readings(i).light[k], 0);
      for (int k = 0; k < 3; ++k) readings.ground[k] = get_lane(sensors.readings(i).ground[k], 0);
      members[i].devices.show(readings);
    }
    broadcast(members, bodies, mission.radio_range, noise.packet_loss, kStart + 0.1 * (tick - 1) + 0.01, rng);
    run_until(members, kStart + 0.1 * tick);
    for (int i = 0; i < mission.robots; ++i) {
      bodies.wheels[i] = {members[i].devices.speed(0) * slip(rng), members[i].devices.speed(1) * slip(rng)};
    }
    objective.observe(bodies.position);
    state.end_tick(bodies.position);
  }
  run_until(members, 1e9);
  for (const Member& member : members) {
    if (member.status != 0 || member.devices.speed(0) != 0 || member.devices.speed(1) != 0) std::exit(1);
  }
  return objective.scores()[0];
}

}  // namespace harness

std::unique_ptr<swarmsmith::pi_puck::Platform> swarmsmith::pi_puck::open_platform(const std::string&, bool) {
  return std::make_unique<harness::SimulatedPlatform>();
}

int main(int count, char** words) {
  std::stringstream scene;
  scene << std::ifstream(words[1]).rdbuf();
  const swarmsmith::World world(swarmsmith::read_mission(scene.str()), swarmsmith::EpuckBody::kWallReach);
  for (int seed = 1; seed <= std::atoi(words[2]); ++seed) {
    std::printf("score %f\n", harness::episode(world, seed, count > 3 ? words[3] : nullptr));
  }
}
