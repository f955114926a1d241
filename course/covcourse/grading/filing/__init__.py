"""Filing: whose each file is, which homework it is for, and that one's key and column."""
