import shutil
import subprocess
import time
from pathlib import Path

import pytest
from sample import LIST, NOW, Watcher

from auditor.read.project import find_project
from auditor.watching.state import WatchState


@pytest.fixture
def watch(project):
    project.tasks("- [ ] T1 A", "- [ ] T2 B")
    project.write(".gitignore", "build/\n")
    started = []

    def start(*args, **options):
        started.append(Watcher(project, *args, **options))
        return started[-1]

    yield start
    for watcher in started:
        watcher.stop()


@pytest.mark.parametrize("args", [[], ["--poll"]])
def test_a_tick_warns_and_a_finalize_clears_it(project, watch, args):
    watcher = watch(*args)
    project.edit(LIST, "[ ] T1", "[x] T1")
    assert watcher.sees("appeared", "A-1", "T1")
    project.log("task=T1 finalize_ok=true")
    assert watcher.sees("cleared", "A-1", "T1")


def test_saves_by_rename_are_seen_every_time(project, watch):
    watcher = watch()
    for task in ("T1", "T2"):
        project.write("specs/login/.save", project.read(LIST).replace(f"[ ] {task}", f"[x] {task}")).replace(
            project.root / LIST
        )
        assert watcher.sees("appeared", "A-1", task)


def test_new_moved_and_remade_spec_folders(project, watch):
    watcher = watch()
    project.tasks("- [x] N1 New", path="plans/deep/new/tasks.md")
    assert watcher.sees("appeared", "A-1", "N1")
    (project.root / "plans/deep/new").rename(project.root / "specs/moved")
    assert watcher.sees("appeared", "A-1", "N1", "specs/moved/tasks.md")
    project.tasks("- [ ] N1 New", path="specs/moved/tasks.md")
    assert watcher.sees("cleared", "A-1", "N1", "specs/moved/tasks.md")
    shutil.rmtree(project.root / "specs")
    for task in ("R1", "R2"):
        project.tasks(f"- [x] {task} Remade")
        assert watcher.sees("appeared", "A-1", task)


def test_a_branch_switch(project, watch):
    project.commit()
    project.git("switch", "-qc", "other")
    project.tasks("- [x] O1 Other", path="specs/other/tasks.md")
    project.commit()
    project.git("switch", "-q", "main")
    watcher = watch()
    project.git("switch", "-q", "other")
    assert watcher.sees("appeared", "A-1", "O1")
    project.git("switch", "-q", "main")
    assert watcher.sees("cleared", "A-1", "O1")


def test_it_outlives_a_broken_list_and_a_broken_config(project, watch):
    watcher = watch()
    project.write(LIST, b"\xff\xfe")
    assert watcher.sees("appeared", "L-1")
    project.write("auditor.toml", "exclud = []")
    watcher.until('did you mean "exclude"')
    project.tasks("- [x] T1 A")
    assert watcher.sees("appeared", "A-1", "T1")
    project.write("auditor.toml", 'exclude = ["login"]')
    assert watcher.sees("cleared", "A-1", "T1")


def test_a_deadline_passes_with_no_file_event(project, watch):
    project.log({"ts": NOW, "task": "T1", "event": "stage"})
    watcher = watch("--now", str(NOW + 1_797_000))
    assert len(watcher.at_start) == 1
    assert watcher.sees("appeared", "A-2", "T1")


def watched_inodes(pid):
    lines = (line for info in Path(f"/proc/{pid}/fdinfo").iterdir() for line in info.read_text().splitlines())
    return {int(line.split()[2].removeprefix("ino:"), 16) for line in lines if line.startswith("inotify")}


@pytest.mark.skipif(not Path("/proc/self/fdinfo").exists(), reason="needs Linux's /proc")
def test_git_and_ignored_trees_are_not_watched_and_reading_wakes_nothing(project, watch):
    unwanted = [project.write(f"{path}/x", "").parent for path in ("web/node_modules/a", "build/b", ".git/c")]
    pid = watch().process.pid
    inodes = watched_inodes(pid)
    assert (project.root / "specs/login").stat().st_ino in inodes
    assert not inodes & {each.stat().st_ino for folder in unwanted for each in (folder, folder.parent)}
    reads = Path(f"/proc/{pid}/io").read_text()
    project.read(LIST)
    time.sleep(0.3)
    assert Path(f"/proc/{pid}/io").read_text() == reads


def test_it_polls_once_the_inotify_limit_is_reached(project, watch):
    # A user namespace has a limit of its own, so the machine's is left alone.
    limited = ["unshare", "-Ur", "sh", "-c", 'echo 1 > /proc/sys/user/max_inotify_watches && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*limited, "true"], check=False).returncode:
        pytest.skip("needs a user namespace")
    watcher = watch(under=limited)
    assert "polled" in watcher.at_start[0]
    project.edit(LIST, "[ ] T1", "[x] T1")
    assert watcher.sees("appeared", "A-1", "T1")


def test_only_the_changed_spec_is_read_again(project):
    project.tasks("- [ ] T1 A")
    project.tasks("- [ ] T1 A", path="specs/other/tasks.md")
    state = WatchState(find_project(project.root))
    state.rescan(state.project, NOW)
    before = state.report(NOW).specs
    project.tasks("- [x] T1 A, changed")
    state.rescan(state.project, NOW)
    assert [old is new for old, new in zip(before, state.report(NOW).specs, strict=True)] == [False, True]


def test_a_sealed_file_is_watched(project, watch):
    project.write("auditor.toml", 'seal.paths = ["checks/**"]')
    project.write("checks/a.txt", "strict")
    project.cli("seal")
    watcher = watch()
    project.write("checks/a.txt", "lax")
    assert watcher.sees("appeared", "S-1")
