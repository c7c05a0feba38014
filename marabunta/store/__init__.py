"""What outlives the process: results, replays, checkpoints and keys."""
