"""The copies that a proof runs in. One has our switches. Another may show whether a failure is the project's own."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property

from auditor.act.check_command import Unstartable
from auditor.act.check_process import ProcessResult
from auditor.act.confining import folders_to_allow, shows_a_refusal
from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.act.endings import how_it_ended, why_it_could_not_start
from auditor.act.run_verdict import Allowance, failures, why_it_failed
from auditor.act.test_runners.shape import Selection, Sources, as_it_is
from auditor.judge.case_names import is_known_failure
from auditor.judge.coverage import depends_on
from auditor.knockout.change.files import Files
from auditor.knockout.languages import knocked_out
from auditor.knockout.languages.file_kinds import TEST_KINDS, kind_of
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.run.bench import Bench, Limits, Overrides
from auditor.knockout.run.record import CaseResult, RunResult
from auditor.knockout.run.suite import Suite
from auditor.knockout.run.switches import Switches
from auditor.knockout.run.warmth import Warmth, can_stay_warm
from auditor.model.config import Check
from auditor.model.limits import MIB
from auditor.model.reason import Reason, because
from auditor.model.run import Case
from auditor.read.project import Project

# With code taken out, a loop may fill the memory. Such a run gets this much, or so many times what the whole code took.
_MEMORY_BYTES = 2048 * MIB
_MEMORY_FACTOR = 4


def _not_started(error: object) -> RunResult:
    return RunResult(fault=because("could_not_start", error=str(error)), fault_kind="not_started")


def _confined_as(check: Check, build: Check) -> Check:
    return build._replace(
        sandbox=check.sandbox, confine=check.confine, may_write=check.may_write, may_connect=check.may_connect
    )


class ProofCopies:
    """Its runs raise OutOfTime and NoConfinement."""

    def __init__(
        self, project: Project, files: Files, knockouts: Sequence[Knockout], limits: Limits, cleanup: ExitStack
    ) -> None:
        self.project = project
        self._files = files
        self._limits = limits
        self._cleanup = cleanup
        self._altered = Bench(ScratchCopy(project, cleanup, "no_builds"), limits, is_altered=True)
        self._unaltered: dict[bool, Bench] = {}  # by whether it is built anew
        self.switches = Switches(self._altered.copy.lasting, self._source, self._altered.copy.write)
        self.switches.put_in(knockout for knockout in knockouts if knockout.kind != "file")
        self._builds: dict[Suite, list[Check]] = {}
        self._peak_memory = 0  # with nothing taken out
        self._always_refused: set[str] = set()  # the servers that tests try with nothing taken out
        self.build_fault: Reason | None = None

    def _source(self, path: str) -> bytes:
        return self._files.content(self._files.now, path)

    def _sources_for(self, check: Check) -> Sources:
        changed = list(filter(depends_on(check, self.project.config), self.switches.files))
        files = self._files
        return Sources(files.root, files.now, changed, files.text, lambda path: kind_of(path) in TEST_KINDS)

    def _aimed_at(self, bench: Bench, check: Check, suite: Suite | None) -> Check:
        aimed_at = suite.runner.aimed_at if suite else as_it_is
        return aimed_at(check, self._sources_for(check), bench)

    def conditions_of(self, check: Check) -> str | None:
        """None where no earlier proof can be trusted."""
        files = self._files
        paths = [path for path in files.now if kind_of(path) in ("source", "config", *TEST_KINDS)]
        texts = {files.root / path: text for path in paths if b"../" in (text := files.text(path))}
        return self._altered.copy.conditions_of(check, texts)

    def warmth_for(self, check: Check, suite: Suite) -> Warmth | None:
        """None where each run must be a process of its own. The caller closes it."""
        if not can_stay_warm(check, suite.runner, self._altered) or self._builds_for(check, suite):
            return None
        return Warmth(self._aimed_at(self._altered, check, suite), suite.runner, self._altered, self.switches)

    def _builds_for(self, check: Check, suite: Suite | None) -> list[Check]:
        if suite is None:
            return []
        if suite not in self._builds:
            self._builds[suite] = suite.runner.builds(check, self._sources_for(check))
        return [_confined_as(check, build) for build in self._builds[suite]]

    @cached_property
    def _path_endings(self) -> set[str]:
        """Each file's path, with and without its leading folders."""
        steps_of_files = [path.split("/") for path in self._files.now]
        return {"/".join(steps[start:]) for steps in steps_of_files for start in range(len(steps))}

    def is_known_failure(self, case: Case, check: Check) -> bool:
        return bool(check.known_failures) and is_known_failure(case, check, self._path_endings)

    def _observed(self, result: ProcessResult, check: Check, suite: Suite | None) -> RunResult:
        if result.exit_code is None:
            timed_out = because("timed_out_after", seconds=round(check.timeout_s))
            cap = because("hit_a_cap", cap=result.memory_fault) if result.memory_fault else timed_out
            return RunResult(fault=cap, fault_kind="cap")
        if result.report_fault:
            fault = because("no_report", fault=result.report_fault, ending=how_it_ended(result))
            if why_it_could_not_start(result):
                return RunResult(fault=fault, fault_kind="not_started")
            return RunResult(fault=fault, fault_kind="no_report", exits_zero=result.exit_code == 0)
        known = [case for case in failures(result) if self.is_known_failure(case, check)]
        passed = why_it_failed(result, Allowance(known), ()) is None
        results = list(map(suite.result_of, result.cases or ())) if suite else []
        return RunResult(results, duration_s=result.duration_s, passed=passed, exits_zero=result.exit_code == 0)

    def _overrides(self, knockouts: Sequence[Knockout]) -> Overrides:
        """A file in which some knock-out has no switch is written anew. It has no switches then."""
        by_path: dict[str, dict[str, Knockout]] = defaultdict(dict)
        for knockout in knockouts:
            by_path[knockout.path].setdefault(knockout.key, knockout)
        overrides = {}
        for path, by_key in by_path.items():
            if not all(map(self.switches.has_switch, by_key.values())):
                overrides[path] = knocked_out(path, self._source(path), list(by_key.values()))
        return overrides

    def _prepare(self, builds: list[Check], overrides: Overrides, rebuilds: bool) -> Reason | None:
        """Gives the reason, if the overrides break a build that worked without them."""
        self.switches.turn_on(())  # a build may run the code
        if not rebuilds and (failed := self._altered.build(builds, {})):
            # Most tests need no build, so they are still tried. Those that do will not load the copy's code.
            self.build_fault = because("build_failed", ending=how_it_ended(failed))
        for path, data in overrides.items():
            self._altered.copy.write(path, data)
        if rebuilds and (failed := self._altered.build(builds, overrides)) and not self.build_fault:
            return because("build_failed", ending=how_it_ended(failed))
        return None

    def _marked_if_refused(self, result: CaseResult, check: Check) -> CaseResult:
        if result.failure and shows_a_refusal(result.case.failure, check, self._altered.copy):
            return result._replace(failure=result.failure._replace(kind="refused"))
        return result

    def run(
        self,
        check: Check,
        suite: Suite,
        only: Selection,
        knockouts: Sequence[Knockout] = (),
        rebuilds: bool = False,
        warmth: Warmth | None = None,
    ) -> RunResult:
        """In the altered copy. `rebuilds` says whether built code must show the knock-outs too.

        With `warmth`, the run is a warm one if it can be.
        """
        overrides = self._overrides(knockouts)
        start = warmth.start_for(knockouts) if warmth else "fresh"
        if warmth is None or start == "fresh":
            return self._run(check, suite, only, knockouts, overrides, rebuilds)
        seen = self._run(check, suite, only, knockouts, overrides, rebuilds, warmth)
        ran_old_text = not seen.loaded.isdisjoint(overrides)  # a file that was written anew has no probe
        if seen.fault_kind != "no_report" and not ran_old_text:
            return seen._replace(start=start)
        seen = self._run(check, suite, only, knockouts, overrides, rebuilds)
        if not seen.fault or not knockouts:  # so it was not the missing code that spoilt the warm run
            warmth.give_up()
        return seen

    def run_with_files(self, check: Check, suite: Suite, only: Selection, overrides: Overrides) -> RunResult:
        """With nothing taken out, and with other texts for some files."""
        return self._run(check, suite, only, (), overrides, rebuilds=False)

    def _as_it_should_be(self, path: str) -> bytes | None:
        return self.switches.files.get(path) or (self._source(path) if path in self._files.now else None)

    def _run(
        self,
        check: Check,
        suite: Suite,
        only: Selection,
        knockouts: Sequence[Knockout],
        overrides: Overrides,
        rebuilds: bool,
        warmth: Warmth | None = None,
    ) -> RunResult:
        most_memory = max(_MEMORY_BYTES, _MEMORY_FACTOR * self._peak_memory) if knockouts else None
        self._altered.taken_out = [knockout.id for knockout in knockouts]
        try:
            if fault := self._prepare(self._builds_for(check, suite), overrides, rebuilds and bool(overrides)):
                return RunResult(fault=fault, fault_kind="no_report")
            switched = [knockout for knockout in knockouts if knockout.path not in overrides]
            if warmth:
                result = warmth.run(check, only, switched, most_memory)
            else:
                self.switches.turn_on(switched)
                result = self._altered.start(self._aimed_at(self._altered, check, suite), only, most_memory)
        except Unstartable as error:
            return _not_started(error)
        finally:
            for path in overrides:
                self._altered.copy.write(path, self._as_it_should_be(path))
        if not knockouts:
            self._peak_memory = max(self._peak_memory, result.peak_memory)
            self._always_refused |= result.refused_servers
        seen = self._observed(result, check, suite)
        results = [self._marked_if_refused(found, check) for found in seen.results]
        kinds = {found.failure.kind for found in results if found.failure}
        # Altered code tried a new server, and tests failed, but none of them says that it was refused.
        if kinds and "refused" not in kinds and not result.refused_servers <= self._always_refused:
            return RunResult(fault=because("caught_a_refusal"), fault_kind="refusal")
        hits, loaded = self.switches.read_hits()
        return seen._replace(results=results, hits=hits, loaded=loaded)

    def run_unaltered(self, check: Check, suite: Suite | None, only: Selection | None) -> RunResult:
        """The project's own code, in a copy that no altered code has run in.

        That copy shares no build with the altered one. If we do not build it, it has the user's own build output.
        """
        builds = self._builds_for(check, suite)
        if bool(builds) not in self._unaltered:
            copy = ScratchCopy(self.project, self._cleanup, "no_builds" if builds else "all")
            self._unaltered[bool(builds)] = Bench(copy, self._limits, is_altered=False)
        bench = self._unaltered[bool(builds)]
        try:
            bench.build(builds, {})
            result = bench.start(self._aimed_at(bench, check, suite), only)
        except Unstartable as error:
            return _not_started(error)
        folders = folders_to_allow(result, check, bench.copy, self.project.root)
        return self._observed(result, check, suite)._replace(folders_refused=folders)
