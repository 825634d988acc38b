"""Studies: many designs with crossed settings, and their assessment."""
