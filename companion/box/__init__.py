"""Between the Table and the box: what presses mean, and what the lamps and the speaker do."""
