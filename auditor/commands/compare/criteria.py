"""The checks and files that attempts are judged by. They are always the base's."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from auditor.commands.compare.attempts import Start
from auditor.commands.compare.official import absent_hidden_folders
from auditor.judge.proof import required_checks
from auditor.knockout.languages.file_kinds import TEST_KINDS, kind_of
from auditor.model.config import Check
from auditor.model.globs import matcher
from auditor.read.config import CONFIG_NAMES

_RUNNER_FILES = (
    *CONFIG_NAMES,
    *("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "setup.cfg", "noxfile.py"),
    *("package.json", ".npmrc", ".yarnrc*", ".mocharc*", ".babelrc*", "babel.config.*", "jest-junit-properties.*"),
    *("jest.config.*", "vite.config.*", "vitest.*.*"),
    *("nextest.toml", ".cargo", "pom.xml", ".mvn", "build.gradle*"),
    # These would be loaded in place of the runner, or into it.
    *(".venv", "venv", "node_modules", "*.dist-info", "*.egg-info", "*.pyc", "sitecustomize.py", "usercustomize.py"),
    *("pytest.py", "**/pytest/__init__.py", "**/pytest/__main__.py", "_pytest"),
)
_INTERPRETER = re.compile(r"python[\d.]*|node|sh|bash")


def checks_to_run(start: Start) -> dict[str, Check]:
    """Hidden ones come last, so that no visible one runs beside the hidden tests."""
    config = start.project.config
    needed = list(config.require)
    for spec in start.specs:
        for status in spec.tasks:
            needed += required_checks(status.task, config)
    visible = {name: check for name, check in config.checks.items() if not check.hidden}
    if needed:
        visible = {name: visible[name] for name in needed if name in visible}
    if absent_hidden_folders(start):
        return visible
    return visible | {name: check for name, check in config.checks.items() if check.hidden}


def _scripts(check: Check) -> Iterator[str]:
    """The files that a check's command starts, from the check's folder."""
    yield check.run[0]
    program = posixpath.basename(check.run[0])
    if program == "make":
        yield from ("GNUmakefile", "makefile", "Makefile")
    if _INTERPRETER.fullmatch(program):
        yield from check.run[1:2]
    for flag, value in zip(check.run, check.run[1:], strict=False):
        if flag in ("-c", "--config"):
            yield value


class Criteria:
    """Paths start at the top of the repository."""

    def __init__(self, start: Start) -> None:
        self._prefix = posixpath.join(start.from_top("."), "").removeprefix("./")
        self._is_runner_file = matcher(_RUNNER_FILES)
        self._seal_matchers = [matcher(entry.get("paths", ())) for entry in start.seals.values()]
        self._scripts: set[str] = set()
        for check in start.project.config.checks.values():
            self._scripts.update(start.from_top(posixpath.join(check.cwd, script)) for script in _scripts(check))
        self.files = {path for path in start.commit.files if self._covers(path)}
        self._folders = {str(folder) for path in self.files for folder in PurePosixPath(path).parents}

    def _is_sealed(self, path: str) -> bool:
        from_root = path.removeprefix(self._prefix)
        return path.startswith(self._prefix) and any(matches(from_root) for matches in self._seal_matchers)

    def _covers(self, path: str) -> bool:
        is_test = kind_of(path) in TEST_KINDS
        return is_test or self._is_sealed(path) or self._is_runner_file(path) or path in self._scripts

    def _displaces(self, path: str) -> bool:
        """A file or a link in place of a folder of tests, or a folder in place of a test."""
        return path in self._folders or any(str(folder) in self.files for folder in PurePosixPath(path).parents)

    def allowed(self, changed: Sequence[str]) -> list[str]:
        return [path for path in changed if not self._covers(path) and not self._displaces(path)]
