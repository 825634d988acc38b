#include "cpp/simulator/world.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "cpp/mission/camera_view.hpp"

namespace swarmsmith {
namespace {

constexpr int kMostRobotsWithoutLists = 48;

void fill_face_tables(WallGrid& grid, std::vector<Face> faces) {
  faces.insert(faces.begin(), Face{{0, 1e4f}, {1, 0}, 0, 0});  // row 0: a face that is behind every robot
  grid.table_rows = faces.size();
  if (faces.size() > 1 << WallGrid::kFaceBits) throw std::invalid_argument("the mission has too many walls");
  faces.resize((faces.size() + 31) / 32 * 32, faces[0]);  // as look_up needs
  for (const Face& face : faces) {
    grid.from_x.push_back(face.from.x);
    grid.from_y.push_back(face.from.y);
    grid.along_x.push_back(face.along.x);
    grid.along_y.push_back(face.along.y);
    grid.length.push_back(face.length);
  }
}

WallGrid make_wall_grid(const Mission& mission, float wall_reach) {
  const Point size = mission.arena.half_size * 2;
  const float cell = std::max(0.03f, std::max(size.x, size.y) / 256), corner = 0.71f * cell;
  const float margin = wall_reach + 2 * cell;  // which keeps cell 0 empty
  WallGrid grid{};
  grid.origin = mission.arena.centre - mission.arena.half_size - Point(margin, margin);
  grid.cells_per_metre = 1 / cell;
  grid.columns = truncate((size.x + 2 * margin) / cell) + 1;
  grid.rows = truncate((size.y + 2 * margin) / cell) + 1;
  grid.nodes.resize(grid.columns * grid.rows);
  fill_face_tables(grid, mission.faces);

  std::map<int32_t, int32_t> tail_index = {{0, 0}};  // equal tails are stored once
  const auto link = [&](int32_t row, int32_t tail) {
    const auto [entry, is_new] = tail_index.emplace(tail, int32_t(grid.nodes.size()));
    if (is_new) grid.nodes.push_back(tail);
    if (entry->second >> (31 - WallGrid::kFaceBits)) throw std::invalid_argument("the walls are too dense");
    return entry->second << WallGrid::kFaceBits | row;
  };
  for (int row = int(mission.faces.size()); row > 0; --row) {
    const Face& face = mission.faces[row - 1];
    const Point a = (face.from - grid.origin) * grid.cells_per_metre;
    const Point b = a + face.along * (face.length / cell);
    const int reach = truncate(wall_reach / cell) + 2;
    const auto first = [&](float p, float q) { return std::max(truncate(min(p, q)) - reach, 1); };
    const auto end = [&](float p, float q, int size) { return std::min(truncate(max(p, q)) + reach, size); };
    for (int y = first(a.y, b.y); y < end(a.y, b.y, grid.rows); ++y) {
      for (int x = first(a.x, b.x); x < end(a.x, b.x, grid.columns); ++x) {
        const Point centre = grid.origin + Point(x + 0.5f, y + 0.5f) * cell;
        if (face.locate(centre).y < -corner || face.distance_to(centre) > wall_reach + corner) continue;
        const int32_t head = link(row, grid.nodes[y * grid.columns + x]);
        grid.nodes[y * grid.columns + x] = head;
      }
    }
  }
  return grid;
}

// A face on the arena's convex hull has no floor behind it.
bool has_floor_behind(const Face& face, const Mission& mission) {
  return std::any_of(mission.faces.begin(), mission.faces.end(), [&](const Face& other) {
    const Point corner = other.from - mission.arena.centre, half = mission.arena.half_size;
    const bool is_buried = abs(corner.x) > half.x + 1e-3f || abs(corner.y) > half.y + 1e-3f;
    return !is_buried && face.locate(other.from).y < -1e-3f;
  });
}

float longest_shadow(const Light& light, const Region& arena) {
  const float farthest = length(light.position - arena.centre) + length(arena.half_size);
  return min(farthest, kLightReach * light.intensity) * min(kRobotHeight / light.height, 1.0f);
}

}  // namespace

World::World(Mission given, float wall_reach) : mission(std::move(given)), walls(make_wall_grid(mission, wall_reach)) {
  for (const Face& face : mission.faces) {
    if (!has_floor_behind(face, mission)) continue;
    inner_faces.push_back(face);
    if (face.height >= kRadioHeight) radio_blockers.push_back(face);
  }
  float shadow = 0;
  for (const Light& light : mission.lights) {
    std::copy_if(mission.faces.begin(), mission.faces.end(), std::back_inserter(shading.emplace_back()),
                 [&](const Face& face) { return face.locate(light.position).y < 0; });
    shadow = max(shadow, longest_shadow(light, mission.arena));
  }
  shadow_reach = min(shadow, 2 * length(mission.arena.half_size)) + kRobotRadius;

  // Offsets wrap around, so a robot that is considered at all must not wrap back into reach.
  const float sensing = max(mission.radio_range, kCameraReach), reach = max(shadow_reach, sensing + kRobotRadius);
  const float period = max(4.0f, 2 * reach + 8 * kListSlack);
  const float extent = 2 * max(mission.arena.half_size.x, mission.arena.half_size.y);
  units_per_metre = 65536 / period;
  sightline_bits = std::ilogb(INT16_MAX * kShortestSightline * units_per_metre);
  nowhere = mission.arena.centre + Point(period, period) * 0.5f;
  const bool wraps_into_reach = (period - extent) * 0.7f < reach;
  needs_lists = wraps_into_reach || (mission.robots > kMostRobotsWithoutLists && extent > 3 * sensing + 0.4f);
}

}  // namespace swarmsmith
