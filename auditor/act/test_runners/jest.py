import re
from collections.abc import Sequence

from auditor.act.detect.javascript_runners import JEST_REPORT, wraps_jest
from auditor.act.test_runners.javascript_builds import builds
from auditor.act.test_runners.javascript_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.javascript_settings import deciding_part
from auditor.act.test_runners.shape import Launch, Selection, Settings, TestRunner, js_pattern, starts, with_arguments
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


def _narrow(launch: Launch, selection: Selection) -> Check:
    arguments = ["--bail=0", "--forceExit"]  # code that we took out may have been what stops a timer
    if selection.titles:
        arguments.append(f"--testNamePattern=(?:{'|'.join(map(js_pattern, selection.titles))})$")
    # These come after a flag of ours, since a flag such as --reporters would take them for its own values.
    patterns = [f"{js_pattern(path)}$" for path in selection.files]
    return with_arguments(launch.check, [*arguments, *patterns])


RUNNER = TestRunner(
    name="jest",
    language="JavaScript",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    prepare=_prepare,
    with_report=_with_report,
    builds=builds,
    settings=_SETTINGS,
    caches_in_tmp=("jest_",),
)
