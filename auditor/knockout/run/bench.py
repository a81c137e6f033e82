"""Starts checks in one scratch copy, within the time that a proof has."""

import math
import posixpath
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from auditor.act.check_command import Unstartable
from auditor.act.check_process import ProcessResult
from auditor.act.confining import Confiner
from auditor.act.copying.scratch_copy import ScratchCopy, Warmed
from auditor.act.kept import Kept
from auditor.act.runner import Progress
from auditor.act.test_runners.shape import Selection, Warming
from auditor.act.warm_process import NotWarm
from auditor.model.config import Check

Overrides = Mapping[str, bytes | None]  # files that have other content for one run, or are not there


class OutOfTime(Exception):
    pass


class Limits:
    """What all the runs of one proof share: a clock, a confinement, and a place for their output."""

    def __init__(self, timeout_s: float, progress: Progress | None, kept: Kept | None) -> None:
        self._progress = progress
        self._started_at = time.monotonic()
        self._deadline = self._started_at + timeout_s
        self.kept = kept
        self.confiner = Confiner()

    @property
    def time_left_s(self) -> float:
        return self._deadline - time.monotonic()

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """For runs that must not be cut short. Each still has its check's own timeout, and their time is counted."""
        deadline = self._deadline
        self._deadline = math.inf
        try:
            yield
        finally:
            self._deadline = deadline

    def tick(self) -> None:
        if self._progress:
            self._progress("proving in a scratch copy", time.monotonic() - self._started_at)


def _from_folder_of(check: Check, only: Selection) -> Selection:
    files = [posixpath.relpath(path, check.cwd or ".") for path in only.files]
    left_out = [posixpath.relpath(path, check.cwd or ".") for path in only.left_out]
    return only._replace(files=files, left_out=left_out, needs_cases=True)


class Bench:
    """The files of each Selection are spelt from the project's root. Runs raise OutOfTime and NoConfinement."""

    def __init__(self, copy: ScratchCopy, limits: Limits, is_altered: bool) -> None:
        self.copy = copy
        self.is_altered = is_altered
        self.taken_out: list[str] = []  # the IDs of the knock-outs that the copy has now
        self._limits = limits
        self._built_with: dict[str, Overrides] = {}  # by the folder of each build

    @property
    def root(self) -> Path:
        return self.copy.root

    def _within_the_time(self, check: Check) -> Check:
        if self._limits.time_left_s <= 0:
            raise OutOfTime
        return check._replace(timeout_s=min(check.timeout_s, self._limits.time_left_s))

    def _ended(self, result: ProcessResult, check: Check) -> ProcessResult:
        limits = self._limits
        if limits.kept:
            limits.kept.save_run(result, self.is_altered, self.taken_out, limits.confiner.mechanism_for(check))
        if result.exit_code is None and limits.time_left_s <= 0:
            raise OutOfTime
        return result

    def start(self, check: Check, only: Selection | None, most_memory: int | None = None) -> ProcessResult:
        """In a process of its own. Raises Unstartable."""
        mechanism = self._limits.confiner.mechanism_for(check)
        only = only and _from_folder_of(check, only)
        result = self.copy.run(self._within_the_time(check), mechanism, self._limits.tick, only, most_memory)
        return self._ended(result, check)

    def warm_up(self, check: Check, warming: Warming, only: Selection, cleanup: ExitStack) -> Warmed | None:
        """None if the runner cannot stay warm."""
        mechanism = self._limits.confiner.mechanism_for(check)
        only = _from_folder_of(check, only)
        try:
            return self.copy.warm_up(self._within_the_time(check), warming, mechanism, self._limits.tick, only, cleanup)
        except NotWarm as error:
            self._ended(error.result, check)
            return None
        except Unstartable:  # a fresh run will say why
            return None

    def run_warm(self, warmed: Warmed, check: Check, only: Selection, most_memory: int | None) -> ProcessResult:
        timeout_s = self._within_the_time(check).timeout_s
        return self._ended(self.copy.run_warm(warmed, _from_folder_of(check, only), timeout_s, most_memory), check)

    def build(self, builds: list[Check], overrides: Overrides) -> ProcessResult | None:
        """Gives the build that failed, if one does."""
        for build in builds:
            if self._built_with.get(build.cwd) == overrides:
                continue
            self._built_with[build.cwd] = overrides
            result = self.start(build, None)
            self.copy.keep_what_it_made()
            if result.exit_code != 0:
                return result
        return None
