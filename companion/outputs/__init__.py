"""What the lamps, the buzzer and the speaker do."""
