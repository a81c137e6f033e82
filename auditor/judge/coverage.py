"""Which files a check depends on. Paths are from the project's root."""

from collections.abc import Iterable

from auditor.judge.proof import needs_test_report, required_checks
from auditor.model.config import Check, Config
from auditor.model.globs import PathTest, matcher
from auditor.model.task import Task

_MARKDOWN = (".md", ".markdown")


def _in_paths(check: Check) -> PathTest:
    matches = matcher(check.paths)
    return lambda path: not path.startswith("../") and matches(path)


def covers(check: Check, path: str) -> bool:
    """A check with no `paths` covers the whole repository."""
    return not check.paths or _in_paths(check)(path)


def depends_on(check: Check, config: Config) -> PathTest:
    """Whether a change to a file calls for the check. A file that no `paths` covers calls for every check."""
    if not check.paths:
        return lambda path: True
    is_own = _in_paths(check)
    every_checks_paths = [_in_paths(other) for other in config.checks.values() if other.paths]

    def test(path: str) -> bool:
        if is_own(path):
            return True
        if path.lower().endswith(_MARKDOWN):
            return False
        return not any(is_covered(path) for is_covered in every_checks_paths)

    return test


def tagged_checks(tasks: Iterable[Task], config: Config) -> set[str]:
    """The checks that these tasks' tags rest on, which `paths` never excuses."""
    names = set()
    for task in tasks:
        names.update(task.tagged("check"))
        if needs_test_report(task):
            required = [name for name in required_checks(task, config) if name in config.checks]
            names.update(name for name in required if config.checks[name].reports_tests)
    return names
