"""The process: settings, the service tree, signals, logging and systemd."""
