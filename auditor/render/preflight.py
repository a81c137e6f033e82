import json
from collections.abc import Iterator, Sequence

from auditor.model.phrases import count, join_limited, shorten
from auditor.model.preflight import ListedTask, Preflight
from auditor.model.seal import SealSummary
from auditor.render.terminal import escape_controls

_FEW = 5


def quoted(title: str) -> str:
    """An agent reads this, so a task's words are marked as data."""
    return json.dumps(shorten(title, 80), ensure_ascii=False)


def _section(heading: str, items: Sequence[str], most: int = _FEW) -> Iterator[str]:
    if items:
        yield f"{heading}:"
        yield from (f"  {item}" for item in items[:most])
        yield from [f"  and {len(items) - most:,} more"] if len(items) > most else []


def _task(task: ListedTask) -> str:
    return f"{task.path}:{task.line}  {task.task} {quoted(task.title)}  ({task.fix})"


def _seal(seal: SealSummary) -> str:
    return f"{seal.path}: {'whole' if seal.whole else 'broken'}" + (
        f"; sealed again for {quoted(seal.reason)}" if seal.reason else ""
    )


def render_preflight(report: Preflight) -> str:
    tasks, still_open = sum(spec.total for spec in report.specs), sum(spec.open for spec in report.specs)
    checks = join_limited(f"{each.check} ({each.program if each.found else 'cannot start'})" for each in report.checks)
    pointers = [
        f"{each.spec}:{each.task}: {each.path}{f':{each.line}' if each.line else ''}" for each in report.pointers
    ]
    parts = [
        *(["Work may start."] if report.ok else _section("Work may not start", report.reasons, len(report.reasons))),
        f"Config: {report.config or 'none'}. Required checks: {checks or 'none'}.",
        f"{count(len(report.specs), 'spec')}, {count(tasks, 'task')}, {still_open:,} open.",
        *(
            []
            if report.isolated is None
            else [f"Hidden folders {'cannot' if report.isolated else 'can'} be read from here."]
        ),
        *_section("Sealed, so their tasks, checks and tests may not change", list(map(_seal, report.seals))),
        *_section("Next tasks", list(map(_task, report.next))),
        *_section("Unclosed claims", list(map(_task, report.unclosed))),
        *_section("Pointers handed on", pointers, 10),
        *_section("Notes", report.notes),
    ]
    return "\n".join(map(escape_controls, parts))
