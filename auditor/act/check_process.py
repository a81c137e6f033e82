"""Runs one check in one folder, and reads what it reported. Every check that the auditor runs goes through here."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auditor.act.borrowing import aimed_at_borrower, find_loan
from auditor.act.check_command import OWN_REPORT, Command, InCopy, Unstartable, command_for
from auditor.act.copying.folders import temporary_folder
from auditor.act.copying.python_environments import missing_install
from auditor.act.output import Output
from auditor.act.reports import FileStamp, report_stamps
from auditor.act.test_runners import command_words, only_tests_failed, runner_of
from auditor.act.test_runners.shape import Launch, Printed, Selection, TestRunner
from auditor.judge.flaky import with_runners_retries
from auditor.judge.runs import why_no_pass
from auditor.model.config import Check
from auditor.model.limits import MIB, REPORT_BYTES
from auditor.model.run import Case
from auditor.read.files import Unreadable, inside
from auditor.read.runner_report import read_cases
from auditor.system.confinement import mechanisms
from auditor.system.process import MustStop, supervise

if TYPE_CHECKING:
    from auditor.system.memory import MemoryWatch


class ProcessResult(NamedTuple):
    program: str
    exit_code: int | None  # None where it hit a limit
    output: Output
    duration_s: float
    cases: list[Case] | None = None  # None where no report was read
    report_fault: str | None = None  # why not, if the check declares one
    only_tests_failed: bool = False  # whether its exit code says that, and nothing worse
    memory_fault: str | None = None  # if the limit that it hit was not that of time
    peak_memory: int = 0  # in bytes, of a confined run
    refused_servers: frozenset[str] = frozenset()  # those that a confined run tried to connect to

    def why_no_pass(self, changed_files: Sequence[str] = ()) -> str | None:
        if self.exit_code is None:
            return self.memory_fault or "it timed out"
        return why_no_pass(self.exit_code, self.cases, self.report_fault, changed_files, self.output.text)


def _supervised(command: Command, output: Output, tick: Callable[[], None], must_stop: MustStop) -> ProcessResult:
    started_at = time.monotonic()
    try:
        exit_code = supervise(
            command.argv, command.folder, command.env, command.timeout_s, output.sinks, tick, must_stop
        )
    except OSError as error:
        raise Unstartable(f'"{command.name}": {error.strerror}') from error
    return ProcessResult(command.program, exit_code, output, time.monotonic() - started_at)


def with_limits(result: ProcessResult, watch: "MemoryWatch", scratch: Path, filled_stand_ins: bool) -> ProcessResult:
    """Adds what a confined run used and was refused. One that hit a limit has no exit code."""
    result = result._replace(peak_memory=watch.peak_bytes, refused_servers=mechanisms.refused_servers(scratch))
    if watch.was_passed:
        return result._replace(exit_code=None, memory_fault=f"it used over {watch.most_bytes // MIB:,} MiB of memory")
    if filled_stand_ins:
        return result._replace(exit_code=None, memory_fault="it filled the space for its writes outside the copy")
    return result


def _confined(
    command: Command, output: Output, tick: Callable[[], None], most_memory: int | None, scratch: Path
) -> ProcessResult:
    from auditor.system.memory import MemoryWatch  # no other run needs to load it

    watch = MemoryWatch(most_memory)
    result = _supervised(command, output, tick, watch.must_stop)
    if why := mechanisms.why_not_started(scratch):
        raise Unstartable(f'"{command.name}": {why}')
    return with_limits(result, watch, scratch, mechanisms.filled_its_stand_ins(scratch))


class Reports:
    """Finds and reads those that one run writes. Make it before that run."""

    def __init__(self, launch: Launch, root: Path) -> None:
        self._launch = launch
        self._root = root
        self._stamps_before = self._stamps()

    def _stamps(self) -> dict[Path, FileStamp]:
        check, _, folder, scratch = self._launch
        try:
            return report_stamps(folder, check.junit, scratch / OWN_REPORT)
        except Unreadable as error:
            raise Unstartable(f"its report {error}") from error

    def added_to(self, result: ProcessResult) -> ProcessResult:
        fresh_reports = [file for file, stamp in self._stamps().items() if self._stamps_before.get(file) != stamp]
        if not fresh_reports:
            return result._replace(report_fault="it wrote no fresh report")
        try:
            cases = read_cases(fresh_reports, self._root)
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


def folder_to_run_in(check: Check, root: Path) -> Path:
    folder = root / check.cwd
    if not folder.is_dir():
        raise Unstartable(f'its `cwd`, "{check.cwd}", is not a folder')
    if inside(root, folder) is None:
        raise Unstartable(f'its `cwd`, "{check.cwd}", leads out of the project')
    if "--no-sync" in check.run and (install := missing_install(check, folder)):  # or uv would make an empty one
        raise Unstartable(f"it has no environment yet: run `{install}`")
    return folder


def launch_of(check: Check, folder: Path, scratch: Path, only: Selection | None) -> Launch:
    """With all that its runner needs to run those tests, and to report them."""
    test_runner = runner_of(check, folder)
    if test_runner and test_runner.with_report and only and only.needs_cases and not check.reports_tests:
        check = test_runner.with_report(check)
    launch = Launch(check, command_words(check, folder), folder, scratch)
    if test_runner:
        if only is not None:
            launch = launch._replace(check=test_runner.narrow(launch, only))
        launch = launch._replace(check=test_runner.prepare(launch))
    if loan := find_loan(launch.check, folder):
        launch = launch._replace(check=aimed_at_borrower(launch.check, loan, scratch))
    return launch


def run_check(
    check: Check,
    root: Path,
    hidden: Sequence[Path],
    tick: Callable[[], None],
    only: Selection | None = None,
    in_copy: InCopy | None = None,
) -> ProcessResult:
    """`hidden` are the folders that a sandbox masks. A check whose runner we do not know runs whole, despite `only`."""
    folder = folder_to_run_in(check, root)
    test_runner = runner_of(check, folder)
    with temporary_folder("auditor-") as scratch:
        launch = launch_of(check, folder, scratch, only)
        can_read_output = bool(test_runner and test_runner.read_output and only and only.needs_cases)
        reads_output = can_read_output and not launch.check.reports_tests
        command = command_for(launch.check, root, scratch, hidden, in_copy)

        reports = Reports(launch, root)
        output = Output(whole_up_to=REPORT_BYTES if reads_output else 0)
        if in_copy and in_copy.mechanism:
            result = _confined(command, output, tick, in_copy.most_memory, scratch)
        else:
            result = _supervised(command, output, tick, lambda pid: False)
        if not launch.check.reports_tests and not reads_output:
            return result
        result = result._replace(only_tests_failed=only_tests_failed(check, folder, result.exit_code))
        if test_runner and reads_output:
            return _with_printed_cases(result, test_runner, launch)
        return reports.added_to(result)
