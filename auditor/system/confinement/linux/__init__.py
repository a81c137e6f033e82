"""The launcher: a program of its own, which starts one command confined, and stays beside it.

It starts for every run, so it imports only the standard library.
"""
