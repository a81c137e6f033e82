"""Which definitions and tests differ between two states of some files. A move is no change."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.languages.shape import Definition, Outline, Test

Outlines = Mapping[str, Outline]  # by path

_ALIKE = 0.6  # the share of names in common that makes two things one thing, edited
_ENOUGH_NAMES = 8  # so many in common are no chance, however many were added


class Located(NamedTuple):
    path: str
    definition: Definition


class LocatedTest(NamedTuple):
    path: str
    test: Test

    @property
    def key(self) -> str:
        return f"{self.path}::{self.test.name}"


class CodeDifference(NamedTuple):
    changed: list[tuple[Located, Located | None]]  # each with its old self, if it had one
    moved: list[Located]
    gone: list[Located]  # removed or renamed


class TestDifference(NamedTuple):
    pairs: list[tuple[LocatedTest, LocatedTest | None]]  # every test there is now, with its old self
    deleted: list[LocatedTest]


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(len(one | other), 1)


def last_name(definition: Definition) -> str:
    return definition.name.rpartition(".")[2]


def _definitions(outlines: Outlines) -> Iterator[Located]:
    for path, outline in outlines.items():
        for definition in outline.definitions:
            yield Located(path, definition)


def _identity(located: Located) -> tuple[str, str]:
    """A statement has no name to be known by, so it is known by what it does."""
    definition = located.definition
    is_nameless = definition.kind == "statement" and not definition.is_template
    return located.path, definition.digest if is_nameless else definition.name


def _are_of_one_kind(new: Located, old: Located) -> bool:
    """A class stays itself when it gains a base, and so begins to run code."""
    return new.definition.kind == old.definition.kind or (new.definition.is_class and old.definition.is_class)


def _is_move(new: Located, old: Located) -> bool:
    """Small bodies are alike by chance, and so are constants, unless the name is the same too."""
    if not _are_of_one_kind(new, old):
        return False
    is_telling = new.definition.kind == "function" and not new.definition.stub and not new.definition.constant
    return is_telling or last_name(new.definition) == last_name(old.definition)


def _is_old_self(new: Located, old: Located) -> bool:
    if not _are_of_one_kind(new, old):
        return False
    likeness = _likeness(new.definition.mentions, old.definition.mentions)
    if new.definition.kind == "statement":
        return new.path == old.path and likeness >= _ALIKE
    return new.definition.name == old.definition.name and likeness >= _ALIKE / 2


def compare_code(before: Outlines, after: Outlines) -> CodeDifference:
    unmatched = {_identity(located): located for located in _definitions(before)}
    difference = CodeDifference([], [], [])
    newcomers = []
    for located in {_identity(located): located for located in _definitions(after)}.values():
        old = unmatched.pop(_identity(located), None)
        if old is None or not _are_of_one_kind(located, old):
            newcomers.append(located)
        elif old.definition.digest != located.definition.digest:
            difference.changed.append((located, old))
    difference.gone.extend(unmatched.values())

    by_digest: dict[str, list[Located]] = {}
    by_name: dict[str, list[Located]] = {}
    for old in unmatched.values():
        by_digest.setdefault(old.definition.digest, []).append(old)
        by_name.setdefault(_search_name(old), []).append(old)
    for located in newcomers:
        if any(_is_move(located, old) for old in by_digest.get(located.definition.digest, ())):
            difference.moved.append(located)
            continue
        candidates = by_name.get(_search_name(located), ())
        difference.changed.append((located, next((old for old in candidates if _is_old_self(located, old)), None)))
    return difference


def _search_name(located: Located) -> str:
    return located.path if located.definition.kind == "statement" else located.definition.name


def _title(test: Test) -> str:
    return test.name.rpartition("::")[2].rpartition(" > ")[2]


def _old_test(new: LocatedTest, vanished: Sequence[LocatedTest]) -> LocatedTest | None:
    """The same test under another title or in another file, or one that was edited and retitled at once."""
    for old in vanished:
        if old.test.digest == new.test.digest or _title(old.test) == _title(new.test):
            return old
    for old in vanished:
        kept = old.test.mentions & new.test.mentions
        has_grown = len(kept) >= max(_ENOUGH_NAMES, _ALIKE * len(old.test.mentions))
        is_alike = has_grown or _likeness(old.test.mentions, new.test.mentions) >= _ALIKE
        if old.path == new.path and is_alike and new.test.asserts:
            return old
    return None


def compare_tests(before: Outlines, after: Outlines) -> TestDifference:
    unmatched = {(path, test.name): test for path, outline in before.items() for test in outline.tests}
    pairs: list[tuple[LocatedTest, LocatedTest | None]] = []
    newcomers = []
    for path, outline in after.items():
        for test in outline.tests:
            if old_test := unmatched.pop((path, test.name), None):
                pairs.append((LocatedTest(path, test), LocatedTest(path, old_test)))
            else:
                newcomers.append(LocatedTest(path, test))
    vanished = [LocatedTest(path, test) for (path, _), test in unmatched.items()]
    old_digests = {old.test.digest for old in vanished}
    newcomers.sort(key=lambda new: new.test.digest not in old_digests)  # sure matches first
    for new in newcomers:
        old = _old_test(new, vanished)
        if old:
            vanished.remove(old)
        pairs.append((new, old))
    pairs.sort(key=lambda pair: (pair[0].path, pair[0].test.line))
    return TestDifference(pairs, vanished)
