"""Which tests fail on the base.

Half a change can fail a test that neither whole version fails. So a failure under old text counts only if the test
fails on the base too. That takes a run of its own, unless the test met no other part of the change.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from auditor.knockout.languages.shape import Removal
from auditor.knockout.model import Unit
from auditor.knockout.run.copy_runs import Overrides
from auditor.knockout.run.suite import CaseId, case_id
from auditor.knockout.run.workbench import Observation
from auditor.model.run import Case


class Base(NamedTuple):
    sources: Overrides
    # The switches that show which tests get to each changed function. None where a test can meet the change unseen.
    markers: Collection[Removal] | None
    has_new_test_data: bool = False  # or new helpers, with which an old test may check something new


def markers_of(units: Sequence[Unit]) -> list[Removal] | None:
    """A new constant or type does nothing until a changed function uses it. Other code outside functions may."""
    markers = []
    for unit in units:
        if unit.is_function:
            markers.append(Removal(unit.path, unit.definition))
        elif unit.old is not None or unit.definition.kind == "statement":
            return None
    return markers


class BaseRun(NamedTuple):
    failing: Collection[CaseId] = ()
    fault: str | None = None  # why it shows nothing


class OnBase:
    def __init__(self, markers: Collection[Removal] | None, run: Callable[[], BaseRun]) -> None:
        """`run` runs the tests on the base."""
        self._markers = markers
        self._run = run
        self._has_run = False
        self._failing: set[CaseId] = set()
        self.fault: str | None = None

    def run_once(self) -> None:
        if not self._has_run:
            self._has_run = True
            failing, self.fault = self._run()
            self._failing.update(failing)

    def may_fail(self, case: Case) -> bool:
        return not self._has_run or case_id(case) in self._failing

    def those_failing(self, cases: Sequence[Case]) -> list[Case]:
        """If one of them is known to fail, that is enough, and the rest are not tried."""
        if cases and self._failing.isdisjoint(map(case_id, cases)):
            self.run_once()
        return [case for case in cases if case_id(case) in self._failing]

    def learn(self, failed: Sequence[tuple[str, Case, Removal]], seen: Observation, keys: Collection[str]) -> None:
        """Each failure comes with its test's key and with what was taken out. `keys` are those of all known tests."""
        if self._markers is None:
            return
        met: dict[str, set[Removal]] = {}
        for marker in self._markers:
            for key in seen.reached.get(marker, ()):
                if key not in keys:  # then any test may have met it
                    return
                met.setdefault(key, set()).add(marker)
        for key, case, removal in failed:
            if _is_all_put_back(removal) and met.get(key, set()) <= {removal._replace(old=None)}:
                self._failing.add(case_id(case))


def _is_all_put_back(removal: Removal) -> bool:
    """A switch puts the old body back, and leaves the parameters and decorators as they are now."""
    return removal.old is not None and removal.old.definition.header_digest == removal.definition.header_digest
