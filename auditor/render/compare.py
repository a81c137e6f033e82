"""A comparison as text and as Markdown. Both say the same, in the same order."""

from collections.abc import Iterator, Sequence
from typing import Literal

from typing_extensions import TypedDict

from auditor.model.comparison import Comparison, Difference, Score, ScoredAttempt
from auditor.model.phrases import count
from auditor.render.inert import code, prose
from auditor.render.terminal import escape_controls, pad

_Table = list[list[str]]

_COST_TITLE = "Cost (no part of the score)"
_DIFFERENCES_TITLE = "Tests on which the attempts differ"


class CompareJson(TypedDict):
    schema: Literal[1]
    official: bool
    reasons: list[str]
    compared: Literal["models", "bundles"]
    winner: str | None
    ranking: list[list[str]]
    attempts: list[ScoredAttempt]
    calibration: Score
    differences: list[Difference]
    hidden_differences: int
    notes: list[str]


def _headline(comparison: Comparison) -> str:
    order = ", then ".join(" = ".join(labels) for labels in comparison.ranking)
    return f"{len(comparison.attempts)} {comparison.compared} compared: {order}"


def _tables(comparison: Comparison) -> tuple[_Table, _Table]:
    by_label = {attempt.label: attempt for attempt in comparison.attempts}
    correctness = [["Rank", "Attempt", "Passed", "Hidden"]]
    cost = [["Attempt", "Seconds", "Lines"]]
    for labels in comparison.ranking:
        rank = str(len(correctness))
        for label in labels:
            attempt = by_label[label]
            hidden = f"{attempt.hidden_passed} of {attempt.hidden_total}" if attempt.hidden_total else "none"
            correctness.append([rank, f"Bundle {label}", f"{attempt.passed} of {attempt.total}", hidden])
            cost.append([f"Bundle {label}", f"{attempt.cost.seconds:.1f}", str(attempt.cost.lines)])
    return correctness, cost


def _below_tables(comparison: Comparison) -> Iterator[str]:
    for attempt in comparison.attempts:
        if attempt.fault:
            yield f"Bundle {attempt.label} scores 0: {attempt.fault}."
    calibration = comparison.calibration
    yield f"Calibration, which is nobody's score: the base passes {calibration.passed} of {calibration.total}."


def _verdict(comparison: Comparison) -> str:
    if not comparison.official:
        return "Unofficial, so there is no winner:"
    if comparison.winner:
        return f"Official: Bundle {comparison.winner} wins."
    return f"Official: Bundles {' and '.join(comparison.ranking[0])} tie, so there is no winner."


def _aligned(table: _Table) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(pad, row, widths)) for row in table]


def comparison_text(comparison: Comparison) -> str:
    correctness, cost = _tables(comparison)
    left = ["Correctness", *_aligned(correctness)]
    right = [_COST_TITLE, *_aligned(cost)]
    lines = [_headline(comparison), ""]
    for score_row, cost_row in zip(left, right, strict=True):
        lines.append(f"{pad(score_row, len(left[1]))}     {cost_row}".rstrip())
    lines += ["", *_below_tables(comparison), ""]
    differences = [f"  {row.test}  passed by {', '.join(row.passed_by)}" for row in comparison.differences]
    if comparison.hidden_differences:
        differences.append(f"  {count(comparison.hidden_differences, 'hidden test')}")
    if differences:
        lines += [f"{_DIFFERENCES_TITLE}:", *differences, ""]
    lines.append(_verdict(comparison))
    lines += [f"  {reason}" for reason in comparison.reasons]
    lines += [f"note: {note}" for note in comparison.notes]
    return "\n".join(map(escape_controls, lines))


def _markdown_table(table: Sequence[Sequence[str]]) -> list[str]:
    header, *rows = table
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]


def comparison_markdown(comparison: Comparison) -> str:
    correctness, cost = _tables(comparison)
    # Markdown has no other way to put two tables side by side.
    lines = [f"## {_headline(comparison)}", "", "<table><tr><td>", "", "**Correctness**", ""]
    lines += [*_markdown_table(correctness), "", "</td><td>", "", f"**{_COST_TITLE}**", ""]
    lines += [*_markdown_table(cost), "", "</td></tr></table>", ""]
    for sentence in _below_tables(comparison):
        lines += [prose(sentence), ""]
    differences = [f"- {code(row.test)} passed by {', '.join(row.passed_by)}" for row in comparison.differences]
    if comparison.hidden_differences:
        differences.append(f"- {count(comparison.hidden_differences, 'hidden test')}")
    if differences:
        lines += [f"### {_DIFFERENCES_TITLE}", "", *differences, ""]
    lines.append(f"**{_verdict(comparison)}**")
    if comparison.reasons:
        lines += ["", *(f"- {prose(reason)}" for reason in comparison.reasons)]
    for note in comparison.notes:
        lines += ["", f"Note: {prose(note)}"]
    return "\n".join(lines)
