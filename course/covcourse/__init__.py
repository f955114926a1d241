"""The course around `covprior`: notebooks, explorers, exercises and grading."""
