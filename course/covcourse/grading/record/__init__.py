"""The record: what a results folder keeps, from which all else is worked out."""
