"""Marabunta: a space-battle server for programming contests."""

__version__ = "1.0.0"
