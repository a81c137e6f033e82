"""Step 1: turn files, git and the clock into a snapshot."""
