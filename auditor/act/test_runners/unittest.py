"""unittest, and Django's runner on top of it. Neither writes a report, so a launcher of ours starts them."""

import os
import shutil
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from auditor.act.detect.python import UNITTEST_REPORT
from auditor.act.test_runners.pytest_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.python_runs import PATIENCE_S, aimed_at, write_selection
from auditor.act.test_runners.shape import Launch, Selection, TestRunner
from auditor.model.config import Check

_LAUNCHER = "_auditor_unittest"


def _start_of_runner(run: Sequence[str]) -> int | None:
    """Where Python is told what to run: at `-m unittest`, `-m django test` or `manage.py test`."""
    for place, (word, following) in enumerate(pairwise(run[1:]), 1):
        is_module = word == "-m" and (following == "unittest" or (following == "django" and "test" in run))
        is_script = os.path.basename(word) == "manage.py" and following == "test"
        if is_module or is_script:
            is_given_to_python = any(os.path.basename(one).startswith(("python", "coverage")) for one in run[:place])
            return place if is_given_to_python else None
    return None


def _recognises(check: Check, words: Sequence[str]) -> bool:
    return _start_of_runner(check.run) is not None


def _with_report(check: Check) -> Check:
    return check._replace(env={**check.env, **UNITTEST_REPORT})


def _narrow(launch: Launch, selection: Selection) -> Check:
    write_selection(launch.scratch / f"{_LAUNCHER}.json", selection)
    return launch.check


def _prepare(launch: Launch) -> Check:
    check = launch.check
    if not UNITTEST_REPORT.keys() <= check.env.keys():
        return check
    launcher = launch.scratch / f"{_LAUNCHER}.py"
    shutil.copy(Path(__file__).with_name("unittest_launcher.py"), launcher)
    place = _start_of_runner(check.run)
    return check._replace(run=[*check.run[:place], str(launcher), *check.run[place:]])


RUNNER = TestRunner(
    name="unittest",
    language="Python",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    prepare=_prepare,
    with_report=_with_report,
    aimed_at=aimed_at,
    patience_s=PATIENCE_S,
)
