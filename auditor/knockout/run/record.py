"""The runs of one check that were asked for, and what each showed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from auditor.knockout.change.difference import LocatedTest
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import Hit
from auditor.model.reason import Reason
from auditor.model.run import Case, Failure

CaseId = tuple[str, ...]
# A `try` looks for a failure, and a `confirm` sees it again. A `control` puts all of the change back.
Purpose = Literal["baseline", "try", "confirm", "control"]
# A run is a `fresh` process, a `fork` of a runner that has loaded the tests, or one more run of a `warm` runner.
Start = Literal["fresh", "fork", "warm"]


def case_id(case: Case) -> CaseId:
    return case.file, *case.groups, case.classname, case.name


class CaseResult(NamedTuple):
    """One case of a report, with the test that it stands for."""

    case: Case
    run_time_key: str = ""  # as a probe spells it
    files: Sequence[str] = ()
    find_tests: Callable[[], Sequence[LocatedTest]] = tuple  # that parses their file, and few cases need it
    failure: Failure | None = None

    @property
    def id(self) -> CaseId:
        return case_id(self.case)

    @property
    def tests(self) -> Sequence[LocatedTest]:
        """Usually one. A file that did not load stands for all its tests."""
        return self.find_tests()

    @property
    def name(self) -> str:
        """For people."""
        return self.tests[0].key if self.case.is_test and self.tests else self.case.bare_name

    @property
    def passed(self) -> bool:
        return self.case.status == "passed"

    @property
    def keys(self) -> set[str]:
        return {located.key for located in self.tests}

    def mentions(self, name: str) -> bool:
        return any(name in located.test.mentions for located in self.tests)


def files_holding(results: Collection[CaseResult]) -> tuple[str, ...]:
    """None, which stands for all files, if one of them has no known place."""
    if not all(result.files for result in results):
        return ()
    return tuple(sorted({path for result in results for path in result.files}))


class RunRequest(NamedTuple):
    """One run to make."""

    purpose: Purpose
    knockouts: tuple[Knockout, ...] = ()
    files: tuple[str, ...] = ()  # none means all those of the baseline
    cases: tuple[CaseId, ...] = ()  # that it is made for, the likeliest first
    is_narrow: bool = False  # whether it leaves the other tests of those files out
    start: Start = "fresh"
    most_failures: int = 0  # after which it may stop. 0 means that it goes on.

    def runs_like(self, other: "RunRequest") -> bool:
        """Whether it starts the same tests in the same way."""
        is_same_choice = self.is_narrow == other.is_narrow and (not self.is_narrow or self.cases == other.cases)
        return self.files == other.files and self.start == other.start and is_same_choice


class RunResult(NamedTuple):
    """What one run showed."""

    results: Sequence[CaseResult] = ()
    hits: Collection[Hit] = ()
    loaded: frozenset[str] = frozenset()  # the files with probes that were loaded
    duration_s: float = 0
    fault: Reason | None = None  # why there is no report
    fault_kind: Literal["no_report", "not_started", "cap", "refusal"] | None = None
    passed: bool = False
    exits_zero: bool = False
    folders_refused: Sequence[str] = ()  # for an unaltered run, what `may_write` could name
    start: Start = "fresh"


class CaseTrial(NamedTuple):
    """One test in one run."""

    request: RunRequest
    result: CaseResult
    hits: Collection[Hit] = ()  # of that whole run


class Record:
    """It only grows. The pure stages read it, and the loop adds to it."""

    def __init__(self) -> None:
        self.trials: dict[CaseId, list[CaseTrial]] = defaultdict(list)  # in the order in which they ran
        self.failed_without: dict[Knockout, dict[CaseId, CaseResult]] = defaultdict(dict)
        self.faults: dict[Knockout, RunResult] = {}  # runs without it that gave no report
        self.stopped_early: set[Knockout] = set()
        self.passing_tries: list[tuple[Knockout, RunResult]] = []  # of whole files
        self._asked: dict[tuple[Purpose, Knockout, bool], set[CaseId]] = defaultdict(set)

    def _note_as_asked(self, request: RunRequest, seen: RunResult) -> None:
        """The tests that a whole file's run did not get to, as it stopped early, are still to be tried."""
        cases: Collection[CaseId] = request.cases
        failures = sum(result.failure is not None for result in seen.results)
        if 0 < request.most_failures <= failures and not request.is_narrow:
            self.stopped_early.update(request.knockouts)
            cases = [result.id for result in seen.results]
        for knockout in request.knockouts:
            self._asked[request.purpose, knockout, request.is_narrow].update(cases)

    def add(self, request: RunRequest, seen: RunResult) -> None:
        # The warm runner may have been given up since the last run with the code. Then that run is needed again.
        if request.purpose != "confirm" or request.start == seen.start or seen.fault:
            self._note_as_asked(request, seen)
        request = request._replace(start=seen.start)
        for result in seen.results:
            if result.passed or result.failure:
                self.trials[result.id].append(CaseTrial(request, result, seen.hits))
        if request.purpose == "control" or not request.knockouts:
            return
        [knockout] = request.knockouts
        if seen.fault:
            self.faults[knockout] = seen
        elif request.purpose == "try" and not request.is_narrow and not any(one.failure for one in seen.results):
            self.passing_tries.append((knockout, seen))
        for result in seen.results:
            if result.failure:
                self.failed_without[knockout].setdefault(result.id, result)

    def was_asked(self, purpose: Purpose, knockout: Knockout, case: CaseId, is_narrow: bool) -> bool:
        return case in self._asked.get((purpose, knockout, is_narrow), ())

    def hit_a_cap(self, knockout: Knockout) -> bool:
        return knockout in self.faults and self.faults[knockout].fault_kind == "cap"

    def add_earlier_pass(self, knockout: Knockout, results: Sequence[CaseResult]) -> None:
        """In an earlier proof, these tests passed without the code."""
        request = RunRequest("try", (knockout,), cases=tuple(result.id for result in results))
        self._note_as_asked(request, RunResult())
        for result in results:
            self.trials[result.id].append(CaseTrial(request, result))
