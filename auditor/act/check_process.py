"""Runs one check in one folder, and reads what it reported. Every check that the auditor runs goes through here."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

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


def _confined(
    command: Command, output: Output, tick: Callable[[], None], most_memory: int | None, scratch: Path
) -> ProcessResult:
    from auditor.system.memory import MemoryWatch  # no other run needs to load it

    watch = MemoryWatch(most_memory)
    result = _supervised(command, output, tick, watch.must_stop)
    result = result._replace(peak_memory=watch.peak_bytes, refused_servers=mechanisms.refused_servers(scratch))
    if why := mechanisms.why_not_started(scratch):
        raise Unstartable(f'"{command.name}": {why}')
    if watch.was_passed:
        return result._replace(exit_code=None, memory_fault=f"it used over {watch.most_bytes // MIB:,} MiB of memory")
    if mechanisms.filled_its_stand_ins(scratch):
        return result._replace(exit_code=None, memory_fault="it filled the space for its writes outside the copy")
    return result


def _stamps(check: Check, folder: Path, own_report: Path) -> dict[Path, FileStamp]:
    try:
        return report_stamps(folder, check.junit, own_report)
    except Unreadable as error:
        raise Unstartable(f"its report {error}") from error


def _with_cases(result: ProcessResult, fresh_reports: Sequence[Path], root: Path) -> ProcessResult:
    if not fresh_reports:
        return result._replace(report_fault="it wrote no fresh report")
    try:
        cases = read_cases(fresh_reports, root)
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
    check: Check,
    root: Path,
    hidden: Sequence[Path],
    tick: Callable[[], None],
    only: Selection | None = None,
    in_copy: InCopy | None = None,
) -> ProcessResult:
    """`hidden` are the folders that a sandbox masks. A check whose runner we do not know runs whole, despite `only`."""
    folder = root / check.cwd
    if not folder.is_dir():
        raise Unstartable(f'its `cwd`, "{check.cwd}", is not a folder')
    if inside(root, folder) is None:
        raise Unstartable(f'its `cwd`, "{check.cwd}", leads out of the project')
    if "--no-sync" in check.run and (install := missing_install(check, folder)):  # or uv would make an empty one
        raise Unstartable(f"it has no environment yet: run `{install}`")
    as_written = check
    test_runner = runner_of(check, folder)
    needs_cases = only is not None and only.needs_cases
    if test_runner and test_runner.with_report and needs_cases and not check.reports_tests:
        check = test_runner.with_report(check)
    with temporary_folder("auditor-") as scratch:
        launch = Launch(check, command_words(check, folder), folder, scratch)
        reads_output = False
        if test_runner:
            if only is not None:
                check = test_runner.narrow(launch, only)
            check = test_runner.prepare(launch._replace(check=check))
            reads_output = needs_cases and test_runner.read_output is not None and not check.reports_tests
        if loan := find_loan(check, folder):
            check = aimed_at_borrower(check, loan, scratch)
        own_report = scratch / OWN_REPORT
        command = command_for(check, root, scratch, hidden, in_copy)

        stamps_before = _stamps(check, folder, own_report)
        output = Output(whole_up_to=REPORT_BYTES if reads_output else 0)
        if in_copy and in_copy.mechanism:
            result = _confined(command, output, tick, in_copy.most_memory, scratch)
        else:
            result = _supervised(command, output, tick, lambda pid: False)
        if not check.reports_tests and not reads_output:
            return result
        result = result._replace(only_tests_failed=only_tests_failed(as_written, folder, result.exit_code))
        if test_runner and reads_output:
            return _with_printed_cases(result, test_runner, launch)
        stamps_after = _stamps(check, folder, own_report)
        fresh_reports = [file for file, stamp in stamps_after.items() if stamps_before.get(file) != stamp]
        return _with_cases(result, fresh_reports, root)
