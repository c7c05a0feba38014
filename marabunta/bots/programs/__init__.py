"""Bots as programs, in any language: a line in and a line out at each tick."""
