"""From tables of scores to observations, boxes and tests. The unit of observation is the design."""
