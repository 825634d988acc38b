// The commands of the robot's program.
#pragma once

#include <string>
#include <vector>

namespace swarmsmith::pi_puck {

// `words` is the command line after the program's name. Returns the exit status.
int run_command(const std::vector<std::string>& words);

}  // namespace swarmsmith::pi_puck
