"""The knock-outs of whole pieces, and which pieces are worth trying."""

from collections.abc import Sequence

from auditor.knockout.languages import can_drop, can_switch
from auditor.knockout.languages.shape import Knockout, OldText
from auditor.knockout.model import Change, Piece
from auditor.knockout.wording.naming import own_name


def is_interface(piece: Piece, change: Change) -> bool:
    """Its language says so, or it is a stub in a class that another class of the change extends."""
    holder = piece.definition.name.rpartition(".")[0]
    if piece.definition.is_interface or not holder or not piece.definition.stub:
        return piece.definition.is_interface
    types = [other.definition for other in change.pieces if other.definition.kind in ("declaration", "header")]
    subclasses = [found.name for found in types if holder in found.mentions and found.name != holder]
    overrides = {f"{name}.{own_name(piece.definition)}" for name in subclasses}
    return any(other.definition.name in overrides and not other.definition.stub for other in change.pieces)


def knockouts_of(piece: Piece, old: OldText | None, change: Change) -> tuple[Knockout, ...]:
    """The ways to take a piece out, in the order in which to try them. `old` is the text to put back, if any."""
    if old is None:
        return (Knockout(piece.path, piece.definition, "empty" if piece.is_function else "drop"),)
    whole = Knockout(piece.path, piece.definition, "revert", old)
    body = whole._replace(kind="revert_body")
    if not piece.is_function or not can_switch(change.sources[piece.path], body):
        return (whole,)
    if old.definition.header_digest == piece.definition.header_digest:
        return (body,)
    # A test may pass a new parameter, which only the new header takes. Or it may test a new default or decorator.
    return (body, whole)


def _can_be_dropped(piece: Piece, change: Change) -> bool:
    return can_drop(change.sources[piece.path], Knockout(piece.path, piece.definition, "drop"))


def _is_behaviour(piece: Piece, change: Change) -> bool:
    definition = piece.definition
    if piece.is_function:
        is_new_stub = definition.stub is not None and piece.is_new
        return not is_new_stub and not is_interface(piece, change)
    if piece.is_new:
        return definition.kind == "statement" and _can_be_dropped(piece, change)
    return definition.kind != "declaration" or definition.is_class


def _is_new_and_runs(piece: Piece, change: Change) -> bool:
    definition = piece.definition
    runs = definition.kind == "header" or (definition.kind == "value" and not definition.constant)
    return runs and _can_be_dropped(piece, change)


def worth_trying(pieces: Sequence[Piece], change: Change) -> list[Piece]:
    """New classes and computed values mostly serve the functions beside them, so they are tried only if alone."""
    behaviour = [piece for piece in pieces if _is_behaviour(piece, change)]
    return behaviour or [piece for piece in pieces if _is_new_and_runs(piece, change)]


def reverts_of(change: Change) -> list[Knockout]:
    """Together they give the base's behaviour, and keep every name that a new test may import."""
    changed = [piece for piece in change.pieces if not piece.is_new and _is_behaviour(piece, change)]
    return [knockouts_of(piece, piece.old, change)[0] for piece in changed]
