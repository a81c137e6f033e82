import json
import posixpath
import shlex
from collections.abc import Sequence
from pathlib import Path

from auditor.act.detect import detect, detect_checks
from auditor.act.log_writer import log_path, open_log
from auditor.act.setup import (
    GENERATED_LINE,
    MERGE_LINE,
    PROVE_LINE,
    UNIGNORE_LINE,
    FileEdit,
    apply_edits,
    check_writable,
    new_config,
    runner_edits,
    with_lines,
)
from auditor.clients.install import has_edited_hook, hook_edits, hook_states
from auditor.clients.openspec import guidance_edits
from auditor.clients.registry import CLIENTS
from auditor.errors import UsageError
from auditor.judge.rules.a3_open_subtask import open_children
from auditor.judge.status import compute_status
from auditor.load.leads import find_leads
from auditor.load.nested import nested_owners, start_there
from auditor.model.command_results import AdoptedSpec, Initialised
from auditor.model.entry import LOG_NAME
from auditor.model.log_format import AdoptedLine
from auditor.model.phrases import count, join_limited
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import now_or
from auditor.read.discover import find_lists
from auditor.read.layouts import find_layouts
from auditor.read.project import Project, find_project_to_set_up
from auditor.read.snapshot import read_specs
from auditor.system import git
from auditor.system.process import find_program


def _old_ticks(spec: SpecStatus) -> list[TaskStatus]:
    if not spec.spec.log_readable:
        return []
    return [status for status in spec.tasks if status.ticked and status.state == "claimed"]


def _adopted_spec(spec: SpecStatus) -> AdoptedSpec:
    ticks = _old_ticks(spec)
    return AdoptedSpec(spec.path, len(ticks), [status.id for status in ticks if open_children(spec, status)])


def _own_specs(project: Project, specs: list[SpecStatus], steps: list[str]) -> list[SpecStatus]:
    """Adopting the ticks of a project in a subfolder would excuse them from that project's checks."""
    owners = nested_owners(project, [spec.path for spec in specs])
    if not owners:
        return specs
    folders = sorted(set(owners.values()))
    whose = f"a project with a config of its own ({join_limited(folders)})"
    if len(owners) == len(specs):
        raise UsageError(f"every list here belongs to {whose}; {start_there(folders)}")
    steps.append(
        f"some lists belong to {whose}, and are not adopted: add them to `exclude`, and {start_there(folders)}"
    )
    return [spec for spec in specs if spec.path not in owners]


def _adopt(project: Project, spec: SpecStatus) -> None:
    with open_log(project, spec) as log:
        now = now_or(None)
        log.append([AdoptedLine(**log.stamp(status, now), event="adopted") for status in _old_ticks(log.spec)])


def _with_other_tools_lists(project: Project, notes: list[str], steps: list[str]) -> Project:
    """A first `init` takes them into `specs`. A config that exists is never edited."""
    layouts = find_layouts(project)
    if not layouts:
        return project
    known = set(find_lists(project.root, project.config))
    if project.config_file:
        for layout in layouts:
            if known.isdisjoint(layout.lists):
                steps.append(f'to audit the lists of {layout.tool}, put "{layout.glob}" in `specs`')
        return project
    globs = [layout.glob for layout in layouts]
    for layout in layouts:
        notes.append(f"`specs` takes in {count(len(layout.lists), 'list')} of {layout.tool}: {layout.glob}")
    if known:  # a glob that matches no list is a finding
        globs = [*project.config.specs, *globs]
    return project._replace(config=project.config._replace(specs=tuple(globs)))


def _config_edits(project: Project, notes: list[str], steps: list[str]) -> list[FileEdit]:
    root = project.root
    checks, without_check, browser_suites = detect(root)
    for name, (runner, check, note, _) in checks.items():
        place = f" in {check.cwd}" if check.cwd else ""
        notes.append(f'check "{name}" runs {runner}{place}: {shlex.join(check.run)}')
        if note:
            notes.append(f'check "{name}": {note}')
        if not find_program(check.run[0], root / check.cwd):
            steps.append(f'install "{check.run[0]}", which check "{name}" needs')
    if without_check:
        notes.append(
            f"these packages have no check of their own, for lack of tests or a runner: {join_limited(without_check)}"
        )
    for suite, folder in browser_suites:
        place = f" in {folder}" if folder else ""
        notes.append(f"no check starts the {suite} suite{place}, since it needs a browser; add one if you want it run")
    if not checks:
        steps.append("no test runner was found: add a check to auditor.toml, and name it in `require`")
    return [new_config(checks, project.config.specs), *runner_edits(root, checks)]


