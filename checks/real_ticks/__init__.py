"""The parts of `checks/real_ticks.py`."""
