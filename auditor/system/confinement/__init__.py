"""Has the operating system confine a command: to its own folders, its own servers and its own processes."""
