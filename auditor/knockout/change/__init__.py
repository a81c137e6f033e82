"""Reads a change from git: its base, its steps, its files and its pieces."""
