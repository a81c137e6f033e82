import json
import re
from collections.abc import Sequence

from auditor.act.detect.javascript_runners import JEST_REPORT, wraps_jest
from auditor.act.test_runners.javascript_builds import builds
from auditor.act.test_runners.javascript_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.javascript_settings import deciding_part
from auditor.act.test_runners.javascript_warming import install
from auditor.act.test_runners.shape import (
    Launch,
    Selection,
    Settings,
    TestRunner,
    Warming,
    is_started_directly,
    js_pattern,
    starts,
    with_arguments,
    with_first_in_variable,
)
from auditor.model.config import Check

_SETTINGS = Settings(
    re.compile(r"package\.json|jest\.config\..+"),
    re.compile(r"testPathIgnorePatterns|--testNamePattern"),
    deciding_part,
)


def _recognises(check: Check, words: Sequence[str]) -> bool:
    return starts("jest", words) or wraps_jest(words) or "JEST_JUNIT_OUTPUT_FILE" in check.env


def _prepare(launch: Launch) -> Check:
    """Outside CI, the wrappers wait for changes unless they are told not to."""
    if wraps_jest(launch.words) and "--watchAll=false" not in launch.words:
        return with_arguments(launch.check, ["--watchAll=false"])
    return launch.check


def _with_report(check: Check) -> Check:
    return with_arguments(check, JEST_REPORT)


def _arguments_for(selection: Selection) -> list[str]:
    arguments = ["--bail=0"]
    if selection.titles:
        arguments.append(f"--testNamePattern={selection.title_pattern}")
    # These come after a flag of ours, since a flag such as --reporters would take them for its own values.
    return [*arguments, *(f"{js_pattern(path)}$" for path in selection.files)]


def _narrow(launch: Launch, selection: Selection) -> Check:
    # Code that we took out may have been what stops a timer.
    return with_arguments(launch.check, ["--forceExit", *_arguments_for(selection)])


def _can_stay_warm(words: Sequence[str]) -> bool:
    return is_started_directly(("jest", "jest.js"), words)


def _waiting(launch: Launch) -> Check:
    check = launch.check._replace(run=[word for word in launch.check.run if word != "--bail=0"])  # each request has it
    script = json.dumps(str(install("jest_warm.cjs", launch)), ensure_ascii=False)
    check = with_first_in_variable(check, "NODE_OPTIONS", f"--require {script}", " ")
    return with_arguments(check, ["--auditor-warm"])


def _request(selection: Selection) -> dict[str, object]:
    return {"arguments": _arguments_for(selection), "left_out": selection.left_out}


RUNNER = TestRunner(
    name="jest",
    language="JavaScript",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    prepare=_prepare,
    with_report=_with_report,
    warming=Warming(_can_stay_warm, _waiting, _request),
    builds=builds,
    settings=_SETTINGS,
    caches_in_tmp=("jest_",),
)
