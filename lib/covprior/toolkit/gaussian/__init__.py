"""The likelihood of a Gaussian mixed model, and the small sampler of the array calls."""
