"""The numbers, and what commands and ticks do to a world."""
