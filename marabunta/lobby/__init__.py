"""Who is here, and how they get into a match."""
