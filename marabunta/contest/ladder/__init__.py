"""The ladder: teams submit bots, runners play them, and the results rank them. Nothing here runs a submission."""
