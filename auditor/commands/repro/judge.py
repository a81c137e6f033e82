"""Whether two runs prove a fix: the bug before, and a pass after."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from auditor.model.phrases import join_limited, shorten
from auditor.model.result import Verdict
from auditor.model.run import Case

_SURROUNDINGS = re.compile(
    r"ModuleNotFoundError|ImportError|No module named|can't open file|fixture '[^'\n]{1,200}' not found"
    r"|Cannot find (?:module|package)|MODULE_NOT_FOUND|Failed to (?:resolve import|load url)|Could not find '"
    r"|does not provide an export named|command not found|: not found$|could not compile|\[(?:build|setup) failed\]"
    r"|COMPILATION ERROR|errors? during collection",
    re.MULTILINE,
)

_STACK_FRAME = re.compile(r"""\s++(?:at |❯ |File ")""")
_REFUSED = (
    "failed on a write or a connection that the confinement refuses; "
    "if that is safe, give it `may_write` or `may_connect = true`, or use --unconfined"
)

Judgment = tuple[Verdict, str]


class Side(NamedTuple):
    """What one side's run showed."""

    fault: str | None  # why it has no result at all
    exit_code: int = 0
    why_no_pass: str | None = None
    cases: Sequence[Case] | None = None
    expects_report: bool = False
    output: str = ""
    was_refused: bool = False  # whether its failure, or else its output, shows that the confinement refused something


def _own_words(case: Case) -> str:
    """A failure without its stack and the source that pytest lists in it, where any text may stand."""
    lines = case.failure.splitlines()
    pytest_errors = [line for line in lines if line.startswith("E ")]
    if pytest_errors:
        message = lines[0]
        exception_name = lines[-1].rpartition(": ")[2]
        return "\n".join([message, *pytest_errors, exception_name])
    return "\n".join(line for line in lines if not _STACK_FRAME.match(line))


def _sign_of_surroundings(text: str) -> str | None:
    """Only the words that we looked for, since the rest of the line can hold secrets."""
    sign = _SURROUNDINGS.search(text)
    return re.sub(r" '.*'| '$|^: ", "", sign[0]) if sign else None


def _failed_cases(side: Side) -> list[Case]:
    return [case for case in side.cases or () if case.status == "failed"]


def _blame_on_surroundings(side: Side) -> str | None:
    failed = _failed_cases(side)
    failure_text = side.output
    if failed:
        failure_text = "\n".join(_own_words(case) for case in failed)
    if sign := _sign_of_surroundings(failure_text):
        return sign
    if unloaded := [case.name for case in failed if not case.is_test]:
        return f"{join_limited(unloaded, 3)} could not be loaded"
    if side.exit_code in (126, 127):
        return f"exit {side.exit_code}: a program is missing or not runnable"
    if side.expects_report and not failed:
        return side.why_no_pass
    return None


def reproducing_tests(before: Side, expect: str) -> list[Case]:
    reproducing = []
    for case in _failed_cases(before):
        words = _own_words(case)
        if case.is_test and expect in words and not _sign_of_surroundings(words):
            reproducing.append(case)
    return reproducing


def _not_fixed(before: Side, after: Side, expect: str) -> list[str]:
    """The names of the tests that showed the bug and do not pass now."""
    tests_by_name = Counter(case.full_name for case in before.cases or ())

    def identity(case: Case) -> tuple[str, ...]:
        # Groups count only where the name is shared: jest-junit renames a suite when its first test changes.
        if tests_by_name[case.full_name] > 1:
            return (case.full_name, *case.groups)
        return (case.full_name,)

    passed = {identity(case) for case in after.cases or () if case.status == "passed"}
    return [case.full_name for case in reproducing_tests(before, expect) if identity(case) not in passed]


def judge_before(before: Side, expect: str) -> Judgment | None:
    """None where the bug is reproduced."""
    if before.fault:
        return "not_applicable", f"before: the check {before.fault}"
    if before.why_no_pass is None:
        return (
            "unverified",
            "before: the check passes, so that commit already has the fix, or no test there shows the bug (see --with)",
        )
    if reproducing_tests(before, expect):
        return None
    if before.was_refused and (before.expects_report or expect not in before.output):
        return "not_applicable", f"before: the check {_REFUSED}"
    if blame := _blame_on_surroundings(before):
        return "not_applicable", f"before: the surroundings failed, not the code: {blame}"
    if before.expects_report or expect not in before.output:
        return "unverified", f'before: the check fails, but not with "{shorten(expect)}": {before.why_no_pass}'
    return None


def judge_after(before: Side, after: Side, expect: str) -> Judgment:
    if after.fault:
        return "not_applicable", f"after: the check {after.fault}"
    if after.why_no_pass and after.was_refused:
        return "not_applicable", f"after: the check {_REFUSED}"
    if after.why_no_pass and (blame := _blame_on_surroundings(after)):
        return "not_applicable", f"after: the surroundings failed, not the code: {blame}"
    if after.why_no_pass:
        return "unverified", f"after: the check still fails: {after.why_no_pass}"
    if before.was_refused and not after.was_refused:  # a refusal that a pass prints too is only a warning
        return "not_applicable", f"before: the check {_REFUSED}"
    if gone := _not_fixed(before, after, expect):
        return "unverified", f"after: what failed before is gone or skipped, not fixed: {join_limited(gone, 3)}"
    if not after.expects_report and expect in after.output:
        return "unverified", f'after: "{shorten(expect)}" is printed by a pass too, so it does not mark the failure'
    return "verified", f'it fails before with "{shorten(expect)}", and passes after'
