"""The `marabunta` command: a file for each subcommand."""
