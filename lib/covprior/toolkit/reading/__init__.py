"""From R text and a data frame to a model."""
