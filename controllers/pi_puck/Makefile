# Fused multiply-adds round differently, and the robot should decide as the simulators do.
CXXFLAGS ?= -O2 -Wall -Wextra -Wno-psabi
PLATFORM ?= controllers/pi_puck/main.cpp controllers/pi_puck/linux_platform.cpp

robot: controllers/pi_puck/commands.cpp $(PLATFORM) $(wildcard controllers/*.hpp controllers/*/*.hpp)
	$(CXX) -std=c++17 -ffp-contract=off -I. $(CXXFLAGS) $(filter %.cpp,$^) -o $@ $(LDFLAGS)

.PHONY: clean
clean:
	rm -f robot
