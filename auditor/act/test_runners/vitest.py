import re
from collections.abc import Sequence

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
    starts,
    with_arguments,
)
from auditor.model.config import Check

_SETTINGS = Settings(
    re.compile(r"package\.json|vitest\..+\..+|vite\.config\..+"),  # not a module called vitest.py
    re.compile(r"--testNamePattern|exclude\b.*\.(?:test|spec)\.\w"),
    deciding_part,
)


def _recognises(check: Check, words: Sequence[str]) -> bool:
    return starts("vitest", words)


def _without_printed_report(check: Check) -> Check:
    """A proof reads only the JUnit report, and printing each of its many failures takes time."""
    if "--reporter=junit" not in check.run:
        return check
    return check._replace(run=[word for word in check.run if word != "--reporter=default"])


def _narrow(launch: Launch, selection: Selection) -> Check:
    given = {word.partition("=")[0] for word in launch.words}  # vitest refuses a flag that comes twice
    arguments = []
    if "--bail" not in given:
        arguments.append("--bail=0")
    if given.isdisjoint(("--cache", "--no-cache")):  # it is kept in node_modules, which a copy shares with the project
        arguments.append("--no-cache")
    if selection.titles and given.isdisjoint(("-t", "--testNamePattern")):
        arguments.append(f"--testNamePattern={selection.title_pattern}")
    check = _without_printed_report(launch.check) if selection.needs_cases else launch.check
    return with_arguments(check, [*arguments, *(f"./{path}" for path in selection.files)])


def _can_stay_warm(words: Sequence[str]) -> bool:
    """Our reporter is one more flag, and any such flag would replace the reporters of a config file."""
    names_reporters = any(word.startswith("--reporter") for word in words)
    return names_reporters and is_started_directly(("vitest", "vitest.mjs"), words)


def _waiting(launch: Launch) -> Check:
    """vitest keeps what it has compiled in a temporary folder, and that of the tests is emptied after each run."""
    check = with_arguments(launch.check, [f"--reporter={install('vitest_warm.mjs', launch)}"])
    folders = {"TMPDIR": str(launch.scratch), "AUDITOR_TMPDIR_OF_TESTS": check.env["TMPDIR"]}
    return check._replace(env={**check.env, **folders})


def _request(selection: Selection) -> dict[str, object]:
    return {"files": selection.files, "left_out": selection.left_out, "titles": selection.title_pattern}


RUNNER = TestRunner(
    name="vitest",
    language="JavaScript",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    warming=Warming(_can_stay_warm, _waiting, _request, has_workers=True),
    builds=builds,
    settings=_SETTINGS,
)
