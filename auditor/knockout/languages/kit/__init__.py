"""What every language needs, written once. Nothing here knows which language it serves."""
