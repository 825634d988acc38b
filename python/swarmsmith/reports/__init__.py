"""Things to look at: machines in words and diagrams, maps of missions, and replays."""
