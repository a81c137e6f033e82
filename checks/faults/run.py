"""Put the auditor through faults at full size. It needs Linux and bubblewrap.

`make faults` installs what it needs. After that: python checks/faults/run.py [PYTEST OPTIONS]
"""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
TESTS = HERE.parents[1] / "tests"

if __name__ == "__main__":
    sys.path.insert(0, str(TESTS))
    sys.exit(pytest.main([str(HERE), str(TESTS / "test_faults.py"), "-q", "-rPs", "-p", "conftest", *sys.argv[1:]]))
