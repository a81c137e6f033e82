"""The reviewer's rows: what backs each task of a change, and what else the change did to tasks and tests."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.judge.backing import cause_of, may_be_legacy
from auditor.model.backing import Place, Proving, TaskProof
from auditor.model.phrases import count, join_limited, shorten, shorten_title
from auditor.model.report import GateReport, ProveReport, Report
from auditor.model.task import TaskKey
from auditor.render.gaps import earlier_skips, logged_gaps
from auditor.render.headline import new_claims, proving_of
from auditor.render.reasons import LINK_RULES
from auditor.render.rows import Row, first_rows
from auditor.render.standing import BACKED, WHAT_IT_SHOWS, WORDS, doubted_tasks, is_parent
from auditor.render.words import TITLE, bare_title, rule_title, vouch_command

_FEW = 10
_FEW_ALIKE = 3
_FEW_BACKED = 5
_SCREENFUL = 20
_MOST_IDS = 12
_MOST_REFS = 2  # with their specs' names, which are long
_MOST_HEADINGS = 6  # more specs than this are folded together, to fit a screen
_IS_LEGACY = " (legacy, so it does not block)"
_PROOF_ROWS = {
    "trace": ("unchecked", "closed with no check"),
    "suite": ("closed", "the suite passed, which shows nothing of this task alone"),
    "task": ("verified", "it has evidence of its own"),
}


def _overrides_and_then_the_worst(proof: TaskProof) -> tuple[bool, int]:
    return not proof.overrode, WORDS.index(proof.backing.word)


def _tasks_named(report: ProveReport | GateReport) -> Iterator[TaskKey]:
    if report.proving:
        yield from _keys(sorted(report.proving.tasks, key=_overrides_and_then_the_worst))
    yield from _keys(logged_gaps(report))
    yield from ((path, status.id) for path, status in earlier_skips(report))
    if isinstance(report, GateReport):
        yield from report.new_claims or ()
        for tasks in (report.dropped, report.reworded, report.undone, report.refusals):
            yield from ((task.path, task.task) for task in tasks)


class _Page:
    def __init__(self, report: ProveReport | GateReport, verbose: bool, whole_titles: bool) -> None:
        self.verbose = verbose
        self.shows_links = verbose and isinstance(report, ProveReport)
        self._whole_titles = verbose or whole_titles
        self._specs = {spec.path: spec for spec in report.specs}
        self._is_one_spec = len({path for path, _ in _tasks_named(report)}) <= 1
        self.legacy = report.proving.legacy if report.proving else ()
        self._blocking = {(finding.rule, finding.task) for finding in report.blocking}

    def ref(self, path: str, task_id: str) -> str:
        spec = self._specs.get(path)  # the change may have deleted it
        return spec.ref(task_id) if spec else f"{path} {task_id}"

    def short(self, path: str, task_id: str) -> str:
        """A bare ID is enough while all the tasks are in one spec."""
        is_plain = self._is_one_spec and path in self._specs
        return task_id if is_plain else self.ref(path, task_id)

    def title(self, title: str) -> str:
        return bare_title(title) if self._whole_titles else shorten_title(bare_title(title), TITLE)

    def titled(self, path: str, task_id: str, title: str) -> str:
        return f"{self.short(path, task_id)} {self.title(title)}"

    def several(self, keys: Sequence[TaskKey]) -> str:
        most = _MOST_IDS if self._is_one_spec else _MOST_REFS
        return join_limited((self.short(*key) for key in keys), len(keys) if self.verbose else most)

    def first(self, rows: Sequence[Row], most: int = _FEW) -> list[Row]:
        return list(rows) if self.verbose else first_rows(rows, most)

    def blocks(self, rule: str | None, task_id: str | None) -> str:
        """The words that end a row which blocks."""
        rule = rule or "E-2"
        return f" (blocks: {rule_title(rule)})" if (rule, task_id) in self._blocking else ""


def _keys(proofs: Sequence[TaskProof]) -> list[TaskKey]:
    return [(proof.path, proof.task) for proof in proofs]


def _blocks(proof: TaskProof, page: _Page) -> str:
    if (proof.path, proof.task) in page.legacy:
        return _IS_LEGACY if proof.backing.status == "contradicted" else ""
    is_finding = proof.rule is not None or proof.backing.status == "contradicted"
    return page.blocks(proof.rule, proof.task) if is_finding else ""


def _way_out(proof: TaskProof, ref: str) -> str:
    if proof.overrode:
        return ""
    if proof.may_vouch:
        return vouch_command(proof, ref)
    if proof.may_point:
        return f"auditor finish {ref} --code PATH[::NAME]"
    return ""


def _task_row(proof: TaskProof, page: _Page) -> Row:
    backing = proof.backing
    cause = backing.reason
    if backing.code_is_a_guess and proof.at is None and not backing.concerns:
        cause += f" (probably at {backing.code[0]})"
    cause += _blocks(proof, page)
    if proof.overrode:
        cause += f"; it overrode: {proof.overrode}"
    subject = page.titled(proof.path, proof.task, proof.title)
    return Row(backing.word, subject, proof.at, cause, command=_way_out(proof, page.ref(proof.path, proof.task)))


def _remark_rows(proof: TaskProof, page: _Page) -> Iterator[Row]:
    """The concerns that the task's own row does not give, and its notes."""
    for label, remarks in (("  concern", proof.backing.further_concerns), ("  note", proof.backing.notes)):
        task = page.short(proof.path, proof.task)
        yield from page.first([Row(label, task, Place(one.path, one.line, ""), one.message) for one in remarks])


