import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("reader", ["list", "log"])
def test_three_minutes_of_fuzzing_find_nothing(reader, tmp_path):
    argv = [sys.executable, Path(__file__).with_name("fuzz.py"), reader, "-max_total_time=180", "-seed=1"]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, (done.stdout[-3000:], done.stderr[-3000:])
    print(reader, done.stderr.splitlines()[-1])
