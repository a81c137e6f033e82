import compileall
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings
from sample import REPOSITORY, Sample

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # Where PYTHONDONTWRITEBYTECODE is set, each process that a test starts would compile the package again.
    compileall.compile_dir(REPOSITORY / "auditor", quiet=2)


def pytest_itemcollected(item):
    if "js_tools" in item.fixturenames:  # `make quick` does not install them
        item.add_marker("slow")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the real user's cache, git settings or CI variables."""
    (tmp_path / "home").mkdir()
    for name in [name for name in os.environ if name.startswith(("GIT_", "GITHUB_", "XDG_", "NO_COLOR", "PYTEST_X"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    # This plugin only adds warnings, and its search for them takes a sixth of a sample project's test run.
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:unraisableexception")
    # In each new home folder, npm would ask the registry for a newer npm.
    monkeypatch.setenv("npm_config_update_notifier", "false")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def folder(tmp_path):
    """A project outside git."""
    return Sample(tmp_path / "project")


@pytest.fixture
def project(folder):
    """A project in a new git repository, before its first commit."""
    folder.git("init", "-q", "-b", "main")
    return folder


@pytest.fixture
def any_machine():
    """The words before a command whose story is much the same under each mechanism. checks/faults plays them all."""
    return []


@pytest.fixture(scope="session")
def js_tools():
    """A node_modules folder with vitest, jest, jest-junit, ts-jest and typescript."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    modules = Path(__file__).parent / "js" / "node_modules"
    if not modules.is_dir():
        pytest.fail("the JavaScript test runners are not installed: run `make test`")
    return modules.resolve()


@pytest.fixture(scope="session")
def bubblewrap():
    trial = ["bwrap", "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, check=False, capture_output=True).returncode:
        pytest.skip("bubblewrap is not installed, or may not make namespaces here")
