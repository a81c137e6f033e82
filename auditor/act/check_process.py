"""Runs one check in one folder, and reads what it reported. Every check that the auditor runs goes through here."""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.act.borrowing import aimed_at_borrower, find_loan
from auditor.act.output import Output
from auditor.act.reports import FileStamp, report_stamps
from auditor.act.test_runners import command_words, only_tests_failed, runner_of
from auditor.act.test_runners.shape import Launch, Printed, Selection, TestRunner
from auditor.judge.flaky import with_runners_retries
from auditor.judge.runs import why_no_pass
from auditor.model.config import JUNIT_PLACEHOLDER, Check
from auditor.model.limits import REPORT_BYTES
from auditor.model.run import Case
from auditor.read.files import Unreadable, inside
from auditor.read.junit import read_cases
from auditor.system.bubblewrap import NoSandbox, around_check
from auditor.system.process import find_program, supervise

# Python trusts bytecode whose source has the same size and second, so it could run the code from before a quick edit.
_DEFAULT_ENV = {"PYTHONDONTWRITEBYTECODE": "1"}
_ROOT_OF_RUNNING_CHECK = "_AUDITOR_CHECK_ROOT"


class Unstartable(Exception):
    """The message is a phrase that can follow "could not start:"."""


class ProcessResult(NamedTuple):
    program: str
    exit_code: int | None  # None after a timeout
    output: Output
    duration_s: float
    cases: list[Case] | None = None  # None where no report was read
    report_fault: str | None = None  # why not, if the check declares one
    only_tests_failed: bool = False  # whether its exit code says that, and nothing worse

    def why_no_pass(self, changed_files: Sequence[str] = ()) -> str | None:
        if self.exit_code is None:
            return "it timed out"
        return why_no_pass(self.exit_code, self.cases, self.report_fault, changed_files, self.output.text)


def is_inside_a_check_of(root: Path) -> bool:
    """Whether one of this project's checks started this process."""
    return os.environ.get(_ROOT_OF_RUNNING_CHECK) == os.path.realpath(root)


def _find_program(check: Check, folder: Path) -> str:
    name = check.run[0]
    program = find_program(name, folder, check.env)
    if program is None:
        why = "missing or not runnable" if "/" in name else "not on PATH"
        raise Unstartable(f'"{name}" is {why}; install it, or correct the check\'s `run` in the config')
    return program


def _sandbox_prefix(check: Check, program: str, root: Path, scratch: Path, hidden: Sequence[Path]) -> list[str]:
    if not check.sandbox:
        return []
    try:
        named = [os.path.realpath(program), program, *check.run, *check.env.values(), *map(str, hidden)]
        return around_check(root, scratch, [] if check.hidden else list(hidden), check.cwd, named)
    except NoSandbox as error:
        raise Unstartable(f"it needs a sandbox, and {error}") from error


def _stamps(check: Check, folder: Path, own_report: Path) -> dict[Path, FileStamp]:
    try:
        return report_stamps(folder, check.junit, own_report)
    except Unreadable as error:
        raise Unstartable(f"its report {error}") from error


def _with_cases(result: ProcessResult, fresh_reports: Sequence[Path]) -> ProcessResult:
    if not fresh_reports:
        return result._replace(report_fault="it wrote no fresh JUnit report")
    try:
        cases = read_cases(fresh_reports)
    except Unreadable as error:
        return result._replace(report_fault=f"its report {error}")
    return result._replace(cases=with_runners_retries(cases) if result.exit_code == 0 else cases)


def _with_printed_cases(result: ProcessResult, test_runner: TestRunner, launch: Launch) -> ProcessResult:
    assert test_runner.read_output
    try:
        printed = Printed(*result.output.whole_streams())
        return result._replace(cases=test_runner.read_output(launch, printed))
    except Unreadable as error:
        return result._replace(report_fault=f"its output {error}")


def run_check(
    check: Check, root: Path, hidden: Sequence[Path], tick: Callable[[], None], only: Selection | None = None
) -> ProcessResult:
    """`hidden` are the folders that a sandbox masks. A check whose runner we do not know runs whole, despite `only`."""
    folder = root / check.cwd
    if not folder.is_dir():
        raise Unstartable(f'its `cwd`, "{check.cwd}", is not a folder')
    if inside(root, folder) is None:
        raise Unstartable(f'its `cwd`, "{check.cwd}", leads out of the project')
    as_written = check
    with tempfile.TemporaryDirectory(prefix="auditor-", ignore_cleanup_errors=True) as scratch_name:
        scratch = Path(scratch_name)
        test_runner = None if only is None else runner_of(check, folder)
        launch = Launch(check, command_words(check, folder), folder, scratch)
        reads_output = False
        if test_runner and only is not None:
            check = test_runner.narrow(launch, only)
            reads_output = only.needs_cases and test_runner.read_output is not None and not check.reports_tests
        if loan := find_loan(check, folder):
            check = aimed_at_borrower(check, loan, scratch)
        own_report = scratch / "junit.xml"
        program = _find_program(check, folder)
        arguments = [word.replace(JUNIT_PLACEHOLDER, str(own_report)) for word in check.run[1:]]
        env = {name: value.replace(JUNIT_PLACEHOLDER, str(own_report)) for name, value in check.env.items()}
        env[_ROOT_OF_RUNNING_CHECK] = os.path.realpath(root)
        argv = [*_sandbox_prefix(check, program, root, scratch, hidden), program, *arguments]

        stamps_before = _stamps(check, folder, own_report)
        output = Output(whole_up_to=REPORT_BYTES if reads_output else 0)
        started_at = time.monotonic()
        try:
            exit_code = supervise(argv, folder, {**_DEFAULT_ENV, **env}, check.timeout_s, output.sinks, tick)
        except OSError as error:
            raise Unstartable(f'"{check.run[0]}": {error.strerror}') from error
        result = ProcessResult(program, exit_code, output, time.monotonic() - started_at)
        if not check.reports_tests and not reads_output:
            return result
        result = result._replace(only_tests_failed=only_tests_failed(as_written, folder, exit_code))
        if test_runner and reads_output:
            return _with_printed_cases(result, test_runner, launch)
        stamps_after = _stamps(check, folder, own_report)
        return _with_cases(result, [file for file, stamp in stamps_after.items() if stamps_before.get(file) != stamp])
