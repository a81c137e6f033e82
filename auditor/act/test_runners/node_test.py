"""Narrows by file only: what a name pattern means differs from one version of Node to the next."""

import re
from collections.abc import Sequence
from itertools import pairwise

from auditor.act.test_runners.javascript_builds import builds
from auditor.act.test_runners.javascript_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.javascript_settings import deciding_part
from auditor.act.test_runners.shape import Launch, Selection, Settings, TestRunner, starts, with_arguments
from auditor.model.config import Check

_SETTINGS = Settings(re.compile(r"package\.json"), re.compile(r"--test-(?:(?:name|skip)-pattern|only)"), deciding_part)
_FLAGS_WITH_A_VALUE = {
    *("-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file", "-C", "--conditions"),
    *("--test-reporter", "--test-reporter-destination", "--test-name-pattern", "--test-skip-pattern"),
    *("--test-concurrency", "--test-timeout"),
}


def _recognises(check: Check, words: Sequence[str]) -> bool:
    return "--test" in words and (starts("node", words) or starts("tsx", words))


def _without_paths(run: Sequence[str]) -> list[str]:
    if "--test" not in run:  # it is in a package's script, whose paths cannot be taken out
        return list(run)
    start = run.index("--test")
    kept = list(run[: start + 1])
    for previous, word in pairwise(run[start:]):
        if word.startswith("-") or previous in _FLAGS_WITH_A_VALUE:
            kept.append(word)
    return kept


def _narrow(launch: Launch, selection: Selection) -> Check:
    check = launch.check
    if not selection.files:
        return check
    check = check._replace(run=_without_paths(check.run))
    return with_arguments(check, [f"./{path}" for path in selection.files])


RUNNER = TestRunner(
    name="node --test",
    language="JavaScript",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    builds=builds,
    narrowing_adds_files=True,
    settings=_SETTINGS,
)
