"""Which statements of a function are new, and the knock-out of some of them."""

from collections import Counter
from collections.abc import Sequence

from auditor.knockout.languages import statements
from auditor.knockout.languages.kit.edits import Edit
from auditor.knockout.languages.shape import Definition, Knockout, OldText, Statement
from auditor.knockout.model import Change, Piece
from auditor.knockout.wording.words import identifiers

_ALIKE = 0.4  # the share of names in common that makes two statements one statement, edited
_HAVE_A_PLAIN_HEAD = ("if_statement", "if_expression", "elif_clause", "while_statement", "for_statement")


def _statements_in(path: str, text: OldText, inner: Sequence[Definition] = ()) -> list[Statement]:
    if text.definition.kind != "function":
        return []
    found = statements(path, text.source, text.definition)
    return [one for one in found if not any(other.start <= one.start and one.end <= other.end for other in inner)]


def statements_now(piece: Piece, change: Change) -> list[Statement]:
    """Without those of the functions inside it, which are pieces of their own."""
    function = piece.definition
    definitions = change.outlines[piece.path].definitions
    inner = [other for other in definitions if function.start < other.start and other.end <= function.end]
    return _statements_in(piece.path, OldText(change.sources[piece.path], function), inner)


def _not_among(found: Sequence[Statement], others: Sequence[Statement]) -> list[Statement]:
    """Of several that are alike, the later ones count as the new ones."""
    spare = Counter(other.digest for other in others)
    left = []
    for statement in found:
        spare[statement.digest] -= 1
        if spare[statement.digest] < 0:
            left.append(statement)
    return left


def new_statements(piece: Piece, since: OldText | None, change: Change) -> list[Statement]:
    return _not_among(statements_now(piece, change), _statements_in(piece.path, since) if since else [])


def statements_of_step(piece: Piece, step: int, change: Change) -> list[Statement]:
    """Those that it wrote, and that no later step has changed."""
    later_steps = [other for other in piece.steps if other > step]
    written_later = new_statements(piece, piece.steps[min(later_steps)], change) if later_steps else []
    return [found for found in new_statements(piece, piece.steps[step], change) if found not in written_later]


def _old_self(statement: Statement, gone: Sequence[Statement]) -> Statement | None:
    """The statement that this one is an edit of."""

    def likeness(old: Statement) -> float:
        if statement.sort == old.sort == "backbone" and statement.sets == old.sets:
            return 1
        words, old_words = identifiers(statement.text), identifiers(old.text)
        return len(words & old_words) / max(len(words | old_words), 1)

    alike = [old for old in gone if old.syntax == statement.syntax and likeness(old) >= _ALIKE]
    return max(alike, key=likeness, default=None)


def _undoing(statement: Statement, old_self: Statement | None, old_source: bytes, is_whole: bool) -> Edit | None:
    """`is_whole` says that every statement inside it goes too."""
    if old_self is None:
        return statement.without if is_whole else None
    if statement.head_end == statement.end and old_self.head_end == old_self.end:
        return Edit(statement.start, statement.end, old_source[old_self.start : old_self.end])
    if statement.syntax in _HAVE_A_PLAIN_HEAD:
        return Edit(statement.start, statement.head_end, old_source[old_self.start : old_self.head_end])
    return None


def knockout_of_statements(
    piece: Piece, chosen: Sequence[Statement], since: OldText | None, change: Change
) -> Knockout | None:
    """An edited statement gets its old text back, and a new one goes. None where none of them can be taken out."""
    now = statements_now(piece, change)
    staying = set(now).difference(chosen)
    gone = _not_among(_statements_in(piece.path, since), now) if since else []
    source = change.sources[piece.path]
    edits = {}
    for statement in chosen:
        old_self = _old_self(statement, gone)
        if old_self:
            gone.remove(old_self)
        is_whole = statement.head_end == statement.end or not any(map(statement.holds, staying))
        edit = _undoing(statement, old_self, since.source if since else b"", is_whole)
        if edit and edit.text != source[edit.start : edit.end]:
            edits[edit] = statement.line
    if not edits:
        return None
    return Knockout(piece.path, piece.definition, "statement", edits=tuple(edits), lines=tuple(edits.values()))
