"""What changes something: running checks, appending to logs, ticking boxes, setting a project up."""
