"""Joins the stages of a proof, for `prove`, `finish` and `gate` alike."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from auditor.act.kept import Kept
from auditor.act.runner import Progress
from auditor.act.test_runners import TEST_RUNNERS
from auditor.judge.backing import claim_of
from auditor.judge.change import match_tasks
from auditor.judge.comparison import new_claims, outline
from auditor.judge.status import compute_status
from auditor.knockout.change.base import before_first_commit, choose_base
from auditor.knockout.change.checksum import content_checksum
from auditor.knockout.change.files import Files
from auditor.knockout.change.lines import lines_of
from auditor.knockout.change.tasks import Claims, read_tasks_and_change
from auditor.knockout.change.tree import searchable
from auditor.knockout.concerns.hollow_test import hollow_tests
from auditor.knockout.cut import cut_by_task
from auditor.knockout.languages import knocked_out
from auditor.knockout.measured import Measured
from auditor.knockout.owners import after_a_run, find_owners
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.report import parents_backing, report_on
from auditor.knockout.run.bench import Limits
from auditor.knockout.run.measure import Job, measure
from auditor.knockout.run.remembered import Reuse
from auditor.knockout.run.suite import Suite
from auditor.knockout.status.reading import ChangeReading, reading_of
from auditor.model.backing import Claim, Proving
from auditor.model.cut import ChangedText, Cut
from auditor.model.review import Review
from auditor.model.run import Case, Run
from auditor.model.status import SpecStatus
from auditor.model.task import TaskKey
from auditor.read.commit import Commit
from auditor.read.discover import is_record
from auditor.read.project import Project


class Prover:
    """One change, from its base to the work tree. Where there is no git or no such base, that is a UsageError."""

    def __init__(
        self,
        project: Project,
        specs: Sequence[SpecStatus],
        ref: str | None,
        is_closing: bool,
        from_start_of: Sequence[str] = (),
        review: Review | None = None,
    ) -> None:
        """`from_start_of` are lists. The change then starts just before the first of them was committed."""
        self._is_closing = is_closing
        self._project = project
        self._specs = specs
        self._review = review
        self._reply = review.file if review else None
        self._lists = [spec.path for spec in specs]
        self._files = Files(project.root, self._lists, self._reply)
        if from_start_of:
            self.base = before_first_commit(self._files, from_start_of)
        else:
            self.base = choose_base(self._files, self._lists, ref, is_closing)

    @cached_property
    def _specs_at_base(self) -> list[SpecStatus]:
        if self.base.commit is None:
            return []
        commit = Commit(self._project.root, self.base.commit, self.base.name)
        lists = sorted({*commit.lists([self._project.config]), *(set(self._lists) & commit.files.keys())})
        return [compute_status(spec) for spec in commit.specs(lists)]

    @cached_property
    def _reworded(self) -> set[TaskKey]:
        """Tasks that were done before the change, in other words."""
        reworded = set()
        for _, old, path, now in match_tasks(self._specs_at_base, self._specs):
            if path and now and old.claims_done and old.task.wording != now.task.wording:
                reworded.add((path, now.id))
        return reworded

    @cached_property
    def new_claims(self) -> list[TaskKey]:
        """Since the base, parents included. A task that is only reworded is none."""
        claims = new_claims(outline(self._specs_at_base), outline(self._specs))
        listed = {(spec.path, task.id) for spec in self._specs for task in spec.tasks if task.state != "skipped"}
        return [key for key in claims if key in listed and key not in self._reworded]

    def _ownership(self, claims: Sequence[Claim]) -> Ownership:
        """The tasks that were claimed earlier in the change take part too, or their code would be free to take."""
        statuses = {(spec.path, task.id): (spec, task) for spec in self._specs for task in spec.tasks}
        examined = {(claim.path, claim.task): claim for claim in claims}
        since_base = {key: claim_of(*statuses[key]) for key in self.new_claims} | examined
        every_claim = Claims(since_base, examined.keys(), self._reworded)
        return find_owners(*read_tasks_and_change(self._files, self._specs, every_claim, self.base.commit))

    def written_first(self, claims: Sequence[Claim], failed: Sequence[Case]) -> dict[TaskKey, list[Case]]:
        """Of these failures, the new tests of each task that asks for tests, and closes now or closed with them red."""
        found: dict[TaskKey, list[Case]] = defaultdict(list)
        suites = [Suite(self._files, runner) for runner in TEST_RUNNERS]
        keys = [{key for suite in suites for key in suite.result_of(case).keys} for case in failed]
        ownership = self._ownership(claims)
        for task in ownership.tasks:
            if task.claim and (task.is_examined or task.claim.red):
                new_tests = {test.key for test in ownership.of(task).tests if test.is_new and task.writes_tests}
                if cases := [case for case, its_keys in zip(failed, keys, strict=True) if its_keys & new_tests]:
                    found[task.key] = cases
        for spec in self._specs:  # those that closed before the base
            for status in spec.tasks:
                red = claim_of(spec, status).red if status.state == "closed" else ()
                if red and (spec.path, status.id) not in found:
                    found[spec.path, status.id] += [case for case in failed if case.bare_name in red]
        return {key: cases for key, cases in found.items() if cases}

    def _report(
        self, claims: Sequence[Claim], reading: ChangeReading, measured: Measured, kept: Kept | None
    ) -> Proving:
        if kept:
            for knockout in dict.fromkeys([*reading.planned_knockouts, *measured.knockouts]):
                source = self._files.content(self._files.now, knockout.path)
                kept.save_diff(knockout.id, knockout.path, source, knocked_out(knockout.path, source, [knockout]))
        proving = report_on(self.base, reading, measured, self._project.config, self._is_closing, self._review)
        return replace(
            proving,
            parents=parents_backing(self._specs, claims, proving.tasks),
            checksum=content_checksum(self._files, self._lists, self._reply),
            cut=Cut() if self._is_closing else self._cut(reading, measured, proving),
        )

    def _cut(self, reading: ChangeReading, measured: Measured, proving: Proving) -> Cut:
        """Only files that git tracks or does not ignore are read."""
        change = reading.ownership.change
        cut = cut_by_task(reading, measured)
        of_tasks = [excerpt.path for excerpts in cut.of_tasks.values() for excerpt in excerpts]
        pointed_at = [place.path for proof in proving.tasks for place in proof.places]
        texts = {}
        for path in dict.fromkeys([*change.files, *of_tasks, *pointed_at]):
            data = searchable(self._files, self._files.now, path)
            how = change.files[path].how if path in change.files else ""
            removed = {index + 1: lines for index, lines in change.removed.get(path, {}).items()}
            new = {line.number for line in change.added.get(path, ())}
            texts[path] = ChangedText(lines_of(data) if data else (), how, removed, new)
        return replace(cut, texts=texts)

    def read(self, claims: Sequence[Claim], kept: Kept | None) -> Proving:
        """All that can be told with no run."""
        return self._report(claims, reading_of(self._ownership(claims), Measured()), Measured(), kept)

    def prove(
        self,
        claims: Sequence[Claim],
        runs: Mapping[str, Run] | None,
        progress: Progress | None,
        kept: Kept | None = None,
        reuses: bool = False,
    ) -> Proving:
        """`runs` are the checks that have just run on this content, if any have.

        `reuses` lets what earlier proofs showed stand in for runs, where it still holds.
        """
        ownership = self._ownership(claims)
        reading = reading_of(ownership, Measured())
        job = Job(
            change=ownership.change,
            base=self._files.at(self.base.commit) if reading.signs else None,
            hollow_tests={test.key for test in hollow_tests(ownership.change)},
            goals=reading.all_goals,
            test_tags={tag for task in reading.signs for tag in task.test_tags},
            needs_checks=reading.needs_checks,
            real_runs=runs,
            reuse=Reuse(self.base.commit, is_record(self._lists)) if reuses else None,
        )
        limits = Limits(self._project.config.prove_timeout_s, progress, kept)
        measured = measure(job, self._project, self._files, limits)
        if measured.interrupted and self._is_closing:
            raise KeyboardInterrupt  # half a proof closes nothing
        ownership = after_a_run(ownership, measured.hits)
        return self._report(claims, reading_of(ownership, measured), measured, kept)
