"""What `watch` draws: the rows of `show`, worst first, and under them the findings. It all fits the window."""

from collections.abc import Sequence

from auditor.model.report import Report
from auditor.render.fold import sections_for_people
from auditor.render.headline import headline
from auditor.render.overview import spec_rows, task_rows
from auditor.render.remarks import closing_time_lines, extra_lines
from auditor.render.rows import Row, lines_of_each_row
from auditor.render.terminal import Screen, width, wrap
from auditor.render.text import result_line


def _fitting(items: Sequence[list[str]], total: int, room: int, command: str) -> list[str]:
    """Whole items, and a line that counts the rest."""
    if sum(map(len, items)) <= room:
        return [line for item in items for line in item]
    lines: list[str] = []
    shown = 0
    while shown < len(items) and len(lines) + len(items[shown]) < room:
        lines += items[shown]
        shown += 1
    return [*lines, f"and {total - shown:,} more; see `{command}`"]


def _wrapped(lines: Sequence[str], screen: Screen) -> list[str]:
    """A line that fits keeps its indent."""
    fitted = []
    for line in lines:
        fitted += [line] if width(line) <= screen.columns and line.isprintable() else wrap(line, screen.columns)
    return fitted


def _findings(report: Report, screen: Screen, verbose: bool) -> list[list[str]]:
    plain = screen._replace(colour=False)
    items = []
    for _, findings in sections_for_people(report, verbose):
        for finding in findings:
            fix = [f"  fix: {finding.fix}"] if finding.fix else []
            items.append(_wrapped([result_line(finding, report.root, plain), *fix], screen))
    return items or [["No findings."]]


def _rows(report: Report, verbose: bool) -> list[Row]:
    return task_rows(report, report.specs[0], verbose) if len(report.specs) == 1 else spec_rows(report)


def live_lines(report: Report, screen: Screen, verbose: bool, height: int) -> list[str]:
    hints = _wrapped([*closing_time_lines(report), "Watching. Ctrl-C ends it."], screen)
    opening = [*wrap(headline(report), screen.columns), *(screen.paint(hint, "dim") for hint in hints)]
    ending = _wrapped(extra_lines(report, verbose), screen)
    blank_lines = 3
    room = height - len(opening) - len(ending) - blank_lines
    rows = _rows(report, verbose)
    first_rows = lines_of_each_row(rows[:height], report.root, screen)
    findings = _findings(report, screen, verbose)
    room_for_rows = max(room // 2, room - sum(map(len, findings)))
    table = _fitting(first_rows, len(rows), room_for_rows, "auditor show") if rows else []
    below = _fitting(findings, len(findings), room - len(table), "auditor audit")
    paragraphs = ["\n".join(lines) for lines in (opening, table, below, ending) if lines]
    return "\n\n".join(paragraphs).split("\n")[:height]
