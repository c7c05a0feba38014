"""Marabunta: a space-battle server for programming contests."""

__version__ = "2.0.0"
