"""What every other folder may use: errors, units, players, options and cues."""
