"""`audit` keeps parsed lists between runs. Whatever happens to that cache, no output may change."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample import AUDITOR, LIST, NOW, REPOSITORY

from auditor.read.list_cache import ListCache
from auditor.read.snapshot import FEWEST_LISTS_TO_CACHE
from auditor.read.task_list import parse_list_file
from auditor.system import cache

ODD_LIST = """\
# 任务
- [x] 1 Parent (test: test_a, test_b) (receipt)
  - [ ]* 1.1 An optional child
    that wraps\u2028oddly
- [ ] Twin
- [ ] Twin
### [x] T9 A heading
- T7 Ship it ✅
```
- [x] hidden by a fence that never closes
"""
PIECES = [*ODD_LIST.splitlines(keepends=True), "\r\n", "\\", '"', "\x7f", "| [x] | row |\n", "<<<<<<< ours\n"]


@pytest.fixture
def large(project):
    """Just enough lists to be cached. One of them has an unclosed tick."""
    for number in range(FEWEST_LISTS_TO_CACHE - 1):
        project.tasks(f"- [ ] T1 Step {number}", path=f"specs/{number}/tasks.md")
    project.tasks("- [x] T1 Real title", "- [ ] T2 Other")
    return project


def cache_folder():
    return Path.home() / ".cache/closure-auditor/lists"


def cache_file():
    [file] = cache_folder().iterdir()
    return file


def audit(project, *args, **options):
    done = project.cli("audit", "--now", NOW, *args, **options)
    return f"{done.returncode}\n{done.stdout}{done.stderr}"


def forge(old, new):
    """Edits the cache and corrects its checksums, so that a test can tell who reads it."""
    assert old in cache_file().read_bytes()
    forged = []
    for line in cache_file().read_bytes().splitlines(keepends=True):
        content = line[64:].replace(old, new)
        forged.append(hashlib.sha256(content).hexdigest().encode() + content)
    cache_file().write_bytes(b"".join(forged))


@pytest.mark.parametrize("format_name", ["text", "json", "markdown", "sarif", "github"])
def test_the_output_is_the_same_cold_warm_and_uncached(large, format_name):
    large.write("specs/odd/tasks.md", ODD_LIST)
    large.write("specs/same-text/tasks.md", ODD_LIST)
    large.write("specs/not-text/tasks.md", b"\xff\xfe")
    large.finish("0:T1")
    args = ["audit", "-v", "--now", NOW, "--format", format_name]
    uncached = large.cli(*args, "--strict").stdout
    assert not cache_folder().exists()
    cold = large.cli(*args).stdout
    written = cache_file().stat()
    warm = large.cli(*args).stdout
    assert cold == uncached
    assert warm == uncached
    assert cache_file().stat().st_ino == written.st_ino  # every list was found there, so nothing was written


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_a_list_comes_back_as_it_was_parsed(text):
    data = text.encode()
    first = ListCache(Path("/project"), [])
    first.parse(data, LIST)
    first.save()
    assert repr(ListCache(Path("/project"), []).parse(data, LIST)) == repr(parse_list_file(data, LIST))


def test_an_edit_of_the_same_size_and_time_is_seen(large):
    audit(large)
    before = (large.root / LIST).stat()
    large.edit(LIST, "[ ] T2", "[x] T2")
    os.utime(large.root / LIST, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert 'T2 "Other" is ticked' in audit(large)


def test_logs_are_always_read(large):
    assert "A-1" in audit(large)
    large.log({"ts": NOW, "task": "T1", "event": "finalize_ok"})
    assert "A-1" not in audit(large)


def test_other_code_does_not_use_the_cache(large, tmp_path):
    copy = shutil.copytree(REPOSITORY / "auditor", tmp_path / "copy/auditor")
    env = {**os.environ, "PYTHONPATH": str(copy.parent)}
    audit(large, env=env)
    forge(b"Real title", b"Forged title")
    assert "Forged title" in audit(large, env=env)
    with (copy / "read/boxes.py").open("a") as source:
        source.write("# edited\n")
    assert "Real title" in audit(large, env=env)


def test_the_key_covers_all_of_the_parsers_code():
    code = "import sys, auditor.read.task_list; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[1] for name in modules if name.startswith("auditor.")}
    assert packages - {"errors"} == {"model", "read"}


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[:-20], id="cut short"),
        pytest.param(lambda data: data.replace(b"true", b"false"), id="edited"),
        pytest.param(lambda data: data[:500] + data[900:], id="spliced"),
        pytest.param(lambda data: bytes(range(256)) * 9, id="binary"),
    ],
)
def test_a_damaged_cache_changes_nothing_and_is_repaired(large, damage):
    expected = audit(large)
    whole = cache_file().read_bytes()
    cache_file().write_bytes(damage(whole))
    assert audit(large) == expected
    assert cache_file().read_bytes() == whole


def test_a_line_of_the_wrong_shape_is_passed_over(large):
    expected = audit(large)
    forge(b'"Real title"', b"[7]")
    assert audit(large) == expected


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_something_else_in_the_caches_place_changes_nothing(large, make, tmp_path):
    expected = audit(large)
    place = cache_file()
    place.unlink()
    make(place)
    assert audit(large, env={**os.environ, "TMPDIR": str(tmp_path)}) == expected


def test_a_cache_that_cannot_be_written_changes_nothing(large, tmp_path):
    no_folder = tmp_path / "file"
    no_folder.touch()
    env = {**os.environ, "XDG_CACHE_HOME": str(no_folder), "TMPDIR": str(no_folder)}
    assert audit(large, env=env) == audit(large)


def test_audits_at_the_same_time_agree(large):
    argv = [*AUDITOR, "audit", "--now", str(NOW)]
    processes = [subprocess.Popen(argv, cwd=large.root, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    outputs = {process.communicate()[0] for process in processes}
    assert outputs == {large.cli("audit", "--now", NOW, "--strict").stdout}
    assert len(cache_file().read_bytes().splitlines()) == FEWEST_LISTS_TO_CACHE


def test_the_project_is_not_written_to(large):
    before = large.files()
    audit(large)
    assert large.files() == before


def test_a_small_project_has_no_cache(large):
    (large.root / LIST).unlink()
    audit(large)
    assert not cache_folder().exists()


def test_old_versions_of_a_list_do_not_pile_up(large):
    audit(large)
    large.edit(LIST, "Real title", "New title")
    audit(large)
    assert b"Real title" not in cache_file().read_bytes()


def test_the_cache_keeps_to_its_limit(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2000)
    for root in ("/one", "/two"):
        lists = ListCache(Path(root), [])
        for number in range(50):
            lists.parse(b"- [ ] T1 Step", f"{number}/tasks.md")
        lists.save()
    assert 1000 < cache_file().stat().st_size <= 2000


def test_only_a_plain_audit_reads_the_cache(large):
    large.configure(tests="pass")
    large.commit()
    payload = json.dumps({"session_id": "s", "cwd": str(large.root)})
    large.edit(LIST, "[x] T1", "[ ] T1")
    large.cli("hook", "preflight", "--agent", "claude", input=payload)
    large.edit(LIST, "[ ] T1", "[x] T1")
    audit(large)
    forge(b"Real title", b"Forged title")
    assert "Forged title" in audit(large)

    assert large.audit().specs[-1].tasks[0].title == "Real title"
    assert "Real title" in large.cli("hook", "finish", "--agent", "claude", input=payload).stdout
    for command in ("audit --strict", "gate", "health", "show login", "finish login:T1"):
        assert "Real title" in large.cli(*command.split()).stdout, command
