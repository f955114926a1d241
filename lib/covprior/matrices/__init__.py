"""Covariance and correlation matrices: how they are built, and which ones exist."""
