"""Runs checks in one scratch copy, within the time that a proof has, and builds the copy where its tests need that."""

import os
import posixpath
import re
import time
from collections.abc import Mapping, Sequence

from auditor.act.check_process import ProcessResult
from auditor.act.confining import Confiner
from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.act.kept_output import KeptOutput
from auditor.act.runner import Progress
from auditor.act.test_runners.javascript_builds import _packages_to_build
from auditor.act.test_runners.pytest import _import_roots
from auditor.act.test_runners.shape import Selection, Sources, with_first_in_variable
from auditor.judge.coverage import depends_on
from auditor.knockout.change.files import Files
from auditor.knockout.languages.file_kinds import TEST_KINDS, kind_of
from auditor.model.config import Check, Config

Overrides = Mapping[str, bytes]  # files that have other content for one run

# Only words of these shapes are taken from a run's output, since anything else in it may be a secret.
_ERROR_TYPE = re.compile(r"^(?:E +)?(?:[a-z_.]+\.)?([A-Z][A-Za-z]{2,40}Error)\b|^error\[(E\d{4})\]", re.MULTILINE)
_NO_PYTEST = re.compile(r"No module named '?pytest'?$", re.MULTILINE)
_NOT_FOUND = 127


class OutOfTime(Exception):
    pass


def how_it_ended(result: ProcessResult) -> str:
    """For a run that left no report."""
    if result.exit_code is None:
        return result.memory_fault or "it timed out"
    if _NO_PYTEST.search(result.output.text):
        return "its Python has no pytest"
    if result.exit_code == _NOT_FOUND:
        return "it exited 127, as when a program is missing"
    if errors := _ERROR_TYPE.findall(result.output.text):
        return f"it exited {result.exit_code}, after {''.join(errors[-1])}"
    return f"it exited {result.exit_code}"


class Needs:
    """What each check needs before it tests a copy's own code."""

    def __init__(self, config: Config, files: Files, changed: Sequence[str]) -> None:
        self._config = config
        self._files = files
        self._changed = changed
        self._builds: dict[str, list[str]] = {}  # each by the definition of a check
        self._python_roots: dict[str, list[str]] = {}

    def _changed_for(self, check: Check) -> list[str]:
        return list(filter(depends_on(check, self._config), self._changed))

    def _sources(self, check: Check) -> Sources:
        files = self._files
        return Sources(files.root, files.now, self._changed_for(check), files.text, lambda p: kind_of(p) in TEST_KINDS)

    def python_roots(self, check: Check) -> list[str]:
        """Its own come last, and so first on the path: two packages may both have a module called `app`."""
        if check.definition not in self._python_roots:
            roots = _import_roots(check, self._sources(check))
            roots.sort(key=lambda root: f"{root}/".startswith(f"{check.cwd}/"))
            self._python_roots[check.definition] = roots
        return self._python_roots[check.definition]

    def builds(self, check: Check) -> list[str]:
        """The packages to build."""
        if check.definition not in self._builds:
            self._builds[check.definition] = _packages_to_build(self._sources(check), check.cwd)
        return self._builds[check.definition]


class Session:
    """What all the runs of one proof share."""

    def __init__(self, timeout_s: float, progress: Progress | None, kept: KeptOutput | None) -> None:
        self._progress = progress
        self._started_at = time.monotonic()
        self._deadline = self._started_at + timeout_s
        self.kept = kept
        self.confiner = Confiner()

    @property
    def time_left_s(self) -> float:
        return self._deadline - time.monotonic()

    def tell(self, activity: str) -> None:
        if self._progress:
            self._progress(activity, time.monotonic() - self._started_at)


class CopyRuns:
    def __init__(self, copy: ScratchCopy, needs: Needs, session: Session) -> None:
        self.copy = copy
        self._needs = needs
        self._session = session
        self._built_with: dict[str, Overrides] = {}  # by package

    def start(self, check: Check, only: Selection | None, what: str, most_memory: int | None = None) -> ProcessResult:
        """`what` describes the code that runs. Raises OutOfTime, NoConfinement and Unstartable."""
        session = self._session
        mechanism = session.confiner.mechanism_for(check)
        if session.time_left_s <= 0:
            raise OutOfTime
        aimed = check._replace(timeout_s=min(check.timeout_s, session.time_left_s))
        for root in self._needs.python_roots(check):  # or a plain install would be tested, and not the copy
            aimed = with_first_in_variable(aimed, "PYTHONPATH", str(self.copy.root / root), os.pathsep)
        if only:
            files = [posixpath.relpath(path, check.cwd or ".") for path in only.files]
            only = only._replace(files=files, needs_cases=True)
        result = self.copy.run(aimed, mechanism, lambda: session.tell("proving in a scratch copy"), only, most_memory)
        if session.kept:
            how = f"confined by {mechanism}" if mechanism else "unconfined"
            session.kept.save(f"{what}; {how}; exit code {result.exit_code}", result.output)
        if result.exit_code is None and session.time_left_s <= 0:
            raise OutOfTime
        return result

    def build(self, overrides: Overrides, check: Check) -> str | None:
        """Gives the reason, if the build fails."""
        for package in self._needs.builds(check):
            if self._built_with.get(package) == overrides:
                continue
            self._built_with[package] = overrides
            build = Check(
                ["npm", "run", "build"],
                cwd=package,
                sandbox=check.sandbox,
                confine=check.confine,
                may_write=check.may_write,
                may_connect=check.may_connect,
            )
            result = self.start(build, None, f"the build of {package or 'the project'}")
            self.copy.keep_what_it_made()
            if result.exit_code != 0:
                return f"the build failed: {how_it_ended(result)}"
        return None
