"""A project's test files: which of them bear on some code, and which test a report's case is."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from auditor.act.test_runners.shape import TestRunner
from auditor.knockout.change.difference import LocatedTest
from auditor.knockout.change.files import Files
from auditor.knockout.languages import LANGUAGES
from auditor.knockout.languages.file_kinds import kind_of, may_hold_tests, stem_of
from auditor.knockout.languages.shape import Removal
from auditor.knockout.wording.naming import own_name
from auditor.model.run import Case
from auditor.read.files import Unreadable

CaseId = tuple[str, ...]

_MOST_IMPORTED_FILES = 150


def case_id(case: Case) -> CaseId:
    return case.file, *case.groups, case.classname, case.name


def test_key(located: LocatedTest) -> str:
    return f"{located.path}::{located.test.name}"


class Suite:
    def __init__(self, files: Files, runner: TestRunner, folder: str = "", inner: Sequence[str] = ()) -> None:
        """The tests of a check that runs in `folder`. Those in the `inner` folders are other checks'."""
        self._prefix = f"{folder}/" if folder else ""
        self._inner_prefixes = tuple(f"{other}/" for other in inner)
        self._files = files
        self.runner = runner
        self.language = next(language for language in LANGUAGES if language.name == runner.language)
        self._paths = frozenset(files.now)
        self._places: dict[CaseId, list[str]] = {}
        self._tests: dict[CaseId, list[LocatedTest]] = {}
        self._sources: dict[tuple[str, ...], list[str]] = {}  # that each group of test files imports

    @cached_property
    def test_files(self) -> frozenset[str]:
        ours = (path for path in self._paths if path.endswith(self.language.endings) and not path.startswith("../"))
        ours = (path for path in ours if path.startswith(self._prefix) and not path.startswith(self._inner_prefixes))
        return frozenset(path for path in ours if may_hold_tests(path) and not self._is_source_without_tests(path))

    def _is_source_without_tests(self, path: str) -> bool:
        """A search for one word, since parsing every source file would be slow."""
        if self.language.role(path) != "source":
            return False
        try:
            return b"test" not in self._files.content(self._files.now, path)
        except Unreadable:
            return False

    @cached_property
    def _test_files_from_folder(self) -> frozenset[str]:
        return frozenset(path.removeprefix(self._prefix) for path in self.test_files)

    def _find_files(self, case: Case) -> list[str]:
        """A report spells paths from the check's folder, or else from a runner's config further up."""
        from_folder = self.runner.identify.files_of(case, self._test_files_from_folder)
        return [self._prefix + path for path in from_folder] or self.runner.identify.files_of(case, self.test_files)

    def files_of(self, case: Case) -> list[str]:
        if case_id(case) not in self._places:
            self._places[case_id(case)] = self._find_files(case)
        return self._places[case_id(case)]

    def tests_of(self, case: Case) -> list[LocatedTest]:
        """Usually one. A file that did not load stands for all its tests."""
        if case_id(case) not in self._tests:
            found = []
            for path in self.files_of(case):
                outline = self._files.outline_or_none(self._files.now, path)
                for test in outline.tests if outline else ():
                    if not case.is_test or self.runner.identify.is_case_of(case, test.name):
                        found.append(LocatedTest(path, test))
            self._tests[case_id(case)] = found
        return self._tests[case_id(case)]

    def keys_of(self, case: Case) -> set[str]:
        return set(map(test_key, self.tests_of(case)))

    def name_of(self, case: Case) -> str:
        tests = self.tests_of(case) if case.is_test else []
        return test_key(tests[0]) if tests else case.bare_name

    def files_holding(self, cases: Iterable[Case]) -> list[str]:
        paths: set[str] = set()
        for case in cases:
            places = self.files_of(case)
            if len(places) > 1:
                places = [located.path for located in self.tests_of(case)] or places
            paths.update(places)
        return sorted(paths)

    def files_run_with(self, cases: Iterable[Case]) -> list[str]:
        """Their own files, and those whose tests they may need to have run first."""
        files = self.files_holding(cases)
        if not self.runner.runs_folders_whole:
            return files
        folders = set(map(posixpath.dirname, files))
        return sorted(path for path in self.test_files if posixpath.dirname(path) in folders)

    def _test_file_contents(self) -> Iterator[tuple[str, bytes]]:
        for path in sorted(self.test_files):
            try:
                yield path, self._files.content(self._files.now, path)
            except Unreadable:
                continue  # the run of the whole suite still takes it in

    def files_with_tests_named(self, tags: Collection[str]) -> list[str]:
        """The files that may hold the tests which these tags name. A wrong guess only costs time."""
        names = {tag.rpartition("::")[2].encode() for tag in tags}
        return [path for path, text in self._test_file_contents() if any(name in text for name in names)]

    def related_to(self, removals: Sequence[Removal]) -> list[str]:
        """The test files that speak of this code, the likeliest first."""
        names = {own_name(removal.definition).encode() for removal in removals}
        modules = {stem_of(removal.path).encode() for removal in removals}
        scores = {}
        for path, text in self._test_file_contents() if removals else ():
            is_named_after = any(module in path.encode(errors="replace") for module in modules)
            imports_it = any(module in text for module in modules)
            if is_named_after or (imports_it and any(name in text for name in names)):
                scores[path] = is_named_after + sum(name in text for name in names)
        return sorted(scores, key=lambda path: -scores[path])

    def imported_by(self, path: str) -> list[str]:
        outline = self._files.outline_or_none(self._files.now, path)
        imports = outline.imports if outline else ()
        return [found for name in imports for found in self.language.resolve(path, name, self._paths)]

    def may_reach(self, case: Case, path: str) -> bool:
        """By its file's imports. A test that imports none of the code may start a program, and so reach any."""
        files = tuple(self.files_of(case))
        if files not in self._sources:
            self._sources[files] = self.sources_used_by(files)
        sources = self._sources[files]
        return not files or not sources or path in sources or len(sources) >= _MOST_IMPORTED_FILES

    def sources_used_by(self, test_files: Collection[str]) -> list[str]:
        """The source files that these tests import, directly or not, the nearest first."""
        fixtures = [
            path for path in self._paths if path.endswith("conftest.py") and path.endswith(self.language.endings)
        ]
        queue = [*sorted(test_files), *sorted(fixtures)]
        seen = set(queue)
        sources = []
        for path in queue:
            if kind_of(path) == "source" and path.endswith(self.language.endings):
                sources.append(path)
            if len(sources) >= _MOST_IMPORTED_FILES:
                break
            for imported in self.imported_by(path):
                if imported not in seen:
                    seen.add(imported)
                    queue.append(imported)
        return sources
