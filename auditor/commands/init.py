import json
import posixpath
import shlex
from collections.abc import Sequence
from pathlib import Path

from auditor.act.detect import detect_checks
from auditor.act.log_writer import log_path, open_log
from auditor.act.setup import MERGE_LINE, UNIGNORE_LINE, Edit, apply_edits, check_writable, new_config, with_line
from auditor.clients.install import has_edited_hook, hook_edits
from auditor.clients.registry import CLIENTS
from auditor.errors import UsageError
from auditor.judge.status import compute_status
from auditor.model.command_results import Initialised
from auditor.model.entry import LOG_NAME
from auditor.model.log_format import AdoptedLine
from auditor.model.phrases import count
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import now_or
from auditor.read.project import Project, find_project
from auditor.read.snapshot import read_specs
from auditor.system import git
from auditor.system.process import find_program


def _old_ticks(spec: SpecStatus) -> list[TaskStatus]:
    return [each for each in spec.tasks if each.ticked and each.state == "claimed"] if spec.spec.log_readable else []


def _adopt(project: Project, spec: SpecStatus) -> None:
    with open_log(project, spec) as log:
        now = now_or(None)
        log.append([AdoptedLine(**log.stamp(status, now), event="adopted") for status in _old_ticks(log.spec)])


def _config_edit(root: Path, notes: list[str], steps: list[str]) -> Edit:
    checks = detect_checks(root)
    for name, (runner, check, note) in checks.items():
        notes.append(f'check "{name}" runs {runner}: {shlex.join(check.run)}')
        notes += [f'check "{name}": {note}'] if note else []
        if not find_program(check.run[0], root):
            steps.append(f'install "{check.run[0]}", which check "{name}" needs')
    if not checks:
        steps.append("no test runner was found: add a check to auditor.toml, and name it in `require`")
    return new_config(checks)


def _hook_steps(root: Path, agents: Sequence[str]) -> list[str]:
    steps = [CLIENTS[agent].trust for agent in agents]
    if agents and not find_program("auditor", root):
        steps.append("put `auditor` on PATH, where the hooks look for it")
    ignored = git.ignored(root, [CLIENTS[agent].config for agent in agents]) if git.governs(root) else []
    return steps + [f"git ignores {path}, so teammates will not get its hooks" for path in ignored]


def init(root: str | Path = ".", *, agents: Sequence[str] = (), dry_run: bool = False) -> Initialised:
    project = find_project(root)
    base = project.root
    specs = [compute_status(spec) for spec in read_specs(project)]
    notes: list[str] = []
    steps: list[str] = []
    # Only a first `init` adopts, or any tick could be excused by running it again.
    is_first = project.config_file is None
    edits = [_config_edit(base, notes, steps)] if is_first else []
    if not is_first and not project.config.checks:
        for runner, check, _ in detect_checks(base).values():
            steps.append(f"to run {runner}, add a check with run = {json.dumps(check.run)}, and name it in `require`")
    adopting = [spec for spec in specs if _old_ticks(spec)] if is_first else []
    adopted = sum(len(_old_ticks(spec)) for spec in adopting)
    logs = [LOG_NAME, *(posixpath.join(posixpath.dirname(spec.path), LOG_NAME) for spec in specs)]
    if git.governs(base):
        edits += with_line(base, ".gitattributes", MERGE_LINE)
        edits += with_line(base, ".gitignore", UNIGNORE_LINE) if git.ignored(base, logs) else []
    edits += [edit for agent in agents for edit in hook_edits(base, agent, remove=False)]
    steps += _hook_steps(base, agents)
    diff = "".join(edit.diff for edit in edits)
    diff += "".join(
        f"+++ b/{log_path(project, s.path)}: {count(len(_old_ticks(s)), 'tick')} adopted\n" for s in adopting
    )
    if not dry_run:
        check_writable(base, edits)
        for spec in adopting:  # before the config, so that an `init` that failed here can be run again
            _adopt(project, spec)
        apply_edits(base, edits)
        if git.governs(base) and (hidden := git.ignored(base, logs[1:])):
            steps.append(f"git still ignores {hidden[0]}: add {UNIGNORE_LINE} to the .gitignore nearest to it")
    if not specs:
        steps.append("write a task list, such as specs/NAME/tasks.md")
    if edits:
        steps.append("commit these files" + (" and the logs" if adopted else ""))
    steps.append("close each task with `auditor finish TASK`; `auditor audit` shows what is unclosed")
    return Initialised(dry_run, [edit.path for edit in edits], adopted, notes, steps, diff)


def remove_hooks(root: str | Path = ".", *, agents: Sequence[str], dry_run: bool = False) -> Initialised:
    if not agents:
        raise UsageError("--undo takes hooks out, so it needs --agent NAME")
    base = find_project(root).root
    edits = [edit for agent in agents for edit in hook_edits(base, agent, remove=True)]
    notes = [f"{edit.path} held nothing else, so it goes" for edit in edits if edit.after is None]
    edited = (CLIENTS[agent].config for agent in agents if has_edited_hook(base, agent))
    steps = [f"{path} has a hook of ours that was edited; remove that one yourself" for path in edited]
    if not dry_run:
        apply_edits(base, edits)
    return Initialised(dry_run, [edit.path for edit in edits], 0, notes, steps, "".join(edit.diff for edit in edits))
