"""Agent hooks: a small adapter for each client, around one decision."""
