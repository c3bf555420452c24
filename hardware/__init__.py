"""Buttons, lamps, the speaker and the box itself. Implements the companion's ports, and knows no game."""
