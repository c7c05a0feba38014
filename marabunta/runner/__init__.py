"""Claims the ladder's games and plays them, with each submitted bot in a sandbox. The daemon never imports this."""
