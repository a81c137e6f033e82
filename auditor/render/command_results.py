"""The answers of the commands that act, for a person."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from auditor.model.command_results import (
    CheckRun,
    Finished,
    FinishedTask,
    Handoff,
    Initialised,
    Recorded,
    Shown,
    TaskAnswer,
)
from auditor.model.phrases import count, join_limited, shorten
from auditor.render.terminal import Screen, escape_controls


def lines(parts: Iterable[str]) -> str:
    return "\n".join(map(escape_controls, parts))


def quoted_output(tail: str) -> list[str]:
    return [f"  | {line}".rstrip() for line in tail.splitlines()]


def _task(answer: TaskAnswer, root: Path, screen: Screen) -> str:
    title = f' "{shorten(answer.title)}"' if answer.title else ""
    return f"{screen.place(root, answer.path, answer.line)}  {answer.task}{title}"


def render_run(run: CheckRun) -> str:
    facts = [f"{number} {status}" for status, number in (run.counts or {}).items() if number]
    facts += ["reused: same content"] if run.reused else [f"{run.duration_ms / 1000:.1f} s"]
    tail = quoted_output(run.tail)
    whole = [f"  whole output: {run.output}"] if tail and run.output else []
    return lines([*tail, *whole, run.message + ("" if run.outcome == "unstartable" else f" ({', '.join(facts)})")])


def _finished_task(task: FinishedTask, root: Path, screen: Screen) -> str:
    label = screen.paint(task.outcome.replace("_", " "), "red" if task.outcome == "refused" else "green")
    head = _task(task, root, screen) + (f" (proof: {task.proof})" if task.proof else "")
    return f"{label} " + lines(
        [head, *(f"  {each}" for each in task.reasons), *(f"  note: {each}" for each in task.notes)]
    )


def render_finished(finished: Finished, root: Path, screen: Screen) -> str:
    parts = [*map(render_run, finished.runs), *(_finished_task(task, root, screen) for task in finished.tasks)]
    parts += map(escape_controls, finished.notes)
    if any(task.proof == "trace" for task in finished.tasks):
        parts.append("No check was required, so none ran. Name one in `require`; with no config, run `auditor init`.")
    if refused := sum(task.outcome == "refused" for task in finished.tasks):
        parts.append(f"{count(refused, 'task')} not closed. If one is not done: auditor finish TASK --skip REASON")
    return "\n".join(parts) or "Nothing to finish: no claim lacks a closure."


def render_recorded(recorded: Recorded, root: Path, screen: Screen) -> str:
    what = f"stage {recorded.stage}" if recorded.stage else "done (a claim, until `auditor finish` closes it)"
    return escape_controls(f"{_task(recorded, root, screen)}: logged {what}")


def render_handoff(handoff: Handoff, root: Path, screen: Screen) -> str:
    places = (
        screen.place(root, each["path"], each.get("line")) + f"  {each['sha256'][:12]}" for each in handoff.pointers
    )
    return lines(
        [
            _task(handoff, root, screen),
            f"state: {handoff.state}; last stage: {handoff.stage or 'none'}; mode: {handoff.mode}",
            *(f"pointer: {place}" for place in places),
            *(f"note: {note}" for note in handoff.notes),
            *(
                [f"still owed: {join_limited(handoff.owed, 20)}", f"close it with: {handoff.fix}"]
                if handoff.owed
                else []
            ),
        ]
    )


def render_shown(shown: Shown, root: Path, screen: Screen) -> str:
    parts = [_task(shown, root, screen), f"state: {shown.state}; proof: {shown.proof or 'none'}"]
    parts += [f'check "{check.check}": {check.status} ({check.reason})' for check in shown.checks]
    for entry in shown.entries:
        when = "no time" if entry.ts is None else f"{datetime.fromtimestamp(entry.ts // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
        parts.append(
            f"  {when:<20}  {entry.event} {entry.detail}".rstrip()
            + (f"  output: {entry.output}" if entry.output else "")
        )
    return lines(parts if shown.entries else [*parts, "The log has no entry for it."])


def render_initialised(done: Initialised) -> str:
    wrote, adopted = ("Would change", "Would adopt") if done.dry_run else ("Changed", "Adopted")
    parts = done.diff.splitlines() if done.dry_run else []
    parts.append(f"{wrote} {', '.join(done.changed)}." if done.changed else "Nothing to change.")
    parts += [f"  {note}" for note in done.notes]
    if done.adopted:
        parts.append(f"{adopted} {count(done.adopted, 'old tick')} as legacy: counted, and not judged.")
    return lines(
        parts if done.dry_run or not done.steps else [*parts, "Next:", *(f"  - {step}" for step in done.steps)]
    )
