"""Whose work is each piece and test?"""
