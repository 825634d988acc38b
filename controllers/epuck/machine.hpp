// The e-puck's modules, and machines of them.
#pragma once

#include "controllers/machine.hpp"

namespace swarmsmith::epuck {

#define MODULES "controllers/epuck/modules.def"
#include "controllers/library.inc"

}  // namespace swarmsmith::epuck
