// The e-puck's numbered colours, in ARGoS.
#pragma once

#include <argos3/core/utility/datatypes/color.h>

#include "controllers/robots/epuck_interface.hpp"

namespace swarmsmith {

inline argos::CColor argos_colour(int number) {
  using argos::CColor;
  static const CColor colours[epuck::kColours + 1] = {CColor::BLACK,  CColor::RED,     CColor::GREEN, CColor::BLUE,
                                                      CColor::YELLOW, CColor::MAGENTA, CColor::CYAN};
  return colours[number];
}

}  // namespace swarmsmith
