// Loop functions for any mission: they place the robots, paint the floor, light the walls and keep the score.
#pragma once

#include <argos3/core/simulator/loop_functions.h>
#include <argos3/plugins/robots/e-puck/simulator/epuck_entity.h>

#include <optional>

#include "cpp/mission/objective.hpp"

namespace swarmsmith {

class MissionLoops : public argos::CLoopFunctions {
 public:
  void Init(argos::TConfigurationNode& tree) override;
  void Reset() override;
  void PreStep() override;
  void PostStep() override;
  void PostExperiment() override;
  argos::CColor GetFloorColor(const argos::CVector2& point) override;

  const std::vector<argos::CEPuckEntity*>& robots() const { return robots_; }
  double score() const { return objective_->scores()[0]; }

 private:
  void set_noise(const Noise& noise);
  void set_view(argos::CEPuckEntity& robot);
  void show_world();

  Mission mission_;
  bool has_started_ = false;
  std::vector<argos::CEPuckEntity*> robots_;
  std::vector<Point> positions_;
  std::optional<WorldState<float>> world_;
  std::optional<Objective<float>> objective_;
};

Point position_of(argos::CEPuckEntity& robot);
float yaw_of(argos::CEPuckEntity& robot);  // rad

}  // namespace swarmsmith
