"""What a simulator or a robot needs to run a controller, and getting it there."""
