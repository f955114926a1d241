"""Whole mixed models, and simulation from them."""