def _hook_steps(root: Path, agents: Sequence[str]) -> list[str]:
    steps = [CLIENTS[agent].trust for agent in agents]
    if agents and not find_program("auditor", root):
        steps.append("put `auditor` on PATH, where the hooks look for it")
    if git.governs(root):
        for path in git.ignored(root, [CLIENTS[agent].config for agent in agents]):
            steps.append(f"git ignores {path}, so teammates will not get its hooks")
    return steps


def _git_edits(root: Path, logs: Sequence[str]) -> list[FileEdit]:
    """Have git merge the logs and keep them, and pull requests fold them, those of future specs included."""
    edits = list(with_lines(root, ".gitattributes", MERGE_LINE, GENERATED_LINE))
    if git.ignored(root, [LOG_NAME, *logs]):
        edits.extend(with_lines(root, ".gitignore", UNIGNORE_LINE))
    return edits


def init(root: str | Path = ".", *, agents: Sequence[str] = (), dry_run: bool = False) -> Initialised:
    notes: list[str] = []
    steps: list[str] = []
    project = _with_other_tools_lists(find_project_to_set_up(root), notes, steps)
    base = project.root
    specs = [compute_status(spec) for spec in read_specs(project)]
    # Only a first `init` adopts, or any tick could be excused by running it again.
    is_first = project.config_file is None
    edits = []
    adopting = []
    if is_first:
        specs = _own_specs(project, specs, steps)
        edits.extend(_config_edits(project, notes, steps))
        adopting = [spec for spec in specs if _old_ticks(spec)]
    elif not project.config.checks:
        for runner, check, *_ in detect_checks(base).values():
            keys = f"run = {json.dumps(check.run)}"
            if check.cwd:
                keys += f" and cwd = {json.dumps(check.cwd, ensure_ascii=False)}"
            steps.append(f"to run {runner}, add a check with {keys}, and name it in `require`")
    if not is_first and project.config.prove == "off":
        place = "under [tool.auditor] in" if project.config_name == "pyproject.toml" else "at the top of"
        steps.append(f"to prove each task, put this line {place} {project.config_name}: {PROVE_LINE}")
    adopted_specs = [_adopted_spec(spec) for spec in adopting]
    adopted = sum(spec.ticks for spec in adopted_specs)
    leads = find_leads(project, specs, with_legacy=True)
    logs = [posixpath.join(posixpath.dirname(spec.path), LOG_NAME) for spec in specs]
    if git.governs(base):
        edits.extend(_git_edits(base, logs))
    for agent in agents:
        edits.extend(hook_edits(base, agent, remove=False))
    if agents:
        edits.extend(guidance_edits(base, steps, remove=False))
    steps.extend(_hook_steps(base, agents))
    diff = "".join(edit.diff for edit in edits)
    for spec in adopting:
        ticks = count(len(_old_ticks(spec)), "tick")
        diff += f"+++ b/{log_path(project, spec.path)}: {ticks} adopted\n"
    if not dry_run:
        check_writable(base, edits)
        for spec in adopting:  # before the config, so that an `init` that failed here can be run again
            _adopt(project, spec)
        apply_edits(base, edits)
        if git.governs(base) and (ignored := git.ignored(base, logs)):
            steps.append(f"git still ignores {ignored[0]}: add {UNIGNORE_LINE} to the .gitignore nearest to it")
    if not specs:
        steps.append("write a task list, such as specs/NAME/tasks.md")
    if edits:
        steps.append("commit these files" + (" and the logs" if adopted else "") + ", before any other work")
    steps.append("close each task with `auditor finish TASK`; `auditor audit` shows what is unclosed")
    return Initialised(dry_run, [edit.path for edit in edits], adopted, notes, steps, diff, adopted_specs, leads)


def remove_hooks(root: str | Path = ".", *, agents: Sequence[str], dry_run: bool = False) -> Initialised:
    if not agents:
        raise UsageError("--undo takes hooks out, so it needs --agent NAME")
    base = find_project_to_set_up(root).root
    edits = [edit for agent in agents for edit in hook_edits(base, agent, remove=True)]
    notes = [f"{edit.path} held nothing else, so it goes" for edit in edits if edit.after is None]
    edited = (CLIENTS[agent].config for agent in agents if has_edited_hook(base, agent))
    steps = [f"{path} has a hook of ours that was edited; remove that one yourself" for path in edited]
    if not any(state != "absent" for agent, state in hook_states(base).items() if agent not in agents):
        edits.extend(guidance_edits(base, steps, remove=True))
    if not dry_run:
        apply_edits(base, edits)
    return Initialised(dry_run, [edit.path for edit in edits], 0, notes, steps, "".join(edit.diff for edit in edits))
