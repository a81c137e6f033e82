"""A change's knock-outs. They are made before anything runs, and with no thought of tasks."""
