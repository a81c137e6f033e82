"""Joins the steps of proving, for `prove`, `finish` and `gate` alike."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from auditor.act.kept_output import KeptOutput
from auditor.act.runner import Progress
from auditor.act.test_runners import TEST_RUNNERS
from auditor.judge.backing import claim_of
from auditor.judge.change import match_tasks
from auditor.judge.comparison import new_claims, outline
from auditor.judge.status import compute_status
from auditor.knockout.change.base import choose_base
from auditor.knockout.change.files import Files
from auditor.knockout.change.steps import read_steps
from auditor.knockout.owners.cast import Cast, cast_of
from auditor.knockout.run.copy_runs import Session
from auditor.knockout.run.lab import Lab
from auditor.knockout.run.suite import Suite
from auditor.knockout.status.examination import Examination
from auditor.knockout.status.rows import parents_backing
from auditor.model.backing import WORST_FIRST, Claim, Proving
from auditor.model.gate import TaskKey
from auditor.model.run import Case, Run
from auditor.model.status import SpecStatus
from auditor.read.commit import Commit
from auditor.read.project import Project


class Prover:
    """One change, from its base to the work tree. Where there is no git or no such base, that is a UsageError."""

    def __init__(self, project: Project, specs: Sequence[SpecStatus], ref: str | None, is_closing: bool) -> None:
        self._project = project
        self._specs = specs
        self._files = Files(project.root)
        self._lists = [spec.path for spec in specs]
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

    def _cast(self, claims: Sequence[Claim]) -> Cast:
        """The tasks that were claimed earlier in the change take part too, or their code would be free to take."""
        statuses = {(spec.path, task.id): (spec, task) for spec in self._specs for task in spec.tasks}
        every_claim = {key: claim_of(*statuses[key]) for key in self.new_claims}
        every_claim.update({(claim.path, claim.task): claim for claim in claims})
        steps = read_steps(self._files, self._lists, self.base.commit)
        examined = {(claim.path, claim.task) for claim in claims}
        return cast_of(self._files, self._specs, every_claim, examined, steps, self.base.commit)

    def written_first(self, claims: Sequence[Claim], failed: Sequence[Case]) -> dict[TaskKey, list[Case]]:
        """Of these failures, the new tests of each task that asks for tests, and closes now or closed with them red."""
        found: dict[TaskKey, list[Case]] = defaultdict(list)
        suites = [Suite(self._files, runner) for runner in TEST_RUNNERS]
        for party in self._cast(claims).parties:
            if party.claim and (party.is_examined or party.claim.red):
                new_tests = {test.key for test in (*party.own_tests, *party.shared_tests) if test.old is None}
                for case in failed:
                    if any(suite.keys_of(case) & new_tests for suite in suites):
                        found[party.path, party.task.id].append(case)
        for spec in self._specs:  # those that closed before the base
            for status in spec.tasks:
                red = claim_of(spec, status).red if status.state == "closed" else ()
                if red and (spec.path, status.id) not in found:
                    found[spec.path, status.id] += [case for case in failed if case.bare_name in red]
        return {key: cases for key, cases in found.items() if cases}

    def prove(
        self,
        claims: Sequence[Claim],
        runs: Mapping[str, Run] | None,
        progress: Progress | None,
        kept: KeptOutput | None = None,
    ) -> Proving:
        """`runs` are the checks that have just run on this content, if any have."""
        cast = self._cast(claims)
        examination = Examination(cast, self._project.config, self._reworded)
        test_tags = {tag for party in cast.parties if party.is_examined for tag in party.task.tagged("test")}
        lab = Lab(self._project, self._files, self._files.at(self.base.commit), cast.change, runs, test_tags)
        session = Session(self._project.config.prove_timeout_s, progress, kept)
        report = lab.answer(examination.questions, examination.needs_checks, session)
        rows = examination.rows(report)
        return Proving(
            base=self.base.name,
            base_commit=self.base.commit,
            tasks=sorted(rows, key=lambda row: WORST_FIRST.index(row.backing.status)),
            parents=parents_backing(self._specs, claims, rows),
            findings=examination.findings_that_stand(),
            lost_tests=examination.lost_tests(report),
            red=list(dict.fromkeys(red.name for red in report.red)),
            notes=[*report.notes, *examination.notes()],
            timed_out=report.timed_out,
        )
