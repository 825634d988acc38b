// The Khepera's modules, and machines of them.
#pragma once

#include "controllers/machine.hpp"

namespace swarmsmith::khepera {

#define MODULES "controllers/khepera/modules.def"
#include "controllers/library.inc"

}  // namespace swarmsmith::khepera
