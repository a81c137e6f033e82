import os
import posixpath
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from auditor.act.detect.shape import (
    Ecosystem,
    Found,
    Manifest,
    TestFolder,
    member_globs,
    paths_among,
    strings_in,
    table_at,
    text_of,
    toml_of,
    way_to,
)
from auditor.model.config import Check
from auditor.model.phrases import join_limited
from auditor.system.process import capture, find_program

UNITTEST_REPORT = {"AUDITOR_UNITTEST_REPORT": "{report}"}

_PYTEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$")
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?_[^/]*|[^/]*_test|tests?)\.py$")
# unittest would fail on the first of these, and pass over the others in silence.
_NEEDS_PYTEST = re.compile(r"^(?:(?:import|from) pytest\b|(?:async )?def test|class Test\w*(?:\(\))?:)", re.MULTILINE)
_USES_A_BROWSER = re.compile(r"^from playwright\b|\bdef test\w*\([^)]*\bpage\b", re.MULTILINE)
_SETTINGS = re.compile(r"pyproject\.toml|setup\.(?:py|cfg)|(?:tox|pytest)\.ini|Pipfile|.*requirements.*\.(?:txt|in)")
_LOCAL_REQUIREMENT = re.compile(r"^(?:-e[ \t]+)?(\.\.?/[^\s\[#]+)", re.MULTILINE)
_OWN_PYTHONS = (".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe")


def _python(place: TestFolder, module: str) -> list[str]:
    """The project's own, or else one that has the runner's module."""
    with_manifest = (home for home in place.upwards if (home / "pyproject.toml").exists())
    project = place.workspace or next(with_manifest, place.folder)
    if (project / "uv.lock").exists() and find_program("uv", project):
        return ["uv", "run", "--no-sync", "python"]  # or it would install, and might change the lock file
    uses_poetry = (project / "poetry.lock").exists() or "[tool.poetry" in text_of(project / "pyproject.toml")
    if uses_poetry and find_program("poetry", project):
        return ["poetry", "run", "python"]
    for home in place.upwards:
        for own_python in _OWN_PYTHONS:
            if find_program(own_python, home):
                return [way_to(home / own_python, place.folder)]
    for name in ("python", "python3"):
        if capture([name, "-I", "-c", f"import {module}"], place.folder).returncode == 0:
            return [name]
    return ["python3"]


def _settings_in(folder: Path) -> str:
    """The names and the texts of the files that list dependencies or set tools up."""
    files = [*folder.glob("*"), *folder.glob("requirements/*.txt")]
    wanted = [file for file in files if _SETTINGS.fullmatch(file.relative_to(folder).as_posix())]
    return "\n".join(f"{file.name}\n{text_of(file)}" for file in wanted)


def _has_conftest(place: TestFolder) -> bool:
    return any(os.path.basename(path) == "conftest.py" for path in place.files)


def _has_doctests(place: TestFolder) -> bool:
    return any(">>> " in text_of(place.folder / path) for path in place.files if path.endswith(".py"))


def _pytest(place: TestFolder, tests: Mapping[str, str], settings: str) -> Found | None:
    flags = [f"--ignore={folder}" for folder in place.inner]
    if "pytest-playwright" in settings:
        flags += [f"--ignore={path}" for path, text in tests.items() if _USES_A_BROWSER.search(text)]
    if not any(map(_PYTEST_FILE.search, tests)):
        is_alone = place.folder == place.root and not place.inner
        is_set_up = "pytest" in settings or _has_conftest(place)
        if not is_set_up or not (is_alone or "python_files" in settings):  # pytest fails where it finds no test
            return None
        if not tests and "doctest" not in settings and _has_doctests(place):
            flags.append("--doctest-modules")
    return Found("pytest", Check([*_python(place, "pytest"), "-m", "pytest", "-q", *flags, "--junitxml={junit}"]))


def _pattern_flags(tests: Collection[str]) -> list[str]:
    """unittest and Django look for `test*.py`, unless they are told otherwise."""
    return [] if all(posixpath.basename(path).startswith("test") for path in tests) else ["-p", "*test*.py"]


