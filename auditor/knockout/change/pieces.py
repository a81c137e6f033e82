"""Cuts a change into what tasks can own: the pieces and tests of the files that we can parse, and passages of any."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial

from auditor.knockout.change.changed_files import changed_files, lists_then_and_now, spec_places
from auditor.knockout.change.difference import (
    Located,
    LocatedTest,
    Outlines,
    TestDifference,
    compare_code,
    compare_tests,
    last_name,
)
from auditor.knockout.change.doctests import used_by_doctests
from auditor.knockout.change.files import Files, Listing, differing
from auditor.knockout.change.harness import harness_edits, lines_leaving_tests_out
from auditor.knockout.change.passages import FileTexts, cut_file, whole_file
from auditor.knockout.change.steps import Step
from auditor.knockout.change.tree import Repository, searchable
from auditor.knockout.languages import language_of
from auditor.knockout.languages.file_kinds import kind_of, may_hold_tests
from auditor.knockout.languages.shape import OldText, Outline, Test
from auditor.knockout.model import Change, ChangedFile, ChangedTest, OldTest, Piece
from auditor.knockout.wording.naming import Paths
from auditor.system import git

_MOST_FILES_OF_ONE_NAME = 5


def _is_source(path: str) -> bool:
    return kind_of(path) == "source"


def _outlines(
    files: Files, before: Listing, after: Listing, is_wanted: Callable[[str], bool]
) -> tuple[Outlines, Outlines]:
    """Of the wanted files that differ, and that parse on both sides."""
    paths = [path for path in differing(before, after) if language_of(path) and is_wanted(path)]
    for listing in (before, after):
        if listing is not files.now:
            files.fetch(listing, paths)
    old_outlines = {}
    new_outlines = {}
    for path in paths:
        old = files.outline_or_none(before, path)
        new = files.outline_or_none(after, path)
        if old is not None and new is not None:
            old_outlines[path] = old
            new_outlines[path] = new
    return old_outlines, new_outlines


def _old_text(files: Files, listing: Listing, old: Located | None) -> OldText | None:
    """A stub is no old behaviour: any test that only calls it would fail."""
    if old is None or old.definition.stub == "not_implemented":
        return None
    return OldText(files.content(listing, old.path), old.definition)


def _steps_of_code(files: Files, steps: Sequence[Step]) -> dict[tuple[str, str], dict[int, OldText | None]]:
    touched: dict[tuple[str, str], dict[int, OldText | None]] = defaultdict(dict)
    for number, step in enumerate(steps):
        difference = compare_code(*_outlines(files, step.before, step.after, _is_source))
        for new, old in difference.changed:
            touched[new.path, new.definition.name][number] = _old_text(files, step.before, old)
        left_behind = {gone.definition.digest: gone for gone in difference.gone}
        for new in difference.moved:
            old = left_behind[new.definition.digest]
            touched[new.path, new.definition.name] = dict(touched[old.path, old.definition.name])
    return touched


def _steps_of_tests(files: Files, steps: Sequence[Step]) -> dict[tuple[str, str], list[int]]:
    touched = defaultdict(list)
    for number, step in enumerate(steps):
        for new, old in compare_tests(*_outlines(files, step.before, step.after, may_hold_tests)).pairs:
            if old is None or (old.test.digest, old.test.mark) != (new.test.digest, new.test.mark):
                touched[new.path, new.test.name].append(number)
    return touched


def _out_of_sight(files: Files, named_paths: Iterable[str]) -> set[str]:
    """Those that git ignores, or that lie in a submodule."""
    plain = [path for path in named_paths if not path.startswith(("/", "../", "~")) and path not in files.now]
    submodules = tuple(f"{folder}/" for folder in git.submodules(files.root)) if plain else ()
    in_submodules = {path for path in plain if f"{path}/".startswith(submodules)}
    others = [path for path in plain if path not in in_submodules]
    return in_submodules.union(git.ignored(files.root, others) if others else ())


def _steps_of_files(steps: Sequence[Step]) -> Mapping[str, list[int]]:
    touched = defaultdict(list)
    for number, step in enumerate(steps):
        for path in differing(step.before, step.after):
            touched[path].append(number)
    return touched


def _texts_of(files: Files, base: Listing, file: ChangedFile, wanted: Collection[str], steps: list[int]) -> FileTexts:
    """Every file gives something that a task can own, even one that is empty, binary, moved or deleted."""
    old = searchable(files, base, file.path)
    new = searchable(files, files.now, file.path)
    texts = FileTexts({}, [])
    is_old_text_known = bool(old) or file.path not in base or files.is_empty(base, file.path)
    if new and is_old_text_known and file.how != "moved":
        texts = cut_file(file, old, new, files.outline_or_none(files.now, file.path) or Outline(""), wanted, steps)
    if wanted or texts.passages:
        return texts
    return FileTexts({}, [whole_file(file, old.decode(errors="replace") if file.how == "deleted" else "", steps)])


def _named_and_changed(files: Files, changed: Iterable[str], named_paths: Iterable[str]) -> dict[str, Outline]:
    every_file = Paths(files.now)
    named = [path for name in named_paths for path in every_file.called(name)[:_MOST_FILES_OF_ONE_NAME]]
    outlines = {}
    for path in (*changed, *named):
        if path in files.now and language_of(path) and (outline := files.outline_or_none(files.now, path)):
            outlines[path] = outline
    return outlines


def _old_tests(
    files: Files, base: Listing, tests: TestDifference, now: Sequence[ChangedTest], texts: Mapping[str, FileTexts]
) -> list[OldTest]:
    """A test whose own text is the same can still check less, through a helper or a mock beside it."""

    def as_it_was(old: LocatedTest) -> ChangedTest:
        return ChangedTest(old.path, old.test, source=files.content(base, old.path))

    with_other_edits = {path for path, its in texts.items() if any(one.role == "test" for one in its.passages)}
    found = [OldTest(as_it_was(old), None) for old in tests.deleted]
    for (_, old), test in zip(tests.pairs, now, strict=True):
        is_same = old and (old.key, old.test.digest, old.test.mark) == (test.key, test.digest, test.test.mark)
        if old and (not is_same or test.path in with_other_edits):
            found.append(OldTest(as_it_was(old), test))
    return [old for old in found if old.was.test.mark is None]


def read_change(
    files: Files, lists: Sequence[str], base_commit: str | None, steps: Sequence[Step], named_paths: Collection[str]
) -> Change:
    base = files.at(base_commit)
    lists = lists_then_and_now(base, lists)
    tree = Repository(files, base_commit, spec_places(lists), set(lists))
    changed = changed_files(files, base, lists, tree)
    code = compare_code(*_outlines(files, base, files.now, _is_source))
    tests = compare_tests(*_outlines(files, base, files.now, may_hold_tests))

    wanted = defaultdict(set)
    for new, _ in code.changed:
        wanted[new.path].add(new.definition.name)
    for new_test, old_test in tests.pairs:
        if _does_something_else(new_test.test, old_test.test if old_test else None):
            wanted[new_test.path].add(new_test.test.name)
    file_steps = _steps_of_files(steps)
    texts = {path: _texts_of(files, base, file, wanted[path], file_steps[path]) for path, file in changed.items()}

    def text_of(path: str, name: str) -> str:
        return texts[path].by_name.get(name, "") if path in texts else ""

    code_steps = _steps_of_code(files, steps)

    def piece(new: Located, old: Located | None) -> Piece:
        name = new.definition.name
        touched = code_steps.get((new.path, name), {})
        added = texts[new.path].added_by_name.get(name, ()) if new.path in texts else ()
        text = text_of(new.path, name)
        return Piece(new.path, new.definition, _old_text(files, base, old), touched, text=text, added=added)

    test_steps = _steps_of_tests(files, steps)
    source_now = cache(partial(files.content, files.now))
    every_test = []
    for (path, test), old in tests.pairs:
        old_self = old.test if old else None
        its_steps = test_steps[path, test.name]
        every_test.append(ChangedTest(path, test, old_self, its_steps, text_of(path, test.name), source_now(path)))

    added = {path: of_file.added for path, of_file in texts.items()}
    edits = harness_edits(files, base, changed, added, [new.definition for new, old in code.changed if old])
    outlines = _named_and_changed(files, changed, named_paths)
    return Change(
        files=changed,
        paths=frozenset(files.now),
        tree=tree,
        out_of_sight=_out_of_sight(files, named_paths),
        sources={path: files.content(files.now, path) for path in outlines},
        outlines=outlines,
        pieces=[piece(new, old) for new, old in code.changed],
        moved=[piece(new, None) for new in code.moved],
        gone_names={last_name(gone.definition) for gone in code.gone},
        tests=[test for test in every_test if _does_something_else(test.test, test.old)],
        passages=[passage for of_file in texts.values() for passage in of_file.passages],
        marked=[test for test in every_test if _gained_a_mark(test)],
        old_tests=_old_tests(files, base, tests, every_test, texts),
        added=added,
        removed={path: of_file.removed for path, of_file in texts.items()},
        left_out=lines_leaving_tests_out(line for lines in added.values() for line in lines),
        harness_edits=edits,
        in_doctests=used_by_doctests(files, outlines),
    )


def _does_something_else(test: Test, old: Test | None) -> bool:
    """So does one that is new, and one that is no longer skipped."""
    return old is None or old.digest != test.digest or (old.mark is not None and test.mark is None)


def _gained_a_mark(test: ChangedTest) -> bool:
    return test.test.mark is not None and (test.old is None or test.old.mark not in (test.test.mark, "skip"))
