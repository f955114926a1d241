"""The tuned and the delicate arithmetic behind the plain formulas."""
