"""What studies of one design would find for a correlation."""
