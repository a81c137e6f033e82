"""Asks each plugin whether it is ready. A reason never quotes a plugin or its settings, which can hold secrets."""
