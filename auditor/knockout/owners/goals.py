"""What the runs must find out for each task."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from auditor.knockout.languages import fallbacks
from auditor.knockout.languages.shape import Knockout, Statement
from auditor.knockout.measured import CodeGoal, Goal, TestGoal
from auditor.knockout.model import Change, ChangeTask, Piece
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan.pieces import knockouts_of, worth_trying
from auditor.knockout.plan.statements import knockout_of_statements, new_statements
from auditor.knockout.wording.naming import is_named, own_name, spells_out
from auditor.knockout.wording.promises import allows_a_fallback
from auditor.knockout.wording.remarks import INCIDENTAL

_NAMES_THAT_SHOW_A_MOVE = 3


class Goals(NamedTuple):
    code: Sequence[CodeGoal] = ()
    tests: Sequence[TestGoal] = ()
    fallbacks: Sequence[CodeGoal] = ()

    @property
    def all(self) -> list[Goal]:
        return [*self.code, *self.tests, *self.fallbacks]


def is_tried_as_code(task: ChangeTask, ownership: Ownership) -> bool:
    """Whatever a task calls itself, a new function of its own is behaviour. So is all that runs in a task of types."""
    work = ownership.of(task)
    if task.writes_code or work.has_pointed_code:
        return True
    pieces = worth_trying(work.own, ownership.change)
    if task.part.kind == "types":
        return any(piece.is_function or piece.definition.kind == "statement" for piece in pieces)
    return any(piece.is_function and piece.is_new for piece in pieces)


def _is_beside_the_point(piece: Piece, task: ChangeTask) -> bool:
    """An object's text, logging and plain getters do not count against a task that does not ask for them."""
    definition = piece.definition
    sort = definition.incidental
    if piece.old and piece.is_function and not sort:
        before = piece.old.definition.digest_without_logging
        is_same_but_for_logging = bool(before) and before == definition.digest_without_logging
        return is_same_but_for_logging and not re.search(INCIDENTAL["logging"], task.title.lower())
    if sort is None or is_named(definition, task.part) or spells_out(task.title, definition):
        return False
    return not re.search(INCIDENTAL[sort], task.title.lower())


def _was_cut_from(helper: Piece, donor: Piece, change: Change) -> bool:
    """Whether a part of the donor only became this new function. That is a move, though both have changed."""
    name = own_name(helper.definition)
    if donor.old is None or not helper.is_function or name not in donor.definition.mentions:
        return False
    gained = donor.definition.mentions - donor.old.definition.mentions
    lost = donor.old.definition.mentions - donor.definition.mentions
    was_inside = name in change.gone_names or len(lost & helper.definition.mentions) >= _NAMES_THAT_SHOW_A_MOVE
    return was_inside and gained <= {name}


def _tidied_on_the_way(pieces: Sequence[Piece], change: Change) -> set[Piece]:
    """Functions that only gave a part up to a helper, in a task that has other code to show for itself."""
    helpers = [piece for piece in pieces if piece.is_new]
    donors = [piece for piece in pieces if piece.is_function and not piece.is_new]
    pairs = [(helper, donor) for donor in donors for helper in helpers if _was_cut_from(helper, donor, change)]
    involved = {piece for pair in pairs for piece in pair}
    return {donor for _, donor in pairs} if len(involved) < len(pieces) else set()


def _tests_since_earlier_closures(task: ChangeTask, piece: Piece, ownership: Ownership) -> frozenset[str] | None:
    """Where another task closed with an earlier text of this function, its tests show nothing of this task."""
    if task.logged_digests.get(piece.key, piece.digest) != piece.digest:
        return None
    earlier = [other for other in ownership.turns.closed_with(piece) if other.logged_digests[piece.key] != piece.digest]
    if not earlier:
        return None
    old_tests = {item for other in earlier for item in other.logged_digests.items()}
    return frozenset(test.key for test in ownership.change.tests if (test.key, test.digest) not in old_tests)


def goal_since_base(piece: Piece, change: Change) -> CodeGoal:
    return CodeGoal(piece, knockouts_of(piece, piece.old, change), reverts_to_base=not piece.is_new)


def own_statements(task: ChangeTask, piece: Piece, ownership: Ownership) -> list[Statement]:
    """Those that are linked to it, or else the new ones that are linked to no other task."""
    if linked := ownership.of(task).links[piece].statements:
        return list(linked)
    anothers = {statement for link in ownership.links_to(piece) for statement in link.statements}
    return [statement for statement in new_statements(piece, piece.old, ownership.change) if statement not in anothers]


