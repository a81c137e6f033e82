"""The line that ends a report for people. It repeats what was not checked."""

from collections import Counter
from collections.abc import Iterator

from auditor.model.phrases import count, join_limited
from auditor.model.report import GateReport, Overview, Report
from auditor.model.result import Result
from auditor.render.fold import without_echoes
from auditor.render.gaps import gap_of, logged_gaps
from auditor.render.headline import new_claims, proving_of
from auditor.render.standing import Listed, Tally, every_task, is_parent
from auditor.render.words import rule_title


def _claims_of(report: Report) -> list[Listed]:
    tasks = list(every_task(report.specs))
    if isinstance(report, GateReport) and report.new_claims is not None:
        tasks = [*new_claims(report), *(task for task in tasks if task[0].path in report.complete)]
    return [(spec, status) for spec, status in tasks if status.claims_done and not is_parent(spec, status)]


def _numbers(report: Report) -> Counter[str]:
    backings = {(gap.path, gap.task): gap.backing for gap in logged_gaps(report)}
    if proving := proving_of(report):
        backings |= {(proof.path, proof.task): proof.backing for proof in proving.tasks}
    elif isinstance(report, GateReport | Overview):
        gaps = {(spec.path, status.id): gap_of(status) for spec, status in _claims_of(report)}
        backings |= {key: gap for key, gap in gaps.items() if gap}
    return Tally.of_backings(backings.values()).numbers


def _doubts(report: Report) -> Iterator[tuple[int, str]]:
    """How many tasks, and what is said of them."""
    numbers = _numbers(report)
    names_what_blocks = isinstance(report, GateReport) and report.blocking
    for words in ("contradicted", "doubtful", "not fully tested"):
        if numbers[words] and not (words == "contradicted" and names_what_blocks):
            yield numbers[words], f"{'is' if numbers[words] == 1 else 'are'} {words}"
    if numbers["not checked"]:
        yield numbers["not checked"], "could not be checked"
    if isinstance(report, GateReport):
        of_complete = [spec for spec in report.specs if spec.path in report.complete]
        if skipped := sum(status.state == "skipped" for _, status in every_task(of_complete)):
            yield skipped, f"{'was' if skipped == 1 else 'were'} skipped"


def _what_is_in_doubt(report: Report) -> Iterator[str]:
    if doubts := list(_doubts(report)):
        (number, words), *others = doubts
        parts = [f"{count(number, 'task')} {words}", *(f"{number:,} {words}" for number, words in others)]
        if others:
            parts[-1] = f"and {parts[-1]}"
        yield f"{', '.join(parts)}."
    if isinstance(report, GateReport) and report.proving is None and _claims_of(report):
        yield "No task was proved in this run."


def _blocking_rules(report: GateReport) -> Iterator[str]:
    by_rule: dict[str, list[Result]] = {}
    for finding in without_echoes(report, report.blocking) or report.blocking:
        by_rule.setdefault(finding.rule, []).append(finding)
    for rule_id, findings in by_rule.items():
        if all(finding.task for finding in findings):
            yield f"{rule_title(rule_id)} ({count(len(findings), 'task')})"
        else:
            yield rule_title(rule_id)


def last_sentences(report: Report) -> list[str]:
    """A gate's decision comes first."""
    sentences = list(_what_is_in_doubt(report))
    if not isinstance(report, GateReport):
        return sentences
    if report.blocking:
        return [f"Gate: block, on {join_limited(_blocking_rules(report))}.", *sentences]
    return ["Gate: pass.", *sentences]


def last_line(report: Report) -> str:
    """It is empty where there is nothing to repeat."""
    return " ".join(last_sentences(report))
