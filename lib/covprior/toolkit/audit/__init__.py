"""What a prior implies: the numbers first, and then their words and figure."""