def _link_rows(proof: TaskProof, page: _Page) -> Iterator[Row]:
    for link in proof.shown_links if page.shows_links else ():
        strength = f"{link.strength}, shared" if link.is_shared else link.strength
        cause = f"{link.at.name}  {strength}: {LINK_RULES[link.rule]}".lstrip()
        yield Row("  link", page.short(proof.path, proof.task), link.at, cause)


def _with_links(proofs: Sequence[TaskProof], page: _Page) -> list[Row]:
    rows = []
    for proof in proofs:
        rows += [_task_row(proof, page), *_remark_rows(proof, page), *_link_rows(proof, page)]
    return rows


def _has_remarks(proof: TaskProof) -> bool:
    """Such a task is never folded."""
    return bool(proof.backing.concerns or proof.backing.notes)


def _rows_of_one_status(proofs: Sequence[TaskProof], page: _Page) -> list[Row]:
    """Tasks that share their code are one row, and so are many that have one cause at one place."""
    groups: dict[object, list[TaskProof]] = {}
    for proof in proofs:
        where = tuple(proof.backing.tests) if proof.backing.status == "shared" else proof.at
        alone = (proof.path, proof.task) if _has_remarks(proof) else None
        groups.setdefault((proof.backing.reason, where, alone, _blocks(proof, page)), []).append(proof)
    rows = []
    for group in groups.values():
        first = group[0]
        cause = first.backing.reason + _blocks(first, page)
        if first.backing.status == "shared" and len(group) > 1:
            rows.append(Row(first.backing.word, page.several(_keys(group)), None, cause))
            rows += [row for proof in group for row in _link_rows(proof, page)]
        elif len(group) > _FEW_ALIKE and not page.verbose:
            subject = page.several(_keys(group))
            rows.append(Row(first.backing.word, subject, first.at, cause, command=_way_out(first, "TASK")))
        else:
            rows += _with_links(group, page)
    return rows


def _commonest_rows(proofs: Sequence[TaskProof], page: _Page) -> list[Row]:
    """Of very many tasks that were not checked, those with the commonest causes. One row names the rest."""
    how_common = Counter(proof.backing.reason for proof in proofs)
    reasons = {reason for reason, _ in how_common.most_common(_FEW_ALIKE)}
    rows = _rows_of_one_status([proof for proof in proofs if proof.backing.reason in reasons], page)
    if rest := [proof for proof in proofs if proof.backing.reason not in reasons]:
        rows.append(Row(rest[0].backing.word, page.several(_keys(rest)), None, "for other reasons; -v shows each"))
    return rows


