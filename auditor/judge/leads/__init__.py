"""Reasons to doubt a tick that has no closure. These kinds need no parser. `knockout.leads` has the one that does."""
