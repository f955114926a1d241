"""Argument checks, adapters for SciPy's distributions, and a small table."""
