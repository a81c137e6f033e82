"""What we know of each agent client: its config, its payloads, and how our hooks are installed in it."""
