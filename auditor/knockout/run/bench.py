"""Starts checks in one scratch copy, within the time that a proof has."""

import posixpath
import time
from collections.abc import Mapping
from pathlib import Path

from auditor.act.check_process import ProcessResult
from auditor.act.confining import Confiner
from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.act.kept import Kept
from auditor.act.runner import Progress
from auditor.act.test_runners.shape import Selection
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

    def tick(self) -> None:
        if self._progress:
            self._progress("proving in a scratch copy", time.monotonic() - self._started_at)


class Bench:
    """What a runner's session starts its processes on."""

    def __init__(self, copy: ScratchCopy, limits: Limits, is_altered: bool) -> None:
        self.copy = copy
        self.is_altered = is_altered
        self.taken_out: list[str] = []  # the IDs of the knock-outs that the copy has now
        self._limits = limits
        self._built_with: dict[str, Overrides] = {}  # by the folder of each build

    @property
    def root(self) -> Path:
        return self.copy.root

    def start(self, check: Check, only: Selection | None, most_memory: int | None) -> ProcessResult:
        """The files in `only` are spelt from the project's root. Raises OutOfTime, NoConfinement and Unstartable."""
        limits = self._limits
        mechanism = limits.confiner.mechanism_for(check)
        if limits.time_left_s <= 0:
            raise OutOfTime
        check = check._replace(timeout_s=min(check.timeout_s, limits.time_left_s))
        if only:
            files = [posixpath.relpath(path, check.cwd or ".") for path in only.files]
            only = only._replace(files=files, needs_cases=True)
        result = self.copy.run(check, mechanism, limits.tick, only, most_memory)
        if limits.kept:
            limits.kept.save_run(result, self.is_altered, self.taken_out, mechanism)
        if result.exit_code is None and limits.time_left_s <= 0:
            raise OutOfTime
        return result

    def build(self, builds: list[Check], overrides: Overrides) -> ProcessResult | None:
        """Gives the build that failed, if one does."""
        for build in builds:
            if self._built_with.get(build.cwd) == overrides:
                continue
            self._built_with[build.cwd] = overrides
            result = self.start(build, None, None)
            self.copy.keep_what_it_made()
            if result.exit_code != 0:
                return result
        return None
