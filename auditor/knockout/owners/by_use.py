"""Rules that link a task to the code that only its code leads to."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from auditor.knockout.languages import language_of
from auditor.knockout.languages.conventions import is_called_unasked
from auditor.knockout.languages.file_kinds import stem_of
from auditor.knockout.measured import Hit
from auditor.knockout.model import Change, ChangeTask, Link, Piece
from auditor.knockout.owners import rivals
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import own_name
from auditor.knockout.wording.words import folded, identifiers, stems


def can_see(path: str, other_path: str, change: Change) -> bool:
    """Whether a name in one file may mean something in another."""
    if language_of(path) is not language_of(other_path):
        return False
    folder = posixpath.dirname(other_path)
    imported = identifiers(" ".join(change.outlines[path].imports)) if path in change.outlines else set()
    ways_to_name_it = identifiers(f"{stem_of(other_path)} {posixpath.basename(folder)}")
    return posixpath.dirname(path) == folder or not imported.isdisjoint(ways_to_name_it)


def _holder_of(piece: Piece) -> str:
    return piece.definition.name.rpartition(".")[0]


def _may_call(caller: Piece, helper: Piece, change: Change) -> bool:
    """Any object may have a `get`. So a method with a name of one word needs its class to be in sight."""
    name = own_name(helper.definition)
    holder = _holder_of(helper)
    if not can_see(caller.path, helper.path, change) and len(stems(name)) < 2:
        return False
    if not holder or len(stems(name)) > 1 or holder in caller.definition.mentions:
        return language_of(caller.path) is language_of(helper.path)
    return caller.path == helper.path and holder in (caller.definition.name, _holder_of(caller))


class _Uses:
    """Which of the unowned pieces each piece leads to."""

    def __init__(self, so_far: Ownership) -> None:
        self._so_far = so_far
        self._a_task_has_no_code = not all(map(so_far.has_code, so_far.claiming_coders))
        self._by_name: dict[str, list[Piece]] = defaultdict(list)
        self._inside: dict[tuple[str, str], list[Piece]] = defaultdict(list)
        self._registrations: dict[str, list[Piece]] = defaultdict(list)
        for piece in so_far.unowned:
            name = own_name(piece.definition)
            self._by_name[name].append(piece)
            self._inside[piece.path, _holder_of(piece)].append(piece)
            if _holder_of(piece) and (is_called_unasked(name) or not piece.is_function):
                self._by_name[_holder_of(piece)].append(piece)
            if piece.definition.kind == "statement" and not piece.definition.is_template:
                for mention in piece.definition.mentions:
                    self._registrations[mention].append(piece)

    def _names_used(self, link: Link, piece: Piece) -> Collection[str]:
        """In the task's own statements, where it shares the function."""
        mentions = piece.definition.mentions - {own_name(piece.definition)}
        if link.statements:
            own = identifiers(" ".join(statement.text for statement in link.statements))
            return {name for name in mentions if folded(name) in own}
        others = [statement.text for other in self._so_far.links_to(piece) for statement in other.statements]
        return mentions.difference(
            name for name in mentions if others and folded(name) in identifiers(" ".join(others))
        )

    def of(self, link: Link) -> Iterator[tuple[Piece, str]]:
        piece = link.target
        assert isinstance(piece, Piece)
        for name in sorted(self._names_used(link, piece)):
            for helper in self._by_name.get(name, ()):
                # A helper that it always had may have been changed by a task that has no other code.
                may_be_anothers = self._a_task_has_no_code and piece.old and name in piece.old.definition.mentions
                if not may_be_anothers and _may_call(piece, helper, self._so_far.change):
                    yield helper, "helper"
        if piece.is_new and not link.statements and piece.is_function:
            yield from ((inner, "helper") for inner in self._inside.get((piece.path, piece.definition.name), ()))
        for statement in self._registrations.get(own_name(piece.definition), ()) if piece.is_new else ():
            if can_see(statement.path, piece.path, self._so_far.change):
                yield statement, "hooks_up"


def _reached_from(task: ChangeTask, uses: _Uses, so_far: Ownership, in_same_file: bool) -> list[Link]:
    work = so_far.of(task)
    found = {piece: work.links[piece] for piece in work.own}
    waiting = list(found.values())
    for link in waiting:
        for piece, rule in uses.of(link):
            if piece in found or (in_same_file and piece.path != link.target.path):
                continue
            if not rivals.is_of_another_turn(task, piece, so_far):
                found[piece] = Link(task, piece, rule, "matched" if link.strength == "matched" else "observed")
                waiting.append(found[piece])
    return waiting[len(work.own) :]


def _helpers(so_far: Ownership, in_same_file: bool) -> Iterator[Link]:
    uses = _Uses(so_far)
    by_piece = defaultdict(list)
    for task in so_far.may_own_code:
        for link in _reached_from(task, uses, so_far, in_same_file):
            by_piece[link.target].append(link)
    for links in by_piece.values():
        links = [link for link in links if link.task.claim] or links
        yield from (link._replace(is_shared=len(links) > 1) for link in links)


def helpers_in_same_file(so_far: Ownership) -> Iterator[Link]:
    return _helpers(so_far, in_same_file=True)


def helpers(so_far: Ownership) -> Iterator[Link]:
    """With each statement such as `HANDLERS.append(pay)`, which goes with the code that it registers."""
    return _helpers(so_far, in_same_file=False)


def _callers(hits: Collection[Hit]) -> Mapping[str, set[str]]:
    callers = defaultdict(set)
    for hit in hits:
        callers[hit.probe].add(hit.caller)
    return callers


def reached_through(so_far: Ownership) -> Iterator[Link]:
    """No name shows a callback, or a handler that is looked up. A run shows whose code leads there."""
    callers = _callers(so_far.hits)
    owners = defaultdict(set)
    for task in so_far.claiming:
        for piece in so_far.of(task).own:
            owners[piece.key].add(task)
    for piece in so_far.unowned:
        through = [owners.get(caller, set()) for caller in callers.get(piece.key, ())]
        tasks = set().union(*through)
        if all(through) and len(tasks) == 1 and not so_far.holders(piece):
            yield Link(tasks.pop(), piece, "reached_through", "observed")
