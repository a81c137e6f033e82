"""The warm runner of a proof's altered copy: when it is started, and which runs it can make."""

import sys
from collections.abc import Collection
from contextlib import ExitStack
from typing import NamedTuple

from auditor.act.check_process import ProcessResult
from auditor.act.copying.scratch_copy import Warmed
from auditor.act.test_runners import command_words
from auditor.act.test_runners.shape import Selection, TestRunner
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.run.bench import Bench
from auditor.knockout.run.record import Start
from auditor.knockout.run.switches import Switches
from auditor.model.config import Check

_MOST_STARTS = 4  # for one set of tests. A runner that most runs spoil is no quicker than fresh ones.


class _Running(NamedTuple):
    warmed: Warmed
    notes: bytes  # of the probes, as it started
    functions: Collection[str]  # the keys of those that ran then
    files: Collection[str]  # that were loaded then


def can_stay_warm(check: Check, runner: TestRunner, bench: Bench) -> bool:
    """Only on Linux can we see what a run left behind, and trust a fork. A sandbox has folders that we cannot see."""
    if sys.platform != "linux" or check.sandbox or runner.warming is None:
        return False
    return runner.warming.is_possible(command_words(check, bench.root / check.cwd))


class Warmth:
    """For one check. Its methods raise what those of a Bench raise."""

    def __init__(self, check: Check, runner: TestRunner, bench: Bench, switches: Switches) -> None:
        assert runner.warming
        self._check = check
        self._warming = runner.warming
        self._bench = bench
        self._switches = switches
        self._tests = Selection()
        self._starts = 0
        self._is_given_up = False
        self._running: _Running | None = None
        self._cleanup = ExitStack()
        self.start_up_s = 0.0

    def close(self) -> None:
        self._running = None
        self._cleanup.close()

    def give_up(self) -> None:
        self._is_given_up = True
        self.close()

    def aim_at(self, tests: Selection) -> None:
        """Later runs are of these tests, or of some of them."""
        self._starts = 0
        if self._warming.forks and tests != self._tests:
            self._tests = tests
            self.close()

    def _started(self) -> _Running | None:
        if self._running or self._is_given_up or self._starts == _MOST_STARTS:
            return self._running
        self._starts += 1
        self._switches.turn_on(())
        self._bench.taken_out = []
        warmed = self._bench.warm_up(self._check, self._warming, self._tests, self._cleanup)
        if warmed is None:
            self.give_up()
            return None
        self.start_up_s = warmed.process.start_up_s
        hits, loaded = self._switches.read_hits()
        self._running = _Running(warmed, self._switches.notes(), {hit.probe for hit in hits}, loaded)
        return self._running

    def _would_miss(self, knockout: Knockout, running: _Running) -> bool:
        """Whether its start-up may have used the code that is to be out."""
        if self._switches.has_switch(knockout):
            return knockout.key in running.functions
        if self._warming.forks or knockout.kind == "file":
            return True
        return running.warmed.made_files or knockout.path in running.files

    def start_for(self, knockouts: Collection[Knockout]) -> Start:
        """It may start the runner, so call it while the copy has all its code."""
        running = self._started()
        if running is None or any(self._would_miss(knockout, running) for knockout in knockouts):
            return "fresh"
        return "fork" if self._warming.forks else "warm"

    def run(self, check: Check, only: Selection, on: Collection[Knockout], most_memory: int | None) -> ProcessResult:
        """`start_for` must just have allowed it."""
        assert self._running
        warmed = self._running.warmed
        self._switches.turn_on(on, self._running.notes)
        result = self._bench.run_warm(warmed, check, only, most_memory)
        if warmed.process.is_spent:
            self.close()
        return result
