"""The one match engine: states, seats, time, and what each viewer may see."""
