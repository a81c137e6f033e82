"""Chooses runs, makes them in a scratch copy, and judges them."""
