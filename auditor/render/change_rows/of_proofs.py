"""The rows for what proving found: each task, worst first, and then the tests."""

from collections import Counter
from collections.abc import Iterator, Sequence

from auditor.judge.backing import may_be_legacy
from auditor.model.backing import Place, Proving, TaskProof
from auditor.model.phrases import count, join_limited
from auditor.render.change_rows.wording import FEW, Wording, keys_of
from auditor.render.reasons import LINK_RULES
from auditor.render.rows import Row
from auditor.render.standing import BACKED, WHAT_IT_SHOWS, WORDS
from auditor.render.words import rule_title, vouch_command

_FEW_ALIKE = 3
_FEW_BACKED = 5
_SCREENFUL = 20
_IS_LEGACY = " (legacy, so it does not block)"


def _blocks(proof: TaskProof, wording: Wording) -> str:
    if (proof.path, proof.task) in wording.legacy:
        return _IS_LEGACY if proof.backing.status == "contradicted" else ""
    is_finding = proof.rule is not None or proof.backing.status == "contradicted"
    return wording.blocks(proof.rule, proof.task) if is_finding else ""


def _way_out(proof: TaskProof, ref: str) -> str:
    if proof.overrode:
        return ""
    if proof.may_vouch:
        return vouch_command(proof, ref)
    if proof.may_point:
        return f"auditor finish {ref} --code PATH[::NAME]"
    return ""


def task_row(proof: TaskProof, wording: Wording) -> Row:
    backing = proof.backing
    cause = backing.reason
    if backing.code_is_a_guess and proof.at is None and not backing.concerns:
        cause += f" (probably at {backing.code[0]})"
    cause += _blocks(proof, wording)
    if proof.overrode:
        cause += f"; it overrode: {proof.overrode}"
    subject = wording.titled(proof.path, proof.task, proof.title)
    return Row(backing.word, subject, proof.at, cause, command=_way_out(proof, wording.ref(proof.path, proof.task)))


def _remark_rows(proof: TaskProof, wording: Wording) -> Iterator[Row]:
    """The concerns that the task's own row does not give, and its notes."""
    for label, remarks in (("  concern", proof.backing.further_concerns), ("  note", proof.backing.notes)):
        task = wording.short(proof.path, proof.task)
        yield from wording.first([Row(label, task, Place(one.path, one.line, ""), one.message) for one in remarks])


def _link_rows(proof: TaskProof, wording: Wording) -> Iterator[Row]:
    for link in proof.shown_links if wording.shows_links else ():
        strength = f"{link.strength}, shared" if link.is_shared else link.strength
        cause = f"{link.at.name}  {strength}: {LINK_RULES[link.rule]}".lstrip()
        yield Row("  link", wording.short(proof.path, proof.task), link.at, cause)


def _with_links(proofs: Sequence[TaskProof], wording: Wording) -> list[Row]:
    rows = []
    for proof in proofs:
        rows += [task_row(proof, wording), *_remark_rows(proof, wording), *_link_rows(proof, wording)]
    return rows


def _has_remarks(proof: TaskProof) -> bool:
    """Such a task is never folded."""
    return bool(proof.backing.concerns or proof.backing.notes)


def _rows_of_one_status(proofs: Sequence[TaskProof], wording: Wording) -> list[Row]:
    """Tasks that share their code are one row, and so are many that have one cause at one place."""
    groups: dict[object, list[TaskProof]] = {}
    for proof in proofs:
        where = tuple(proof.backing.tests) if proof.backing.status == "shared" else proof.at
        alone = (proof.path, proof.task) if _has_remarks(proof) else None
        groups.setdefault((proof.backing.reason, where, alone, _blocks(proof, wording)), []).append(proof)
    rows = []
    for group in groups.values():
        first = group[0]
        cause = first.backing.reason + _blocks(first, wording)
        if first.backing.status == "shared" and len(group) > 1:
            rows.append(Row(first.backing.word, wording.several(keys_of(group)), None, cause))
            rows += [row for proof in group for row in _link_rows(proof, wording)]
        elif len(group) > _FEW_ALIKE and not wording.verbose:
            subject = wording.several(keys_of(group))
            rows.append(Row(first.backing.word, subject, first.at, cause, command=_way_out(first, "TASK")))
        else:
            rows += _with_links(group, wording)
    return rows


def _commonest_rows(proofs: Sequence[TaskProof], wording: Wording) -> list[Row]:
    """Of very many tasks that were not checked, those with the commonest causes. One row names the rest."""
    how_common = Counter(proof.backing.reason for proof in proofs)
    reasons = {reason for reason, _ in how_common.most_common(_FEW_ALIKE)}
    rows = _rows_of_one_status([proof for proof in proofs if proof.backing.reason in reasons], wording)
    if rest := [proof for proof in proofs if proof.backing.reason not in reasons]:
        rows.append(Row(rest[0].backing.word, wording.several(keys_of(rest)), None, "for other reasons; -v shows each"))
    return rows


def task_rows(proving: Proving, wording: Wording) -> list[Row]:
    rows = _with_links([proof for proof in proving.tasks if proof.overrode], wording)
    rest = [proof for proof in proving.tasks if not proof.overrode]
    is_long = sum(proof.backing.word in BACKED for proof in rest) > _FEW_BACKED or len(rest) > FEW
    for word in WORDS:
        proofs = [proof for proof in rest if proof.backing.word == word]
        plain = [proof for proof in proofs if not _has_remarks(proof)]
        if word in BACKED and is_long and not wording.verbose and len(plain) > 1:
            rows += _with_links(list(filter(_has_remarks, proofs)), wording)
            rows.append(Row(word, wording.several(keys_of(plain)), None, f"{WHAT_IT_SHOWS[word]} -v shows each."))
        elif word in ("proved", "present"):
            rows += _with_links(proofs, wording)
        elif word == "not checked" and len(plain) > _SCREENFUL and not wording.verbose:
            rows += _with_links(list(filter(_has_remarks, proofs)), wording)
            rows += _commonest_rows(plain, wording)
        else:
            rows += _rows_of_one_status(proofs, wording)
        if word == "contradicted":
            rows += change_finding_rows(proving, wording)
    return rows


def change_finding_rows(proving: Proving, wording: Wording) -> Iterator[Row]:
    for finding in proving.findings:
        cause = finding.message + (
            _IS_LEGACY if may_be_legacy(finding, proving) else wording.blocks(finding.rule, None)
        )
        yield Row(rule_title(finding.rule), wording.several(finding.owners), finding.at, cause)


def rows_of_tests(proving: Proving, wording: Wording) -> list[Row]:
    rows = []
    if proving.red:
        tests = join_limited(proving.red, len(proving.red) if wording.verbose else 3)
        rows.append(Row("failing", count(len(proving.red), "test"), None, f"with nothing taken out: {tests}"))
    for name in proving.crashed_checks:
        rows.append(Row("failing", f'check "{name}"', None, "with nothing taken out, it ends with no report"))
    lost = [Row("lost test", wording.title(lost.at.name), lost.at, lost.message) for lost in proving.lost_tests]
    return rows + wording.first(lost)