def _task_rows(proving: Proving, page: _Page) -> list[Row]:
    rows = _with_links([proof for proof in proving.tasks if proof.overrode], page)
    rest = [proof for proof in proving.tasks if not proof.overrode]
    is_long = sum(proof.backing.word in BACKED for proof in rest) > _FEW_BACKED or len(rest) > _FEW
    for word in WORDS:
        proofs = [proof for proof in rest if proof.backing.word == word]
        plain = [proof for proof in proofs if not _has_remarks(proof)]
        if word in BACKED and is_long and not page.verbose and len(plain) > 1:
            rows += _with_links(list(filter(_has_remarks, proofs)), page)
            rows.append(Row(word, page.several(_keys(plain)), None, f"{WHAT_IT_SHOWS[word]} -v shows each."))
        elif word in ("proved", "present"):
            rows += _with_links(proofs, page)
        elif word == "not checked" and len(plain) > _SCREENFUL and not page.verbose:
            rows += _with_links(list(filter(_has_remarks, proofs)), page)
            rows += _commonest_rows(plain, page)
        else:
            rows += _rows_of_one_status(proofs, page)
        if word == "contradicted":
            rows += _change_finding_rows(proving, page)
    return rows


def _change_finding_rows(proving: Proving, page: _Page) -> Iterator[Row]:
    for finding in proving.findings:
        cause = finding.message + (_IS_LEGACY if may_be_legacy(finding, proving) else page.blocks(finding.rule, None))
        yield Row(rule_title(finding.rule), page.several(finding.owners), finding.at, cause)


def _test_rows(proving: Proving, page: _Page) -> list[Row]:
    rows = []
    if proving.red:
        tests = join_limited(proving.red, len(proving.red) if page.verbose else 3)
        rows.append(Row("failing", count(len(proving.red), "test"), None, f"with nothing taken out: {tests}"))
    for name in proving.crashed_checks:
        rows.append(Row("failing", f'check "{name}"', None, "with nothing taken out, it ends with no report"))
    lost = [Row("lost test", page.title(lost.at.name), lost.at, lost.message) for lost in proving.lost_tests]
    return rows + page.first(lost)


def _closure_rows(report: GateReport, page: _Page) -> list[Row]:
    """For a gate that proved nothing. A claim with a finding or a gap is named elsewhere."""
    doubted = {*doubted_tasks(report), *_keys(logged_gaps(report))}
    claims = [(spec.path, status) for spec, status in new_claims(report) if not is_parent(spec, status)]
    claims = [(path, status) for path, status in claims if (path, status.id) not in doubted]
    rows = []
    for proof, (label, cause) in _PROOF_ROWS.items():
        alike = [(path, status) for path, status in claims if status.proof == proof]
        if len(claims) > _FEW and len(alike) > 1 and not page.verbose:
            rows.append(Row(label, page.several([(path, status.id) for path, status in alike]), None, cause))
            continue
        for path, status in alike:
            rows.append(Row(label, page.titled(path, status.id, status.title), Place(path, status.line, ""), cause))
    return rows


def _gap_rows(report: GateReport, page: _Page) -> list[Row]:
    gaps = logged_gaps(report)
    rows = []
    for word in WORDS:
        rows += page.first([_task_row(gap, page) for gap in gaps if gap.backing.word == word])
    return [row._replace(cause=f"as logged when it was closed: {row.cause}") for row in rows]


def _edit_rows(report: GateReport, page: _Page) -> list[Row]:
    """What the change did to tasks, other than claim them. None of it blocks."""
    rows = []
    proofs = report.proving.tasks if report.proving else []
    said = {
        (proof.path, proof.task, proof.title, cause_of(proof))
        for proof in proofs
        if proof.backing.status == "contradicted"
    }
    for refusal in report.refusals:
        if (refusal.path, refusal.task, refusal.title, refusal.reason) in said:
            continue
        cause = f'as "{page.title(refusal.title)}": {shorten(refusal.reason, 300)}'
        rows.append(Row("once refused", page.short(refusal.path, refusal.task), None, cause))
    for dropped in report.dropped:
        subject = page.titled(dropped.path, dropped.task, dropped.title)
        rows.append(Row(dropped.change.replace("_", " "), subject, None, shorten(dropped.reason or "", 200)))
    for path, status in earlier_skips(report):
        reason = status.trace.get("reason", "") if status.trace else ""
        rows.append(Row("skipped", page.titled(path, status.id, status.title), None, shorten(reason, 200)))
    for reworded in report.reworded:
        cause = f'was "{shorten(reworded.before, 300)}", is now "{shorten(reworded.after, 300)}"'
        rows.append(Row("reworded", page.short(reworded.path, reworded.task), None, cause))
    for undone in report.undone:
        cause = f"closed earlier, and this change deletes {join_limited(undone.files, 3)}"
        rows.append(Row("undone", page.titled(undone.path, undone.task, undone.title), None, cause))
    by_label: dict[str, list[Row]] = {}
    for row in rows:
        by_label.setdefault(row.label, []).append(row)
    return [row for alike in by_label.values() for row in page.first(alike)]


