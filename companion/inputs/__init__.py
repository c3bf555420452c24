"""Where presses come from, and what each one means."""
