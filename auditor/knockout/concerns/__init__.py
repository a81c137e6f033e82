"""What looks wrong with a task, by reading alone."""
