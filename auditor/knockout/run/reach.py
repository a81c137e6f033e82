"""Which tests get to which code, as one run with nothing taken out showed."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import Hit
from auditor.knockout.run.record import CaseResult, RunResult


class Reach:
    def __init__(self, baseline: RunResult, usable: Sequence[CaseResult]) -> None:
        """`usable` are the results of the baseline that may serve as proof."""
        self.usable = {result.id: result for result in usable}
        self._loaded = baseline.loaded
        self._known_tests = {result.run_time_key for result in baseline.results} - {""}
        self._by_run_time_key: dict[str, list[CaseResult]] = defaultdict(list)
        self._by_test_key: dict[str, dict[str, list[CaseResult]]] = {}  # for each file that was asked about
        self._by_file: dict[str, list[CaseResult]] = defaultdict(list)
        for result in baseline.results:
            for path in result.files:
                self._by_file[path].append(result)
        for result in usable:
            self._by_run_time_key[result.run_time_key].append(result)
        self._tests_by_probe: dict[str, set[str]] = defaultdict(set)
        self._hits_by_test: dict[str, list[Hit]] = defaultdict(list)
        for hit in baseline.hits:
            self._tests_by_probe[hit.probe].add(self._test_of(hit))
            self._hits_by_test[self._test_of(hit)].append(hit)
        self._size = len(baseline.results)

    def _test_of(self, hit: Hit) -> str:
        return hit.test if hit.test in self._known_tests else ""

    def _tests_reaching(self, knockout: Knockout) -> Collection[str]:
        if knockout.definition.kind == "function":
            return self._tests_by_probe.get(knockout.key, ())
        return {""} if knockout.path in self._loaded or knockout.kind == "file" else ()  # data can have no probe

    def is_reached(self, knockout: Knockout) -> bool:
        return bool(self._tests_reaching(knockout))

    def is_reached_unseen(self, knockout: Knockout) -> bool:
        """Whether it ran outside any test that we can name: as a file loaded, or in another program."""
        return "" in self._tests_reaching(knockout)

    def seen_reaching(self, knockout: Knockout) -> list[CaseResult]:
        keys = sorted(key for key in self._tests_reaching(knockout) if key)
        return [result for key in keys for result in self._by_run_time_key.get(key, ())]

    def cases_of(self, test_key: str) -> list[CaseResult]:
        path = test_key.partition("::")[0]
        if path not in self._by_test_key:
            self._by_test_key[path] = defaultdict(list)
            for result in self._by_file[path]:
                for key in result.keys if result.id in self.usable else ():
                    self._by_test_key[path][key].append(result)
        return self._by_test_key[path][test_key]

    def hits_of(self, result: CaseResult) -> list[Hit]:
        return self._hits_by_test.get(result.run_time_key, []) if result.run_time_key else []

    @property
    def unseen_hits(self) -> list[Hit]:
        return self._hits_by_test.get("", [])

    def may_have_met(self, result: CaseResult, more_hits: Collection[Hit]) -> set[str]:
        """The functions that a test may have got to, in the baseline or in the run that gave `more_hits`."""
        hits = [*self.hits_of(result), *self.unseen_hits]
        hits += [hit for hit in more_hits if self._test_of(hit) in ("", result.run_time_key)]
        return {hit.probe for hit in hits}

    def count_in(self, files: Sequence[str]) -> int:
        """How many cases a run of these files has. No files stands for all."""
        return len({result.id for path in files for result in self._by_file[path]}) if files else self._size
