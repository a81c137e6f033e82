"""Put the auditor through faults at full size. It needs Linux, bubblewrap and strace.

`make faults` installs what it needs. After that: python checks/faults/run.py [PYTEST OPTIONS]
"""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
TESTS = HERE.parents[1] / "tests"
KILLS_DURING_A_TICK = "test_a_kill_at_any_step_leaves_a_list_as_it_was_or_as_it_should_be"

if __name__ == "__main__":
    sys.path.insert(0, str(TESTS))
    sys.exit(
        pytest.main(
            [
                str(HERE),
                str(TESTS / "test_faults.py"),
                f"{TESTS}/test_work_trees.py::{KILLS_DURING_A_TICK}",
                "-q",
                "-rPs",
                "-p",
                "conftest",
                *sys.argv[1:],
            ]
        )
    )
