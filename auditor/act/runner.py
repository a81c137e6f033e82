"""Runs a project's allow-listed checks on its work tree, and makes each run's log entry."""

import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from auditor.act.check_command import Unstartable
from auditor.act.check_process import ProcessResult, run_check
from auditor.act.handed_report import read_handed_report
from auditor.act.identity import identity, without_local_paths
from auditor.act.log_writer import new_stamp
from auditor.act.output import Output
from auditor.act.round_trips import RoundTrips
from auditor.act.run_verdict import Allowance, failures, name_tests, remarks, why_it_failed
from auditor.act.test_runners import runner_of
from auditor.act.test_runners.shape import Selection
from auditor.judge.case_names import for_the_log, is_known_failure, whole_name
from auditor.judge.coverage import depends_on
from auditor.judge.flaky import after_retry
from auditor.judge.runs import count_cases
from auditor.model.log_format import RunLine, RunOutcome
from auditor.model.phrases import count, join_limited
from auditor.model.run import Case, NamedTests, Run
from auditor.read.clock import now_or
from auditor.read.files import Unreadable
from auditor.read.hidden import can_read, hidden_folders
from auditor.read.project import Project
from auditor.read.tree import Tree, read_tree
from auditor.system import cache

# Told what is going on, and for how many seconds, many times a second.
Progress = Callable[[str, float], None]
# Given a run's failed tests, says which of them were written before their code.
Excuse = Callable[[Sequence[Case]], Collection[Case]]
# Given a check's name, its known failures and all its tests, says which must pass all the same, and why.
Guard = Callable[[str, Sequence[Case], Sequence[Case]], Sequence[tuple[Case, str]]]


def ticker(progress: Progress | None, activity: str) -> Callable[[], None]:
    started_at = time.monotonic()

    def tick() -> None:
        if progress:
            progress(activity, time.monotonic() - started_at)

    return tick


