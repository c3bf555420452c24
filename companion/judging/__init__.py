"""From a switch's edges to who was first. Pure: time arrives with the edges."""
