import os
import re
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
)
from auditor.model.config import Check
from auditor.system.process import capture, find_program

_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$")
_LOCAL_REQUIREMENT = re.compile(r"^(?:-e[ \t]+)?(\.\.?/[^\s\[#]+)", re.MULTILINE)


def _python(place: TestFolder) -> list[str]:
    folder = place.folder
    if ((place.workspace or folder) / "uv.lock").exists() and find_program("uv", folder):
        uv_run = ["uv", "run", "--frozen"]  # a check may not change a tracked file
        if place.workspace:
            uv_run.append("--all-packages")  # pytest is often a dependency of the root alone
        return [*uv_run, "python"]
    uses_poetry = (folder / "poetry.lock").exists() or "[tool.poetry" in text_of(folder / "pyproject.toml")
    if uses_poetry and find_program("poetry", folder):
        return ["poetry", "run", "python"]
    for home in place.upwards:
        for own_python in (".venv/bin/python", "venv/bin/python"):
            if find_program(own_python, home):
                return [os.path.relpath(home / own_python, folder)]
    for name in ("python", "python3"):
        if capture([name, "-I", "-c", "import pytest"], folder).returncode == 0:
            return [name]
    return ["python3"]


def _has_tests(place: TestFolder) -> bool:
    if any(_TEST_FILE.search(path) for path in place.files):
        return True
    if place.inner or place.folder != place.root:  # pytest fails where it finds no test
        return False
    is_configured = (place.folder / "pytest.ini").exists() or "pytest" in text_of(place.folder / "pyproject.toml")
    return is_configured or any(os.path.basename(path) == "conftest.py" for path in place.files)


def _find(place: TestFolder) -> Found | None:
    if not _has_tests(place):
        return None
    ignored = [f"--ignore={folder}" for folder in place.inner]
    return Found("pytest", Check([*_python(place), "-m", "pytest", "-q", *ignored, "--junitxml={junit}"]))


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
    )


ECOSYSTEM = Ecosystem(("pyproject.toml", "setup.py", "pytest.ini", "requirements.txt"), _find, _read)