class Runner:
    """Runs checks in turn on one state of a work tree."""

    def __init__(self, project: Project, now: int | None, progress: Progress | None) -> None:
        self.project = project
        self._round_trips = RoundTrips(project.root)
        self.tree: Tree = read_tree(project.root, project.config, run_filters=True)
        self.identity = identity(project)
        self.guard: Guard | None = None  # until there is one, no known failure is excused
        self._now = now
        self._progress = progress

    def content_of(self, name: str) -> str:
        """A hash of all that a check depends on."""
        config = self.project.config
        if not config.checks[name].paths:
            return self.tree.hash
        return self.tree.hash_of(depends_on(config.checks[name], config))

    def run(self, name: str, excuse: Excuse | None = None) -> Run:
        check = self.project.config.checks[name]
        earlier: Sequence[Case] = ()
        duration_s = 0.0
        tries = 0
        while True:
            tries += 1
            try:
                result, allowance = self._try(name, earlier, excuse)
            except Unstartable as error:
                return Run(self._entry(name, "unstartable"), f"could not start: {error}")
            duration_s += result.duration_s
            run = self._judge(name, result._replace(duration_s=duration_s), allowance, tries)
            if run.entry["outcome"] != "failed" or run.entry.get("void") or tries > check.retries:
                break
            earlier = result.cases or earlier
        self._add_process(run.entry, result)
        if check.hidden:
            return run
        output_file = cache.put("output", f"{run.entry['id']}.txt", result.output.kept)
        return run._replace(tail=result.output.tail, output=str(output_file) if output_file else None)

    def take_report(self, name: str, files: Sequence[Path], shown_as: str) -> Run:
        """Judges a check by a report that somebody else's run wrote."""
        try:
            cases = read_handed_report(files, self.project.root, self.tree)
        except Unreadable as error:
            return Run(self._entry(name, "failed"), f"failed: the report {shown_as} {error}", report=shown_as)
        result = ProcessResult("", 0, Output(), 0, cases, only_tests_failed=True)
        return self._judge(name, result, self.known_failures(name, cases), tries=1)._replace(report=shown_as)

    def known_failures(self, name: str, cases: Sequence[Case]) -> Allowance:
        check = self.project.config.checks[name]
        if self.guard is None or check.hidden or not check.known_failures:
            return Allowance()
        files = self.tree.endings
        listed = [case for case in cases if case.status == "failed" and is_known_failure(case, check, files)]
        objections = self.guard(name, listed, cases) if listed else ()
        refused = [case for case, _ in objections]
        reasons = {whole_name(case, files): reason for case, reason in objections}
        return Allowance(known=[case for case in listed if case not in refused], refused=reasons)

    def _start(self, name: str, earlier: Sequence[Case], only: Selection | None) -> ProcessResult:
        check = self.project.config.checks[name]
        hidden = list(hidden_folders(self.project).values())
        if check.hidden and not all(map(can_read, hidden)):
            raise Unstartable("this machine does not have the hidden folders")
        result = run_check(check, self.project.root, hidden, ticker(self._progress, f"running {name}"), only)
        if earlier and result.cases is not None:
            return result._replace(cases=after_retry(earlier, result.cases))
        return result

    def _allowance(self, name: str, result: ProcessResult, excuse: Excuse | None) -> Allowance:
        allowance = self.known_failures(name, result.cases or ())
        others = [case for case in failures(result) if case not in allowance.known]
        if excuse and others:
            excused = excuse(others)
            if all(case in excused for case in others):
                return allowance._replace(written_first=others)
        return allowance

    def _try(self, name: str, earlier: Sequence[Case], excuse: Excuse | None) -> tuple[ProcessResult, Allowance]:
        # A check may stop at its first failure, and leave others unseen. A Selection goes on past them.
        check = self.project.config.checks[name]
        if runner_of(check, self.project.root / check.cwd) is None:
            excuse = None
        only = Selection() if check.known_failures else None
        result = self._start(name, earlier, only)
        allowance = self._allowance(name, result, excuse)
        if allowance.written_first and only is None:
            result = self._start(name, earlier, Selection())
            allowance = self._allowance(name, result, excuse)
        return result, allowance

    def _outcome(self, result: ProcessResult, allowance: Allowance, tries: int) -> tuple[RunOutcome, str]:
        files = self.tree.endings if failures(result) else ()
        if why := why_it_failed(result, allowance, files):
            return "failed", f"failed: {why}" if tries == 1 else f"failed {tries} times: {why}"
        reason = "passed" if tries == 1 else f"passed on try {tries}"
        if excused := allowance.written_first:
            names = join_limited((case.name for case in excused), 3)
            reason += f", with {count(len(excused), 'failing test')} excused: {names}"
        return "passed", reason

    def _why_void(self) -> str | None:
        # Always against the first state, so that no check passes on content that an earlier one altered.
        later = read_tree(self.project.root, self.project.config, run_filters=True)
        if changed := self.tree.tracked_changes(later):
            return f"tracked files changed while it ran: {join_limited(changed, 3)}"
        if moved := self._round_trips.files(self.tree):
            return f"git changed files and put them back while it ran: {join_limited(moved, 3)}"
        return None

    def _judge(self, name: str, result: ProcessResult, allowance: Allowance, tries: int) -> Run:
        check = self.project.config.checks[name]
        entry = self._entry(name, "timed_out")
        entry["duration_ms"] = round(result.duration_s * 1000)
        if result.cases is not None:
            entry["counts"] = count_cases(result.cases)
        if tries > 1:
            entry["tries"] = tries
        if result.exit_code is None:
            cases = () if check.hidden else result.cases or ()
            return Run(entry, f"timed out after {check.timeout_s:g} s", cases)
        entry["outcome"], reason = self._outcome(result, allowance, tries)
        if void := self._why_void():
            also = f"; it also {reason}" if entry["outcome"] == "failed" else ""
            reason = f"was void, since {void}; run it again with nothing writing to them{also}"
            entry["outcome"] = "failed"
            entry["void"] = True
        if check.hidden:  # even a test's name would tell the agent what to aim at
            return Run(entry, "failed; its output is withheld" if entry["outcome"] == "failed" else reason)
        tests = name_tests(result, allowance, check, self.tree.endings) if result.cases else NamedTests()
        self._add_tests(entry, tests, result.cases or ())
        excused = allowance.written_first if entry["outcome"] == "passed" else ()
        return Run(entry, "; ".join([reason, *remarks(tests)]), result.cases or (), excused=excused, tests=tests)

    def _entry(self, name: str, outcome: RunOutcome) -> RunLine:
        check = self.project.config.checks[name]
        entry = RunLine(
            **new_stamp(now_or(self._now)),
            event="run",
            check=name,
            outcome=outcome,
            definition=check.definition,
            argv=[without_local_paths(word, self.project.root) for word in check.run],
            duration_ms=0,
            tree=self.tree.hash,
            **self.identity,
        )
        if check.paths:
            entry["content"] = self.content_of(name)
        return entry

    def _add_tests(self, entry: RunLine, tests: NamedTests, cases: Sequence[Case]) -> None:
        def loggable(names: Sequence[str]) -> list[str]:
            files = self.tree.endings
            by_name = {whole_name(case, files): case for case in cases}
            masked = [whole_name(by_name[name].masked(drop_brackets=True), files) for name in names]
            return for_the_log(without_local_paths(name, self.project.root) for name in masked)

        if tests.failed:
            entry["failed_tests"] = loggable(tests.failed)
        if tests.flaky:
            entry["flaky"] = loggable(tests.flaky)
        if tests.known_failures:
            entry["known_failures"] = loggable(tests.known_failures)

    def _add_process(self, entry: RunLine, result: ProcessResult) -> None:
        entry["program"] = without_local_paths(result.program, self.project.root)
        entry["stdout"] = result.output.stdout.hexdigest()
        entry["stderr"] = result.output.stderr.hexdigest()
        if result.exit_code is not None:
            entry["exit_code"] = result.exit_code
