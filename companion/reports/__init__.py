"""Looking back: the scoreboard, the log of each game, and exports."""
