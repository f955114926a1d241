"""A fit's draws, and what they say about the same model under other priors."""
