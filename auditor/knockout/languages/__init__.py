"""The languages whose code can be taken out."""
