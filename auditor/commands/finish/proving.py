"""Proves the tasks that are about to close, and says what that means for each."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auditor.act.identity import without_local_paths
from auditor.act.runner import Progress
from auditor.errors import UsageError
from auditor.judge.backing import blocks_its_owners, cause_of, claim_of, ways_to_back, would_block
from auditor.judge.fresh_backing import backings
from auditor.load.lookup import Lookup
from auditor.model.backing import Backing, Claim, Concern, Links, Place, Proving, TaskProof
from auditor.model.config import Config
from auditor.model.log_format import Evidence, LoggedConcern, LoggedPlace
from auditor.model.run import Case, Run
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import TaskKey

if TYPE_CHECKING:
    from auditor.knockout.prove import Prover

_COULD_IMPROVE = ("untested", "unknown", "shared")

Closing = tuple[SpecStatus, TaskStatus]


class Request(NamedTuple):
    """What the caller of `finish` said about proving."""

    base: str | None
    pointed: Sequence[str]
    vouch: str | None
    unconfined: bool


class ProofOfClosing(NamedTuple):
    """What proving means for one task."""

    backing: Backing | None = None
    objections: Sequence[str] = ()  # any of them refuses the task
    hints: Sequence[str] = ()
    evidence: Evidence = Evidence()  # for its closure


def bare_names(cases: Sequence[Case]) -> list[str]:
    return list(dict.fromkeys(case.bare_name for case in cases))


def _logged_places(places: Sequence[Place]) -> list[LoggedPlace]:
    return [LoggedPlace(path=place.path, line=place.line, name=place.name) for place in places]


def _logged_concerns(concerns: Sequence[Concern], root: Path) -> list[LoggedConcern]:
    return [
        LoggedConcern(
            kind=found.kind, path=found.path, line=found.line, message=without_local_paths(found.message, root)
        )
        for found in concerns
    ]


def _evidence(claim: Claim, backing: Backing, proof: TaskProof | None, root: Path) -> Evidence:
    tests = [without_local_paths(test.partition("[")[0], root) for test in backing.tests]
    reason = without_local_paths(backing.reason, root)
    evidence = Evidence(
        backing={
            "status": backing.status,
            "reason": reason,
            "code": _logged_places(backing.code),
            "untested": _logged_places(backing.untested),
            "tests": list(dict.fromkeys(tests)),
        }
    )
    if backing.concerns:
        evidence["backing"]["concerns"] = _logged_concerns(backing.concerns, root)
    if backing.notes:
        evidence["backing"]["notes"] = _logged_concerns(backing.notes, root)
    if backing.code_is_a_guess:
        evidence["backing"]["code_is_a_guess"] = True
    if backing.is_partly_tested:
        evidence["backing"]["is_partly_tested"] = True
    if backing.is_proved_together:
        evidence["backing"]["is_proved_together"] = True
    if proof and proof.links:
        evidence["links"] = proof.links
    if proof and proof.overrode:
        evidence["overrode"] = without_local_paths(proof.overrode, root)
    if claim.vouch:
        evidence["vouch"] = claim.vouch
    if claim.red:
        evidence["red"] = list(claim.red)
    return evidence


def _objections(key: TaskKey, proof: TaskProof | None, proving: Proving, config: Config) -> list[str]:
    objections = []
    if proof and would_block(proof, config) and not proof.is_left_to_gate:
        objections.append(cause_of(proof))
    for finding in proving.findings:
        if key in finding.owners and blocks_its_owners(finding, config):
            objections.append(f"{finding.at.path}:{finding.at.line}: {finding.message}")
    return objections


class FinishProver:
    """The prover as `finish` needs it: made only when it is first asked, and with an answer even outside git."""

    def __init__(self, lookup: Lookup, request: Request, progress: Progress | None) -> None:
        self._lookup = lookup
        self._project = lookup.project.unconfined() if request.unconfined else lookup.project
        self._request = request
        self._progress = progress
        self._why_no_change = ""

    @cached_property
    def _prover(self) -> "Prover | None":
        from auditor.knockout.prove import Prover  # it loads the parsers

        specs = self._lookup.specs()
        try:
            return Prover(self._project, specs, self._request.base, is_closing=True)
        except UsageError as error:
            if self._request.base is not None:
                raise
            self._why_no_change = str(error)
            return None

    def wants_again(self, spec: SpecStatus, status: TaskStatus, tree: str) -> bool:
        """Whether a task that was named deserves a new closure, though it has one."""
        if self._request.pointed or self._request.vouch:
            return True
        if not (status.backing and status.trace and status.backing.status in _COULD_IMPROVE):
            return False
        if status.trace.get("tree") == tree and self._request.base is None:
            return False
        return self._prover is not None and (spec.path, status.id) in self._prover.new_claims

    def _claim(self, spec: SpecStatus, status: TaskStatus) -> Claim:
        earlier = claim_of(spec, status)
        pointed = list(self._request.pointed)
        if not pointed and earlier.links:
            pointed = earlier.links.get("pointed", [])
        links = Links(pointed=pointed) if pointed else None
        return Claim(spec.path, status.id, links, self._request.vouch, reopening=earlier.reopening)

    def _written_first(self, closing: Sequence[Closing], failed: Sequence[Case]) -> dict[TaskKey, list[Case]]:
        if not failed or self._prover is None:
            return {}
        return self._prover.written_first([self._claim(spec, status) for spec, status in closing], failed)

    def excused(self, closing: Sequence[Closing], failed: Sequence[Case]) -> list[Case]:
        """The failing tests that were written before their code."""
        return [case for cases in self._written_first(closing, failed).values() for case in cases]

    def _without_a_change(self, closing: Sequence[Closing]) -> Proving:
        vouch = self._request.vouch
        proving = Proving(base="", base_commit=None)
        for spec, status in closing:
            # Nothing says here that it is a manual step, and under strict a word covers no other.
            if vouch and self._project.config.prove != "strict":
                proof = TaskProof(spec.path, status.line, status.id, status.title, Backing("vouched", vouch))
            else:
                backing = Backing("unknown", self._why_no_change)
                proof = TaskProof(spec.path, status.line, status.id, status.title, backing, rule="P-4")
            proving.tasks.append(proof)
        return proving

    def prove(
        self, closing: Sequence[Closing], runs: Mapping[str, Run]
    ) -> tuple[Proving, dict[TaskKey, ProofOfClosing]]:
        red = self._written_first(closing, [case for run in runs.values() for case in run.excused])
        claims = []
        for spec, status in closing:
            own_red = bare_names(red.get((spec.path, status.id), []))
            claims.append(self._claim(spec, status)._replace(red=own_red))
        if self._prover is None:
            proving = self._without_a_change(closing)
        else:
            proving = self._prover.prove(claims, runs, self._progress, reuses=True)

        found = backings(proving)
        proofs = {(proof.path, proof.task): proof for proof in proving.tasks}
        outcomes = {}
        for (spec, _), claim in zip(closing, claims, strict=True):
            key = (claim.path, claim.task)
            backing = found.get(key)
            proof = proofs.get(key)
            objections = _objections(key, proof, proving, self._project.config)
            hints = list(ways_to_back(proof, spec.ref(claim.task))) if proof else []
            if claim.vouch and objections and self._project.config.prove == "strict":
                hints.append("under strict, --vouch covers only a manual step, a concern, or what no edit could settle")
            if proof and proof.is_left_to_gate:
                hints.append("its proof is left to the gate")
            if proof and proof.overrode:
                hints.append(f"this overrode a finding, which reports will list first: {proof.overrode}")
            evidence = _evidence(claim, backing, proof, self._project.root) if backing else Evidence()
            outcomes[key] = ProofOfClosing(backing, objections, hints, evidence)
        return proving, outcomes
