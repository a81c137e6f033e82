"""What a second reader's opinions do to the tasks. They can only make one look worse."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from auditor.model.backing import Concern, Place, TaskProof
from auditor.model.phrases import shorten
from auditor.model.review import NotReviewed, Opinion, Review, ReviewSummary
from auditor.model.task import TaskKey

LEFT_OUT = "the reply has no answer for it"
_LONGEST_WHY = 600


def _with_likely_places(proof: TaskProof, opinion: Opinion) -> TaskProof:
    backing = proof.backing
    has_a_place = proof.at is not None or (bool(backing.code) and not backing.code_is_a_guess)
    if has_a_place or backing.status == "contradicted":
        return proof
    quoted = [Place(quote.path, quote.line, "") for quote in opinion.quotes]
    code = list(dict.fromkeys([*quoted, *backing.code]))
    return replace(proof, backing=replace(backing, code=code, code_is_a_guess=True))


def _with_doubt(proof: TaskProof, opinion: Opinion, vouch: str | None, is_strict: bool) -> TaskProof:
    where = opinion.quotes[0] if opinion.quotes else proof
    why = shorten(" ".join(opinion.why.split()), _LONGEST_WHY) or "it is not done"
    concern = Concern("reviewer", where.path, where.line, f"a second reader's opinion: {why}")
    before = proof.backing
    backing = replace(before, concerns=[*before.concerns, concern], is_proved_together=False)
    if before.status == "vouched":
        return replace(proof, backing=backing, overrode=proof.overrode or concern.message)
    if before.status in ("contradicted", "untested") or before.concerns:
        return replace(proof, backing=backing)
    # A vouch answers the opinion, but nothing that stood against the task without it.
    had_no_finding = proof.rule is None and before.status != "unknown"
    if vouch and had_no_finding:
        backing = replace(backing, status="vouched", reason=vouch)
        return replace(proof, backing=backing, overrode=concern.message)
    return replace(
        proof,
        backing=replace(backing, status="unknown", reason=concern.message),
        at=Place(concern.path, concern.line, ""),
        rule=proof.rule if before.status == "unknown" else "P-4",
        may_vouch=proof.may_vouch or (is_strict and had_no_finding),
        may_point=False,
    )


def reviewed(
    proofs: Sequence[TaskProof], review: Review, vouches: Mapping[TaskKey, str | None], is_strict: bool
) -> list[TaskProof]:
    judged = []
    for proof in proofs:
        key = (proof.path, proof.task)
        opinion = review.opinions.get(key)
        if opinion is None:
            judged.append(proof)
        elif opinion.is_done:
            judged.append(_with_likely_places(proof, opinion))
        else:
            judged.append(_with_doubt(proof, opinion, vouches.get(key), is_strict))
    return judged


def summary_of(proofs: Sequence[TaskProof], review: Review) -> ReviewSummary:
    keys = [(proof.path, proof.task) for proof in proofs]
    answers = [review.opinions[key].is_done for key in keys if key in review.opinions]
    not_reviewed = [NotReviewed(*key, review.refused.get(key, LEFT_OUT)) for key in keys if key not in review.opinions]
    return ReviewSummary(answers.count(True), answers.count(False), not_reviewed)
