"""Joins reading and judging: finds the spec or task that a command names, and gathers the facts for the rules."""
