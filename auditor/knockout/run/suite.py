"""The test files of one check: which of them bear on some code, and which test a report's case is."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property, partial

from auditor.act.test_runners.shape import TestRunner
from auditor.knockout.change.difference import LocatedTest
from auditor.knockout.change.files import Files, Listing
from auditor.knockout.languages import LANGUAGES
from auditor.knockout.languages.file_kinds import kind_of, may_hold_tests, stem_of
from auditor.knockout.languages.shape import Outline
from auditor.knockout.model import Piece
from auditor.knockout.run.record import CaseId, CaseResult, case_id, files_holding
from auditor.knockout.wording.naming import own_name
from auditor.model.config import Check
from auditor.model.run import Case

_MOST_IMPORTED_FILES = 150


class Suite:
    def __init__(
        self, files: Files, runner: TestRunner, folder: str = "", inner: Sequence[str] = (), at: Listing | None = None
    ) -> None:
        """The tests of a check that runs in `folder`. Those in the `inner` folders are other checks'.

        They are those of the work tree, unless `at` is a commit's files.
        """
        self._listing = files.now if at is None else at
        self.as_at = partial(Suite, files, runner, folder, inner)
        self.runner = runner
        self.language = next(language for language in LANGUAGES if language.name == runner.language)
        self._prefix = f"{folder}/" if folder else ""
        self._inner_prefixes = tuple(f"{other}/" for other in inner)
        self._files = files
        self._paths = frozenset(self._listing)
        self._identified: dict[CaseId, CaseResult] = {}
        self._sources: dict[tuple[str, ...], list[str]] = {}  # that each group of test files imports

    def outline_of(self, path: str) -> Outline:
        """It is empty for a file that does not parse, whose tests then cannot be named."""
        return self._files.outline_or_none(self._listing, path) or Outline("")

    def _holds_tests(self, path: str) -> bool:
        """A source file is searched for one word, since parsing them all would be slow."""
        if not may_hold_tests(path) or self.language.role(path) != "source":
            return may_hold_tests(path)
        return path in self._files.now and b"test" in self._files.text(path)

    @cached_property
    def test_files(self) -> frozenset[str]:
        ours = (path for path in self._paths if path.endswith(self.language.endings) and not path.startswith("../"))
        ours = (path for path in ours if path.startswith(self._prefix) and not path.startswith(self._inner_prefixes))
        return frozenset(filter(self._holds_tests, ours))

    @cached_property
    def _test_files_from_folder(self) -> frozenset[str]:
        return frozenset(path.removeprefix(self._prefix) for path in self.test_files)

    def may_run_doctests(self, check: Check) -> bool:
        """They are in no test file, so only a run of the whole suite has them."""
        settings = self.runner.settings
        names = [path for path in self._paths if settings and settings.file_name.fullmatch(posixpath.basename(path))]
        is_asked_to = any("doctest" in word for word in (*check.run, *check.env.values()))
        is_set_up_to = any(b"doctest" in self._files.text(path) for path in names)
        return self.language.has_tests_in_sources or is_asked_to or is_set_up_to

    def tests_in(self, paths: Iterable[str]) -> list[LocatedTest]:
        return [LocatedTest(path, test) for path in sorted(paths) for test in self.outline_of(path).tests]

    def are_all_helpers(self, paths: Sequence[str]) -> bool:
        """Whether these test files show no sign of a test. A runner that is given only such files may fail."""
        loading = self.language.loading
        if loading is None or any(loading.sign_of_tests.search(self._files.text(path)) for path in paths):
            return False
        return not self.tests_in(paths)

    def _identify(self, case: Case) -> CaseResult:
        identify = self.runner.identify
        # A report spells paths from the check's folder, or else from a runner's config further up.
        files = [self._prefix + path for path in identify.files_of(case, self._test_files_from_folder)]
        files = files or identify.files_of(case, self.test_files)
        find_tests = cache(partial(self._tests_behind, case, files))
        if len(files) > 1:
            files = list(dict.fromkeys(located.path for located in find_tests())) or files
        return CaseResult(case, identify.key_of(case), files, find_tests)

    def _tests_behind(self, case: Case, files: Sequence[str]) -> list[LocatedTest]:
        tests = self.tests_in(files)
        is_case_of = self.runner.identify.is_case_of
        return [located for located in tests if is_case_of(case, located.test.name)] if case.is_test else tests

    def result_of(self, case: Case) -> CaseResult:
        if case_id(case) not in self._identified:
            self._identified[case_id(case)] = self._identify(case)
        failure = self.runner.read_failure(case) if case.status == "failed" else None
        return self._identified[case_id(case)]._replace(case=case, failure=failure)

    def files_run_with(self, results: Collection[CaseResult]) -> list[str]:
        """Their own files, and those whose tests they may need to have run first."""
        files = files_holding(results)
        if not self.runner.runs_folders_whole:
            return list(files)
        folders = set(map(posixpath.dirname, files))
        return sorted(path for path in self.test_files if posixpath.dirname(path) in folders)

    def files_with_tests_named(self, tags: Collection[str]) -> list[str]:
        """The files that may hold the tests which these tags name. A wrong guess only costs time."""
        names = {tag.rpartition("::")[2].encode() for tag in tags}
        return [path for path in sorted(self.test_files) if any(name in self._files.text(path) for name in names)]

    def related_to(self, pieces: Collection[Piece]) -> list[str]:
        """The test files that speak of this code, the likeliest first."""
        names = {own_name(piece.definition).encode() for piece in pieces}
        modules = {stem_of(piece.path).encode() for piece in pieces}
        scores = {}
        for path in sorted(self.test_files) if pieces else ():
            text = self._files.text(path)
            is_named_after = any(module in path.encode(errors="replace") for module in modules)
            imports_it = any(module in text for module in modules)
            if is_named_after or (imports_it and any(name in text for name in names)):
                scores[path] = is_named_after + sum(name in text for name in names)
        return sorted(scores, key=lambda path: -scores[path])

    def used_by(self, path: str, with_plain_paths: bool = True) -> list[str]:
        """What a file imports or starts. A string that spells a file's own path may only be read as text."""
        outline = self.outline_of(path)
        used = [found for name in outline.imports for found in self.language.resolve(path, name, self._paths)]
        for name in outline.named_files:
            for found in self.language.resolve(path, name, self._paths):
                if with_plain_paths or not f"/{found}".endswith(f"/{name.lstrip('./')}"):
                    used.append(found)
        return used

    def may_reach(self, result: CaseResult, path: str) -> bool:
        """By its file's imports. A test that imports none of the code may start a program, and so reach any."""
        files = tuple(result.files)
        if files not in self._sources:
            self._sources[files] = self.sources_used_by(files)
        sources = self._sources[files]
        return not files or not sources or path in sources or len(sources) >= _MOST_IMPORTED_FILES

    def sources_used_by(self, test_files: Collection[str], with_plain_paths: bool = True) -> list[str]:
        """The source files that these tests import, directly or not, the nearest first."""
        fixtures = [path for path in self._paths if posixpath.basename(path) in self.runner.fixture_files]
        queue = [*sorted(test_files), *sorted(fixtures)]
        seen = set(queue)
        sources = []
        for path in queue:
            if kind_of(path) == "source" and path.endswith(self.language.endings):
                sources.append(path)
            if len(sources) >= _MOST_IMPORTED_FILES:
                break
            for imported in self.used_by(path, with_plain_paths):
                if imported not in seen:
                    seen.add(imported)
                    queue.append(imported)
        return sources
