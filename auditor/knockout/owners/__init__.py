"""Whose work is each file, piece and test of a change?

The rules are listed strongest first. Each sees the links of those before it, and never takes one back.
"""

from collections.abc import Sequence

from auditor.knockout.model import Change, ChangeTask
from auditor.knockout.owners import by_name, by_step, of_files, of_tests
from auditor.knockout.owners.ownership import LinkRule, Ownership
from auditor.knockout.wording.naming import is_named

RULES: tuple[LinkRule, ...] = (
    of_files.named_files,
    of_files.like_named_files,
    by_name.logged,
    by_name.named,
    by_name.in_named_class,
    by_name.helpers,
    by_name.in_named_file,
    by_name.new_in_named_class,
    by_name.helpers,
    by_name.in_named_folder,
    by_step.in_own_step,
    by_step.left_over,
    by_name.hooks_up,
    # These two add to what a task has, and take nothing from another. So they come when the rest is settled.
    by_name.pointed_at,
    by_name.moved,
    *of_tests.RULES,
)


def _names_a_changed_function(task: ChangeTask, change: Change) -> bool:
    functions = (piece.definition for piece in change.pieces if piece.is_function)
    return any(is_named(function, task.part, lone_words_count=False) for function in functions)


def find_owners(tasks: Sequence[ChangeTask], change: Change) -> Ownership:
    # A skipped task may have left a stub behind. That stub is still its own, and no other task's.
    tasks = [task for task in tasks if not task.is_skipped or _names_a_changed_function(task, change)]
    ownership = Ownership(tasks, change)
    for rule in RULES:
        ownership = ownership.plus(rule(ownership))
    return ownership
