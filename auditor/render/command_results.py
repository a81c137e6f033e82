"""The answers of the commands that act, for a person."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from auditor.judge.progress import REOPENED
from auditor.model.backing import Backing
from auditor.model.command_results import (
    CheckRun,
    Finished,
    FinishedTask,
    Handoff,
    Initialised,
    Recorded,
    Shown,
    ShownEntry,
    TaskAnswer,
)
from auditor.model.entry import TRACES
from auditor.model.phrases import count, join_limited, shorten_title
from auditor.render.concerns import remark_lines
from auditor.render.leads import lead_lines
from auditor.render.preflight import quoted
from auditor.render.terminal import Screen, escape_controls
from auditor.render.words import bare_title


def lines(parts: Iterable[str]) -> str:
    return "\n".join(map(escape_controls, parts))


def quoted_output(tail: str) -> list[str]:
    return [f"  | {line}".rstrip() for line in tail.splitlines()]


def _task(answer: TaskAnswer, root: Path, screen: Screen) -> str:
    title = f' "{shorten_title(bare_title(answer.title))}"' if answer.title else ""
    return f"{screen.place(root, answer.path, answer.line)}  {answer.task}{title}"


def _run_summary(run: CheckRun) -> str:
    if run.outcome == "unstartable":
        return run.message
    facts = []
    if run.counts:
        facts += [f"{number} {status}" for status, number in run.counts.items() if number]
    if run.reused:
        facts.append("reused: same content")
    elif run.report:
        facts.append(f"from {run.report}")
    else:
        facts.append(f"{run.duration_ms / 1000:.1f} s")
    return f"{run.message} ({', '.join(facts)})"


def render_run(run: CheckRun) -> str:
    parts = quoted_output(run.tail)
    if parts and run.output:
        parts.append(f"  whole output: {run.output}")
    parts.append(_run_summary(run))
    return lines(parts)


def _backing_line(backing: Backing) -> str:
    line = f"{backing.word}: {backing.reason}"
    if backing.word == "doubtful":
        return f"{line} ({backing.concerns[0].path}:{backing.concerns[0].line})"
    places = backing.untested or backing.code
    if places and places[0].path not in backing.reason:
        probably = "probably " if backing.code_is_a_guess else ""
        line += f" ({probably}{join_limited(map(str, places), 3)})"
    return line


def _finished_task(task: FinishedTask, root: Path, screen: Screen) -> str:
    colour = "red" if task.outcome == "refused" else "green"
    label = screen.paint(task.outcome.replace("_", " "), colour)
    head = _task(task, root, screen)
    if task.proof:
        head += f" (proof: {task.proof})"
    reasons = [f"  {reason}" for reason in task.reasons]
    backing = task.backing
    if backing and reasons and backing.reason in reasons[0]:
        reasons[0] = f"  {backing.word}: {task.reasons[0]}"
    elif backing:
        reasons.append(f"  {_backing_line(backing)}")
    if backing:
        reasons += [f"  {line}" for line in remark_lines(backing)]
    notes = [f"  note: {note}" for note in task.notes]
    return f"{label} {lines([head, *reasons, *notes])}"


def render_finished(finished: Finished, root: Path, screen: Screen) -> str:
    runs = finished.runs
    if finished.ok:  # the output of excused failures helps only somebody who was refused
        runs = [replace(run, tail="") for run in runs]
    parts = [render_run(run) for run in runs]
    if finished.base:
        parts.append(escape_controls(f"Looked at the change since {finished.base}."))
    parts += [_finished_task(task, root, screen) for task in finished.tasks]
    parts += [escape_controls(note) for note in finished.notes]
    if any(task.proof == "trace" for task in finished.tasks):
        parts.append("No check was required, so none ran. Name one in `require`; with no config, run `auditor init`.")
    refused = sum(task.outcome == "refused" for task in finished.tasks)
    if refused:
        summary = f"{count(refused, 'task')} not closed."
        if any(task.outcome == "refused" and task.backing for task in finished.tasks):
            summary += " Fix what is named above, and run this again."
        parts.append(f"{summary} If one is not done: auditor finish TASK --skip REASON")
    if not parts:
        return "Nothing to finish: no claim lacks a closure."
    return "\n".join(parts)


def render_recorded(recorded: Recorded, root: Path, screen: Screen) -> str:
    if recorded.reopened:
        what = "reopened; it has to be closed anew"
    elif recorded.stage:
        what = f"logged stage {recorded.stage}"
    else:
        what = "logged done (a claim, until `auditor finish` closes it)"
    parts = [f"{_task(recorded, root, screen)}: {what}", *(f"  note: {note}" for note in recorded.notes)]
    return "\n".join(map(escape_controls, parts))


def render_handoff(handoff: Handoff, root: Path, screen: Screen) -> str:
    parts = [
        _task(handoff, root, screen),
        f"state: {handoff.state}; last stage: {handoff.stage or 'none'}; mode: {handoff.mode}",
    ]
    for pointer in handoff.pointers:
        place = screen.place(root, pointer["path"], pointer.get("line"))
        parts.append(f"pointer: {place}  {pointer['sha256'][:12]}")
    parts += [f"note: {note}" for note in handoff.notes]
    if handoff.note:
        parts.append(f"left to do: {quoted(handoff.note, len(handoff.note))}")
    parts += [f"sub-bullet: {quoted(bullet, len(bullet))}" for bullet in handoff.details]
    if handoff.owed:
        parts.append(f"still owed: {join_limited(handoff.owed, 20)}")
        parts.append(f"close it with: {handoff.fix}")
    return lines(parts)


def _event_and_detail(entry: ShownEntry) -> tuple[str, str]:
    if entry.event == "finalize_skipped" and entry.detail.startswith(REOPENED):
        return "reopened", entry.detail.removeprefix(REOPENED).lstrip()
    return entry.event, entry.detail


def _setback_lines(shown: Shown) -> list[str]:
    if shown.state not in ("open", "claimed"):
        return []
    for event, detail in map(_event_and_detail, reversed(shown.entries)):
        if event in ("refused", "reopened"):
            return [f"{event}: {detail}"]
        if event in TRACES:
            break
    return []


def _entry_line(entry: ShownEntry) -> str:
    when = "no time"
    if entry.ts is not None:
        when = f"{datetime.fromtimestamp(entry.ts // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
    event, detail = _event_and_detail(entry)
    line = f"  {when:<20}  {event} {detail}".rstrip()
    if entry.output:
        line += f"  output: {entry.output}"
    return line


def render_shown(shown: Shown, root: Path, screen: Screen) -> str:
    parts = [_task(shown, root, screen), f"state: {shown.state}; proof: {shown.proof or 'none'}"]
    parts += _setback_lines(shown)
    if shown.backing:
        parts.append(f"backing: {_backing_line(shown.backing)}")
        parts += [f"  {line}" for line in remark_lines(shown.backing)]
    for check in shown.checks:
        status = "passed" if check.status == "candidate" else check.status
        parts.append(f'check "{check.check}": {status} ({check.reason})')
    parts += [_entry_line(entry) for entry in shown.entries]
    if not shown.entries:
        parts.append("The log has no entry for it.")
    return "\n".join([lines(parts), *lead_lines(shown.leads, root, screen, verbose=True)])


def _adoption_lines(done: Initialised) -> list[str]:
    verb = "Would adopt" if done.dry_run else "Adopted"
    parts = [f"{verb} {count(done.adopted, 'old tick')} as legacy: counted, and not judged. That ends these findings:"]
    specs = sorted(done.adopted_specs, key=lambda spec: -spec.ticks)
    where = join_limited((f"{spec.ticks:,} in {spec.path}" for spec in specs), 3)
    parts.append(f"  A-1 silent closure, on ticks that nothing backs: {where}")
    parents = [f"{spec.path} {task_id}" for spec in specs for task_id in spec.over_open_subtasks]
    if parents:
        parts.append(f"  A-3 open subtask, on {count(len(parents), 'ticked parent')}: {join_limited(parents, 3)}")
    return parts


def render_initialised(done: Initialised, root: Path, screen: Screen) -> str:
    parts = []
    if done.dry_run:
        parts += done.diff.splitlines()
    if done.changed:
        verb = "Would change" if done.dry_run else "Changed"
        parts.append(f"{verb} {', '.join(done.changed)}.")
    else:
        parts.append("Nothing to change.")
    parts += [f"  {note}" for note in done.notes]
    if done.adopted:
        parts += _adoption_lines(done)
    text = [lines(parts), *lead_lines(done.leads, root, screen)]
    if done.steps and not done.dry_run:
        text.append(lines(["Next:", *(f"  - {step}" for step in done.steps)]))
    return "\n".join(text)
