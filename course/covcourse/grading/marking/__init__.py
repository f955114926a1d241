"""Marking: each file by itself, then the marks by hand, and then each grade."""
