"""Reads the tasks that have a part in a change, and gives each what is its own."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.change.files import Files
from auditor.knockout.change.pieces import read_change
from auditor.knockout.change.steps import Step, files_when_planned, tick_of
from auditor.knockout.model import Change, Unit
from auditor.knockout.owners.named_files import link_files, pointed_paths
from auditor.knockout.owners.named_routes import find_absent_routes
from auditor.knockout.owners.of_code import CodeOwners
from auditor.knockout.owners.of_tests import link_tests
from auditor.knockout.owners.party import Party
from auditor.knockout.wording.naming import files_called, is_named
from auditor.knockout.wording.parts import Ask, read_ask
from auditor.model.backing import Claim
from auditor.model.gate import TaskKey
from auditor.model.limits import LIST_BYTES
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.details import details_of
from auditor.read.files import Unreadable, decode, read_bytes


class Cast(NamedTuple):
    parties: list[Party]
    change: Change
    loose: Mapping[Unit, Sequence[Party]]  # code that is nobody's, with those who might have written it


def is_parent(spec: SpecStatus, status: TaskStatus, claimed: Collection[TaskKey]) -> bool:
    """A task whose subtasks are all still open, being optional, is its own work."""
    children = (spec.statuses[position] for position in status.task.children)
    return any(child.claims_done or (spec.path, child.id) in claimed for child in children)


def _details(files: Files, spec: SpecStatus) -> Mapping[int, Sequence[str]]:
    try:
        return details_of(decode(read_bytes(files.root / spec.path, LIST_BYTES)), spec.spec.tasks)
    except Unreadable:
        return {}  # it was read a moment ago. Sub-bullets only add links, so less is shown without them.


def _within(parent: Ask, ask: Ask) -> Ask:
    """Under "Update README.md", a subtask such as "Explain the flags" is more of that work."""
    if ask.is_plain or parent.kind not in ("docs", "config", "tests"):
        return ask
    paths = (*ask.other_paths, *parent.work_paths)
    return ask._replace(kind=parent.kind, other_paths=paths, is_about_specs=ask.is_about_specs or parent.is_about_specs)


def _parties_of(files: Files, spec: SpecStatus, claims: Mapping[TaskKey, Claim], steps: Sequence[Step]) -> list[Party]:
    details = _details(files, spec)
    parties = []
    parents = {child: status for status in spec.tasks for child in status.task.children}
    for position, status in enumerate(spec.tasks):
        claim = claims.get((spec.path, status.id))
        is_undone = status.state in ("open", "skipped") and not status.task.children
        if (claim is None and not is_undone) or is_parent(spec, status, claims):
            continue
        ask = read_ask(status.title, details.get(status.line, ()))
        if parent := parents.get(position):
            ask = _within(read_ask(parent.title), ask)
        party = Party(spec.path, status.task, ask, claim, is_skipped=claim is None and status.state == "skipped")
        if claim:
            tick = tick_of(spec.path, status.task)
            ticked_in = [number for number, step in enumerate(steps) if tick in step.ticks]
            party.step = ticked_in[-1] if ticked_in and status.ticked else len(steps) - 1
        parties.append(party)
    return parties


def _names_a_changed_function(party: Party, change: Change) -> bool:
    """A skipped task may have left a stub behind. That stub is still its own, and no other task's."""
    functions = (unit.definition for unit in change.units if unit.is_function)
    return any(is_named(function, party.ask, lone_words_count=False) for function in functions)


def _link_moves(party: Party, change: Change) -> None:
    """Code that was only moved or renamed has not changed, but it is what a refactoring has to show for itself."""
    functions = [unit for unit in change.moved if unit.is_function]
    named = [unit for unit in functions if is_named(unit.definition, party.ask) or unit.path in party.files]
    party.own += named or ([] if party.has_code else functions)


def _was_done_earlier(party: Party, files: Files, specs: Sequence[SpecStatus], base: str | None) -> bool:
    """People often tick boxes in a commit of their own. A file that another task names shows nothing of this one."""
    names = party.ask.work_paths
    others = [task for spec in specs if spec.path == party.path for task in spec.tasks if task.task is not party.task]
    if not names or any(name in task.title for name in names for task in others if task.line < party.task.line):
        return False
    planned = files_when_planned(files, party.path, base)
    return planned is not None and all(
        files_called(name, files.now) and not files_called(name, planned) for name in names
    )


def cast_of(
    files: Files,
    specs: Sequence[SpecStatus],
    claims: Mapping[TaskKey, Claim],
    examined: Collection[TaskKey],
    steps: Sequence[Step],
    base: str | None,
) -> Cast:
    claiming = {path for path, _ in claims}
    parties = [party for spec in specs if spec.path in claiming for party in _parties_of(files, spec, claims, steps)]
    named_paths: set[str] = set()
    for party in parties:
        party.is_examined = (party.path, party.task.id) in examined
        if party.claim:
            named_paths.update(party.ask.work_paths, pointed_paths(party))
    change = read_change(files, [spec.path for spec in specs], steps, named_paths)
    for party in parties if not change.work else ():
        party.is_late = party.is_examined and _was_done_earlier(party, files, specs, base)
    parties = [party for party in parties if not party.is_skipped or _names_a_changed_function(party, change)]
    link_files(parties, change)
    find_absent_routes(parties, change, files)
    loose = CodeOwners(parties, change).loose
    link_tests(parties, change)
    for party in parties:
        if party.claim and party.ask.kind == "refactor":
            _link_moves(party, change)
    return Cast(parties, change, loose)
