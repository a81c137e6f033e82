"""Step 2: decide. Everything here is a pure function of its arguments."""
