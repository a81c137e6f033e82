import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from auditor.act.borrowing import find_loan
from auditor.judge.facts import Facts
from auditor.judge.progress import latest
from auditor.judge.proof import required_checks
from auditor.judge.rule import finish_command
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.judge.seals import breaches, summarise
from auditor.load.briefs import read_briefs
from auditor.load.facts import gather, gather_project
from auditor.load.lookup import Lookup
from auditor.load.red_runs import red_run_notes
from auditor.model.entry import LIST_NAME
from auditor.model.phrases import unknown
from auditor.model.preflight import CheckProgram, ListedTask, OpenPointer, Preflight, SpecProgress
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import now_or
from auditor.read.hidden import exposures, hiding_warnings
from auditor.read.project import Project
from auditor.system.bubblewrap import NoSandbox, around_check
from auditor.system.process import find_program

_MOST_NEXT = 5
_ARCHIVES = ("archive", "archives", "archived")
_CODE_SPAN = re.compile(r"`[^`]*`")
_SLOT = re.compile(r"\{\{[^{}]*\}\}")


def _listed(spec: SpecStatus, status: TaskStatus) -> ListedTask:
    return ListedTask(spec.path_of(status), status.line, status.id, status.title, finish_command(spec, status))


def _is_archived(spec: SpecStatus) -> bool:
    *folders, file_name = spec.path.lower().split("/")
    if file_name == LIST_NAME and folders[-2:-1] == ["specs"]:
        folders.pop()  # `specs/archive/tasks.md` is a spec about archiving
    return any(folder.strip("_.") in _ARCHIVES for folder in folders)


def _is_unfilled(title: str) -> bool:
    """A line of a template. A real task may speak of `{{name}}`, in code or in small letters."""
    prose = _CODE_SPAN.sub("code", title)
    slots = _SLOT.findall(prose)
    if not slots:
        return False
    has_own_words = any(character.isalpha() for character in _SLOT.sub("", prose))
    return not has_own_words or any(slot.isupper() for slot in slots)


def _next_tasks(specs: Sequence[SpecStatus], with_archived: bool) -> Iterator[tuple[SpecStatus, TaskStatus]]:
    """Open tasks, from the spec that was worked on last."""
    for spec in sorted(specs, key=lambda spec: spec.newest_ts or 0, reverse=True):
        if not with_archived and _is_archived(spec):
            continue
        for status in spec.tasks:
            if status.state == "open" and not status.task.optional and not _is_unfilled(status.title):
                yield spec, status


def _unclosed_tasks(project: Project, specs: Sequence[SpecStatus]) -> Iterator[ListedTask]:
    for spec in specs:
        for status in spec.statuses:
            if is_unclosed(spec, status, project.config):
                yield _listed(spec, status)


def _progress(spec: SpecStatus) -> SpecProgress:
    open_tasks = sum(status.state == "open" for status in spec.tasks)
    return SpecProgress(spec.path, len(spec.tasks), open_tasks)


def _open_pointers(specs: Sequence[SpecStatus]) -> Iterator[OpenPointer]:
    for spec in specs:
        for status in spec.tasks:
            if status.state in ("open", "claimed") and (entry := latest(status.entries, "handoff")):
                for pointer in entry.get("pointers", ()):
                    yield OpenPointer(spec.spec.name, status.id, pointer["path"], pointer.get("line"))


def _programs(project: Project, specs: Sequence[SpecStatus]) -> Iterator[CheckProgram]:
    config = project.config
    names = list(config.require)
    for spec in specs:
        for status in spec.tasks:
            if status.task.tags and status.state in ("open", "claimed"):
                # A tag may name a check that its own task is going to add, so only known ones are looked at.
                names.extend(name for name in required_checks(status.task, config) if name in config.checks)
    for name in dict.fromkeys(names):
        check = config.checks.get(name)
        if check is None:
            yield CheckProgram(name, None, False)
        elif not check.hidden:
            program = check.run[0]
            folder = project.root / check.cwd
            found = bool(find_program(program, folder, check.env) or find_loan(check, folder))
            yield CheckProgram(name, program, found)


def _sandbox_faults(project: Project, checks: Sequence[CheckProgram]) -> Iterator[str]:
    sandboxed = [check.check for check in checks if check.program and project.config.checks[check.check].sandbox]
    if sandboxed:
        try:
            around_check(project.root, project.root, [])
        except NoSandbox as error:
            yield f'check "{sandboxed[0]}" needs a sandbox, and {error}'


def start_report(project: Project, facts: Facts, with_archived: bool = False) -> Preflight:
    specs = facts.specs
    config = project.config
    checks = list(_programs(project, specs))
    reasons = [problem.message for problem in facts.snapshot.problems]
    for check in checks:
        if check.program is None:
            reasons.append(f"`require` names an {unknown('check', check.check, config.checks)}")
        elif not check.found:
            reasons.append(f'check "{check.check}" cannot start: "{check.program}" was not found')
    for seal in facts.seals:
        reasons.extend(f"the seal is broken: {breach.what}" for breach in breaches(seal))
    exposed = exposures(project)
    reasons.extend(exposed)
    reasons.extend(_sandbox_faults(project, checks))
    notes = [*red_run_notes(project, specs), *hiding_warnings(project)]
    for spec in specs:
        messages = [f"{problem.path}:{problem.line}: {problem.message}" for problem in spec.spec.problems]
        # Work on other specs can go on, so an unreadable one stops it only when there is no other.
        is_usable = bool(spec.tasks) and spec.spec.log_readable
        if len(specs) == 1 and not is_usable:
            reasons.extend(messages)
        else:
            notes.extend(messages)
    if not config.require:
        fix = f"name one in `require` in {project.config_name}" if project.config_name else "run `auditor init`"
        notes.append(f"no check is required, so a closure proves little; {fix}")
    next_tasks = list(islice(_next_tasks(specs, with_archived), _MOST_NEXT))
    return Preflight(
        ok=not reasons,
        reasons=reasons,
        notes=notes,
        config=project.config_name,
        specs=[_progress(spec) for spec in specs],
        next=[_listed(spec, status) for spec, status in next_tasks],
        unclosed=list(_unclosed_tasks(project, specs)),
        pointers=list(_open_pointers(specs)),
        checks=checks,
        seals=list(map(summarise, facts.seals)),
        isolated=not exposed if config.seal.hidden else None,
        briefs=read_briefs(project.root, specs, next_tasks),
    )


def preflight(root: str | Path = ".", *, spec: str | None = None, now: int | None = None) -> Preflight:
    """The start report: where work stands, and every reason why it may not start. This only reads."""
    lookup = Lookup(root)
    project = lookup.project
    if spec is None:
        return start_report(project, gather_project(project, now_or(now)))
    return start_report(project, gather(project, [lookup.spec(spec).spec], now_or(now)), with_archived=True)
