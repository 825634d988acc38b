#include "controllers/pi_puck/commands.hpp"

int main(int count, char** words) { return swarmsmith::pi_puck::run_command({words + 1, words + count}); }
