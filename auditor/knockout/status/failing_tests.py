"""A failing test counts against a task only if it gets to the task's code, or is the task's own."""

from collections.abc import Collection

from auditor.knockout.languages.file_kinds import stem_of
from auditor.knockout.measured import RedTest
from auditor.knockout.model import ChangeTask, Piece
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.status.shape import Judgement, TaskEvidence
from auditor.knockout.wording.naming import own_name
from auditor.knockout.wording.words import folded, identifiers
from auditor.model.reason import because


def without_file(test_key: str) -> str:
    return test_key.partition("::")[2] or test_key


def _files_of(red: RedTest) -> set[str]:
    return {key.partition("::")[0] for key in red.keys}


def _is_named_after(test_file: str, path: str) -> bool:
    return folded(stem_of(test_file)).removeprefix("test").removesuffix("test") == folded(stem_of(path))


def _is_written_for(red: RedTest, piece: Piece, ownership: Ownership) -> bool:
    """A test that failed before it got to any code may still name it. A mock's key has such a name too."""
    change = ownership.change
    for test_file in _files_of(red) & change.outlines.keys():
        namesakes = [path for path in change.files if path != test_file and _is_named_after(test_file, path)]
        imports_it = folded(stem_of(piece.path)) in identifiers(" ".join(change.outlines[test_file].imports))
        if piece.path in (test_file, *namesakes) or (imports_it and not namesakes):
            return own_name(piece.definition) in red.mentions
    return False


def _code_under(red: RedTest, task: ChangeTask, ownership: Ownership) -> list[Piece]:
    """The task's functions that the test is written for, and then those that it only gets to."""
    work = ownership.of(task)
    functions = [piece for piece in work.own if piece.is_function]
    reached = [piece for piece in functions if piece.key in red.reached]
    named = [piece for piece in reached if own_name(piece.definition) in red.mentions]
    return [*named, *(piece for piece in functions if _is_written_for(red, piece, ownership)), *reached]


def _is_new(red: RedTest, changed_tests: Collection[str]) -> bool:
    return red.is_written_first or any(key in changed_tests for key in red.keys)


def row(evidence: TaskEvidence) -> Judgement | None:
    task, ownership, work = evidence.task, evidence.ownership, evidence.work
    changed_tests = {test.key for test in ownership.change.tests} if evidence.measured.red else set()
    for red in evidence.measured.red:
        if not (_is_new(red, changed_tests) and red.is_its_own_fault):
            continue
        under_it = _code_under(red, task, ownership)
        called = [piece for piece in under_it if work.answers_for(piece) and ownership.holders(piece) == [task]]
        if not called:
            continue
        # A test that runs through the code of several tasks is the own test only of those that it names.
        is_named_by_it = own_name(called[0].definition) in red.mentions
        is_alone = not any(_code_under(red, other, ownership) for other in ownership.tasks if other is not task)
        if is_named_by_it or is_alone or red.is_written_first:
            reason = because("own_test_fails", test=without_file(red.name), error=red.error_type)
            return Judgement("contradicted", reason, called[0].place, tests=[red.name])
    return None
