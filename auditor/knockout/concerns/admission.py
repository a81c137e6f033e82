"""`fake`: the task's own new lines say that the work is simulated, left for later, or made-up data."""

from collections.abc import Iterator, Sequence
from functools import cache

from auditor.knockout.concerns.shape import Sign, writers_of
from auditor.knockout.languages.kit.admissions import Admission, admission_in
from auditor.knockout.measured import Measured
from auditor.knockout.model import Change, ChangeTask, Line, Passage, Piece
from auditor.knockout.owners.marks import ids_in
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import is_named, spells_out
from auditor.knockout.wording.promises import allows_made_up_work
from auditor.knockout.wording.words import stems
from auditor.model.reason import because

_LONGEST_LINE = 400
_FEW_FUNCTIONS = 2  # so few are all of a task's work, whatever they are called
_ENOUGH_WORDS = 2  # in common, to tie a line to a task that does not own it
_WORDS_OF_ANY_ADMISSION = stems(
    """todo fixme real actual actually production implementation would now mock fake dummy sample simulate placeholder
    stub pretend future later here just replace call response result logic application system"""
)


def _was_moved(line: Line, change: Change) -> bool:
    texts = change.tree.texts_at_base
    return any(line.text.strip().lower() in texts.get(path, "") for path in change.files)


def _remark_around(line: Line, added: Sequence[Line]) -> str:
    """A comment may run on for a line or two."""
    beside = (other for other in added if other.is_comment and abs(other.number - line.number) <= 2)
    return " ".join([line.text, *(other.text for other in beside)])


def _words_of(task: ChangeTask) -> frozenset[str]:
    return stems(" ".join(task.part.text.title_and_bullets))


def _is_its_main_code(target: Piece | Passage, task: ChangeTask, ownership: Ownership) -> bool:
    if not isinstance(target, Piece):
        return False
    work = ownership.of(task)
    functions = [piece for piece in work.own or work.shared if piece.is_function]
    is_meant = is_named(target.definition, task.part) or spells_out(task.title, target.definition)
    return is_meant or len(functions) <= _FEW_FUNCTIONS


class _Judge:
    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership
        self._open = [task for task in ownership.tasks if task.claim is None]
        self._words_of = cache(_words_of)

    def _in_common(self, task: ChangeTask, words: frozenset[str]) -> int:
        return len(words & self._words_of(task))

    def _is_left_to_an_open_task(self, remark: str, words: frozenset[str], task: ChangeTask) -> bool:
        labels = ids_in(remark)
        least = max(self._in_common(task, words) + 1, _ENOUGH_WORDS)
        return any(other.label in labels or self._in_common(other, words) >= least for other in self._open)

    def _sharer_meant(self, target: Piece | Passage, words: frozenset[str]) -> list[ChangeTask]:
        holders = self._ownership.holders(target)
        most = max((self._in_common(task, words) for task in holders), default=0)
        best = [task for task in holders if self._in_common(task, words) == most]
        return best if len(best) == 1 and most >= _ENOUGH_WORDS else []

    def signs(self, target: Piece | Passage, line: Line, admission: Admission) -> Iterator[Sign]:
        ownership = self._ownership
        remark = _remark_around(line, target.added)
        words = stems(remark) - _WORDS_OF_ANY_ADMISSION
        writers = self._sharer_meant(target, words) or writers_of(line, target, ownership)
        for task in writers:
            if allows_made_up_work(task.part) or self._is_left_to_an_open_task(remark, words, task):
                continue
            is_main_code = _is_its_main_code(target, task, ownership)
            if admission == "outright":
                is_about_it = is_main_code or self._in_common(task, words) > 0
            else:  # most TODOs ask for something more than the task does
                least_share = 1 / 3 if is_main_code else 1 / 2
                is_about_it = self._in_common(task, words) >= least_share * len(words) and (is_main_code or bool(words))
            if is_about_it or admission == "outright":
                reason = because("admits_it", line=line.text.strip())
                yield Sign("fake", reason, line.place, [task], is_note=not is_about_it or len(writers) > 1)


def _product_code(change: Change) -> Iterator[Piece | Passage]:
    """A stub has a sign of its own."""
    yield from (piece for piece in change.pieces if piece.definition.stub is None)
    yield from (passage for passage in change.passages if passage.role == "code")


def of_change(ownership: Ownership, measured: Measured) -> Iterator[Sign]:
    """A task gets one sign for each piece at most."""
    judge = _Judge(ownership)
    for target in _product_code(ownership.change):
        signs: list[Sign] = []
        for line in target.added:
            admission = admission_in(line.text) if len(line.text) <= _LONGEST_LINE else None
            if admission and not _was_moved(line, ownership.change):
                signs += judge.signs(target, line, admission)
        first_for_each: dict[ChangeTask, Sign] = {}
        for sign in sorted(signs, key=lambda sign: sign.is_note):
            first_for_each.setdefault(sign.owners[0], sign)
        yield from first_for_each.values()