def _rows_besides_proofs(report: ProveReport | GateReport, page: _Page) -> list[Row]:
    rows = _test_rows(report.proving, page) if report.proving else []
    if isinstance(report, GateReport):
        rows += _gap_rows(report, page)
        if report.proving is None:
            rows += _closure_rows(report, page)
        rows += _edit_rows(report, page)
    return rows


def _rows(report: ProveReport | GateReport, page: _Page) -> list[Row]:
    of_proofs = _task_rows(report.proving, page) if report.proving else []
    return of_proofs + _rows_besides_proofs(report, page)


class WholeRows(NamedTuple):
    """With nothing folded or cut."""

    of_tasks: Mapping[TaskKey, Row]  # for each task that was examined
    others: Sequence[Row]


def whole_rows(report: Report) -> WholeRows:
    if not isinstance(report, ProveReport | GateReport):
        return WholeRows({}, [])
    page = _Page(report, verbose=True, whole_titles=True)
    others = _rows_besides_proofs(report, page)
    if report.proving is None:
        return WholeRows({}, others)
    of_tasks = {(proof.path, proof.task): _task_row(proof, page) for proof in report.proving.tasks}
    return WholeRows(of_tasks, [*_change_finding_rows(report.proving, page), *others])


def _part_about(report: ProveReport | GateReport, path: str) -> ProveReport | GateReport:
    """What the report says of one spec's tasks."""
    report = replace(report, specs=[spec for spec in report.specs if spec.path == path])
    if proving := report.proving:
        proofs = [proof for proof in proving.tasks if proof.path == path]
        report = replace(report, proving=Proving(proving.base, proving.base_commit, proofs, legacy=proving.legacy))
    if not isinstance(report, GateReport):
        return report
    return replace(
        report,
        new_claims=[key for key in report.new_claims or () if key[0] == path],
        dropped=[task for task in report.dropped if task.path == path],
        reworded=[task for task in report.reworded if task.path == path],
        undone=[task for task in report.undone if task.path == path],
        refusals=[task for task in report.refusals if task.path == path],
    )


def change_rows(report: Report, verbose: bool, whole_titles: bool = False) -> list[Row]:
    """The tasks, worst first, and then what belongs to the change and to no one claim. Specs get a heading each."""
    if not isinstance(report, ProveReport | GateReport):
        return []
    page = _Page(report, verbose, whole_titles)
    paths = list(dict.fromkeys(path for path, _ in _tasks_named(report)))
    if not 1 < len(paths) <= _MOST_HEADINGS:
        return _rows(report, page)
    rows = []
    for path in paths:
        part = _part_about(report, path)
        heading = part.specs[0].spec.name if part.specs else path
        rows += [row._replace(heading=heading) for row in _rows(part, _Page(part, verbose, whole_titles))]
    if report.proving:
        of_no_spec = [*_change_finding_rows(report.proving, page), *_test_rows(report.proving, page)]
        rows += [row._replace(heading="The change as a whole") for row in of_no_spec]
    return rows


def way_out_of_rows(report: Report) -> list[str]:
    """Said once for all the rows that block."""
    rules = {finding.rule for finding in report.errors if finding.rule.startswith("P-")}
    if proving_of(report) is None or not rules:
        return []
    lines = ["Fix what blocks. If a task is not done, say so: auditor finish TASK --skip REASON"]
    if any(finding.rule == "P-4" and finding.verdict == "unverified" for finding in report.errors):
        lines.append("Under strict, untested code needs a test that fails without it.")
    elif "P-4" not in rules and isinstance(report, GateReport) and report.complete:
        lines.append('If an old task has changed on purpose: auditor finish TASK --vouch "why"')
    return lines
