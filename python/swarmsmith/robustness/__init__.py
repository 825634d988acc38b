"""`stress`: how controllers fare as the noise, the swarm or the mission changes."""
