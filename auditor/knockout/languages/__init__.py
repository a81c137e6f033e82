"""The one list of languages whose code can be taken out. A new language is one package here and one line below."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from auditor.knockout.languages.go import LANGUAGE as GO
from auditor.knockout.languages.javascript import LANGUAGE as JAVASCRIPT
from auditor.knockout.languages.kit.edits import edited
from auditor.knockout.languages.python import LANGUAGE as PYTHON
from auditor.knockout.languages.rust import LANGUAGE as RUST
from auditor.knockout.languages.shape import (
    ConstantCase,
    Definition,
    Fallback,
    Knockout,
    Language,
    Statement,
    Test,
    TestBody,
)

LANGUAGES: list[Language] = [PYTHON, JAVASCRIPT, GO, RUST]


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.endings)), None)


def _language(path: str) -> Language:
    language = language_of(path)
    assert language, f"no code can be taken out of {path}"
    return language


def statements(path: str, source: bytes, function: Definition) -> list[Statement]:
    """At any depth, those of the functions inside it included."""
    return _language(path).statements(path, source, function)


def files_imported(path: str, written: str, paths: Collection[str]) -> list[str]:
    return _language(path).resolve(path, written, paths)


def body_of_test(path: str, source: bytes, test: Test) -> TestBody:
    return _language(path).test_body(path, source, test)


def constant_cases(path: str, source: bytes) -> list[ConstantCase]:
    return _language(path).constant_cases(path, source)


def fallbacks(path: str, source: bytes, function: Definition) -> list[Fallback]:
    return _language(path).fallbacks(path, source, function)


def can_switch(source: bytes, knockout: Knockout) -> bool:
    """Whether a switch can play it: an emptying nearly always, and an old body where that is safe."""
    if knockout.kind not in ("empty", "revert_body") or knockout.definition.kind != "function":
        return False
    if knockout.kind == "revert_body" and knockout.old.definition.kind != "function":
        return False
    return _language(knockout.path).can_switch(source, knockout)


def can_drop(source: bytes, knockout: Knockout) -> bool:
    """False where dropping it would change nothing, or could never compile."""
    if knockout.definition.kind not in ("statement", "value", "header"):
        return False
    return _language(knockout.path).can_drop(source, knockout)


def with_switches(
    path: str, source: bytes, file_number: int, knockouts_by_number: Mapping[int, Knockout], control: Path
) -> bytes:
    """The file with a guarded switch for each knock-out."""
    return _language(path).with_switches(path, source, file_number, knockouts_by_number, control)


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes | None:
    """The file with these written in, and with the imports and helpers that old text still needs. None is no file."""
    match knockouts:
        case [Knockout(kind="file")]:
            return None
        case [Knockout(kind="statement", edits=edits)]:
            return _language(path).knocked_out(path, edited(source, edits), [])
    return _language(path).knocked_out(path, source, _outermost(knockouts))


def _outermost(knockouts: Sequence[Knockout]) -> list[Knockout]:
    """What lies inside a definition goes with it. A class is no such holder, since only its first line goes."""
    kept = []
    covered_until = 0
    for knockout in sorted(knockouts, key=lambda knockout: (knockout.definition.start, -knockout.definition.end)):
        if knockout.definition.start >= covered_until:
            kept.append(knockout)
            if not knockout.definition.is_class:
                covered_until = knockout.definition.end
    return kept