def _goal_for_statements(task: ChangeTask, piece: Piece, ownership: Ownership) -> CodeGoal | None:
    """For a function that several tasks edit."""
    if not any(link.statements for link in ownership.links_to(piece)):
        return None
    statements = own_statements(task, piece, ownership)
    at_work = [statement for statement in statements if statement.sort != "logging"]
    logging = [statement for statement in statements if statement.sort == "logging"]
    chosen = (logging if re.search(INCIDENTAL["logging"], task.title.lower()) else at_work) or statements
    is_of_a_later_step = task.step is not None and task.step in piece.steps and task.step != min(piece.steps)
    since = piece.steps[task.step or 0] if is_of_a_later_step else piece.old
    knockout = knockout_of_statements(piece, chosen, since, ownership.change)
    if knockout is None:
        return None
    # With no step to go back to, an edit of another task's statement takes that task's work out too.
    may_hold_anothers = not is_of_a_later_step and any(statement.sort == "backbone" for statement in chosen)
    only_tests = _tests_since_earlier_closures(task, piece, ownership) if may_hold_anothers else None
    return CodeGoal(piece, (knockout,), only_tests=only_tests)


def _goal_for(task: ChangeTask, piece: Piece, keeps_behaviour: bool, ownership: Ownership) -> CodeGoal:
    """A task answers for what its own step did. Code that keeps its behaviour is emptied, as old text would pass."""
    if not keeps_behaviour and (goal := _goal_for_statements(task, piece, ownership)):
        return goal
    old = piece.old
    only_tests = None
    if task.step is not None and task.step in piece.steps and task.step != min(piece.steps):
        old = piece.steps[task.step]
    else:
        only_tests = _tests_since_earlier_closures(task, piece, ownership)
    if keeps_behaviour or (old and old.definition.digest == piece.digest):
        old = None
    reverts_to_base = old is not None and old == piece.old
    return CodeGoal(piece, knockouts_of(piece, old, ownership.change), reverts_to_base, only_tests)


def _code_goals(task: ChangeTask, ownership: Ownership) -> list[CodeGoal]:
    change = ownership.change
    work = ownership.of(task)
    pieces = worth_trying(work.own, change) or worth_trying(work.shared, change)
    pieces = [piece for piece in pieces if not _is_beside_the_point(piece, task)] or pieces
    if task.part.kind == "refactor":  # its constants keep their values, so only its functions can be checked
        functions = [piece for piece in pieces if piece.is_function and not piece.definition.constant]
        return [_goal_for(task, piece, True, ownership) for piece in functions]
    tidied = _tidied_on_the_way(pieces, change)
    return [_goal_for(task, piece, piece in tidied, ownership) for piece in pieces]


def _goals_for_data(task: ChangeTask, ownership: Ownership) -> list[CodeGoal]:
    """New files that the code loads. They mostly serve the functions beside them, so they are tried only if alone."""
    change = ownership.change
    goals = []
    for path in dict.fromkeys(passage.path for passage in ownership.of(task).passages):
        if path in change.new_data and task.may_own_code:
            removal = Knockout(path, change.new_data[path].definition, "file")
            goals.append(CodeGoal(change.new_data[path], (removal,), loaded_by=change.files[path].loaded_by))
    return goals


def fallback_goals(task: ChangeTask, ownership: Ownership) -> list[CodeGoal]:
    """To see whether a test needs the code that a new fallback guards."""
    goals = []
    for piece in () if allows_a_fallback(task.part) else ownership.of(task).own:
        new_lines = {line.number for line in piece.added} if piece.is_function else set()
        for found in fallbacks(piece.path, ownership.change.sources[piece.path], piece.definition) if new_lines else ():
            if found.line in new_lines:
                failing = Knockout(piece.path, piece.definition, "statement", None, (found.failing,), (found.line,))
                goals.append(CodeGoal(piece, (failing,)))
    return goals


def goals_of(task: ChangeTask, ownership: Ownership) -> Goals:
    work = ownership.of(task)
    tests = (work.own_tests or work.shared_tests) if task.writes_tests else []
    tests = [test for test in tests if test.is_new] or tests
    part = task.part if work.own_tests else None
    code = _code_goals(task, ownership) if is_tried_as_code(task, ownership) else []
    if not any(goal.piece in work.own for goal in code):
        code = _goals_for_data(task, ownership) or code
    return Goals(code, [TestGoal(test, part) for test in tests], fallback_goals(task, ownership))
