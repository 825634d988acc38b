"""Real ARGoS, with our loop functions and controller, in worker processes."""
