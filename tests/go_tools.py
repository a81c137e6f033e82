"""What the tests of Go share."""

import shutil

import pytest

needs_go = pytest.mark.skipif(not shutil.which("go"), reason="go is not installed")


@pytest.fixture(autouse=True)
def go_cache(own_home, tmp_path, tmp_path_factory, monkeypatch):
    """One build cache for all tests, or each would compile the standard library again."""
    builds = tmp_path_factory.getbasetemp() / "go-builds"
    builds.mkdir(exist_ok=True)
    own_cache = tmp_path / "home/.cache/closure-auditor"
    own_cache.mkdir(parents=True)
    (own_cache / "builds").symlink_to(builds)
    monkeypatch.setenv("GOCACHE", str(builds / "go"))
    monkeypatch.setenv("GOPROXY", "off")
