"""`watch`: read and judge again whatever changes."""
