"""Proves each task: finds the code that it changed, takes that out in a scratch copy, and sees a test fail.

`prove.py` joins the stages. This file imports nothing, so that only proving pays for the parsers.
"""
