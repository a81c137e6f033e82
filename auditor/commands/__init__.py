"""A file or a folder for each command, with the code that only that command uses."""
