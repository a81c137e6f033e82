"""A root hook does the narrowing, since mocha adds the files that it is given to those of its config."""

import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from auditor.act.detect.javascript_runners import MOCHA_PROGRAMS, MOCHA_REPORT
from auditor.act.test_runners.javascript_builds import builds
from auditor.act.test_runners.javascript_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.javascript_settings import deciding_part
from auditor.act.test_runners.shape import Launch, Selection, Settings, TestRunner, starts, with_arguments
from auditor.model.config import Check

_HOOKS = "mocha_hooks.cjs"
_SETTINGS = Settings(
    re.compile(r"package\.json|\.mocharc\..+"),
    re.compile(r"mocha\b.*--(?:f?grep|ignore|exclude)\b|^\W*f?grep\W*:"),
    deciding_part,
)


def _recognises(check: Check, words: Sequence[str]) -> bool:
    return any(starts(program, words) for program in MOCHA_PROGRAMS)


def _with_report(check: Check) -> Check:
    return with_arguments(check, MOCHA_REPORT)


def _narrow(launch: Launch, selection: Selection) -> Check:
    shutil.copy(Path(__file__).with_name(_HOOKS), launch.scratch)
    wanted = {"files": list(selection.files), "titles": selection.titles}
    (launch.scratch / "mocha_selection.json").write_text(json.dumps(wanted), encoding="utf-8")
    return with_arguments(launch.check, ["--exit", f"--require={launch.scratch / _HOOKS}"])


RUNNER = TestRunner(
    name="mocha",
    language="JavaScript",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    with_report=_with_report,
    builds=builds,
    settings=_SETTINGS,
    failure_codes=range(1, 256),  # the number of failures
)