def _is_found_from(start: str, path: str, files: Collection[str]) -> bool:
    """unittest enters only the folders that are packages."""
    folder = posixpath.dirname(path)
    while folder != start and f"{folder}/__init__.py" in files:
        folder = posixpath.dirname(folder)
    return folder == start


def above_packages(folder: str, files: Collection[str]) -> str:
    """The nearest folder, from this one upwards, that is no package. The names of modules start there."""
    while f"{folder}/__init__.py" in files:
        folder = posixpath.dirname(folder)
    return folder


def _start_flags(start: str, files: Collection[str]) -> list[str]:
    top = above_packages(start, files)
    if top != start:
        return ["-s", start, "-t", top or "."]
    return ["-s", start] if start else []


def _unittest(place: TestFolder, tests: Collection[str]) -> Found:
    files = set(place.files)
    # It imports each package that it enters, so the folder that just holds all the tests comes first.
    starts = [posixpath.commonpath([posixpath.dirname(path) for path in tests])]
    starts += sorted({posixpath.dirname(path) for path in tests})
    missed = {start: [path for path in tests if not _is_found_from(start, path, files)] for start in starts}
    start = min(starts, key=lambda start: len(missed[start]))
    flags = [*_start_flags(start, files), *_pattern_flags(tests)]
    check = Check([*_python(place, "unittest"), "-m", "unittest", "discover", *flags], env=UNITTEST_REPORT)
    if missed[start]:
        note = f"it does not find {join_limited(missed[start])}, for lack of an __init__.py"
        return Found("unittest", check, note, is_partial=True)
    return Found("unittest", check)


def _django(place: TestFolder, tests: Collection[str]) -> Found:
    run = [*_python(place, "django"), "manage.py", "test", "--noinput", *_pattern_flags(tests)]
    return Found("django", Check(run, env=UNITTEST_REPORT))


def _find(place: TestFolder) -> Found | None:
    tests = {path: text_of(place.folder / path) for path in place.files if _TEST_FILE.search(path)}
    settings = "\n".join(map(_settings_in, place.upwards))
    # Django gives each new app a tests.py with no test in it.
    with_tests = [path for path, text in tests.items() if "def test" in text]
    may_do_without_pytest = (
        any("TestCase" in text for text in tests.values())
        and not any(map(_NEEDS_PYTEST.search, tests.values()))
        and not _has_conftest(place)
    )
    if with_tests and may_do_without_pytest:
        if "manage.py" in place.files and not re.search(r"pytest.django|\[(tool\W)?pytest", settings):
            return _django(place, with_tests)
        pytest_misses_some = not all(map(_PYTEST_FILE.search, with_tests)) and "python_files" not in settings
        if "manage.py" not in place.files and ("pytest" not in settings or pytest_misses_some):
            return _unittest(place, with_tests)
    return _pytest(place, tests, settings)


def _package_name(requirement: str) -> str:
    name = re.split(r"[^\w.-]", requirement.strip())[0]
    return re.sub(r"[-_.]+", "-", name).lower()


def _read(folder: Path) -> Manifest:
    manifest = toml_of(folder / "pyproject.toml")
    project = table_at(manifest, "project")
    uv = table_at(manifest, "tool", "uv")
    groups = [project.get("dependencies"), uv.get("dev-dependencies")]
    groups += table_at(project, "optional-dependencies").values()
    groups += table_at(manifest, "dependency-groups").values()
    sources = [*table_at(uv, "sources").values(), *table_at(manifest, "tool", "poetry", "dependencies").values()]
    return Manifest(
        name=_package_name(str(project.get("name", ""))),
        members=member_globs(table_at(uv, "workspace")),
        needed_names=[_package_name(requirement) for group in groups for requirement in strings_in(group)],
        needed_folders=[*paths_among(sources), *_LOCAL_REQUIREMENT.findall(text_of(folder / "requirements.txt"))],
        browser_suites=["Playwright"] if "pytest-playwright" in _settings_in(folder) else [],
    )


_MANIFESTS = ("pyproject.toml", "setup.py", "pytest.ini", "requirements.txt", "manage.py")
ECOSYSTEM = Ecosystem(_MANIFESTS, _find, _read, own_installs=("uv.lock", "poetry.lock", "manage.py"))
