"""Tournaments, standings and ratings."""
