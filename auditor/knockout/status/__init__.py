"""Each task's backing."""
