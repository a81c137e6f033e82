"""Scratch copies of a project, which stand in for it while checks run. The user's checkout is only read."""
