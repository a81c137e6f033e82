"""The Python API: one module a command, each joining read, judge and act."""
