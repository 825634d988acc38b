"""What only the exploration mission has: its macroscopic model, and the calibration of its microscopic one."""
