import json
import os
import queue
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from sample import LIST, NOW, Sample, Watcher

from auditor.errors import UsageError
from auditor.read.project import find_project
from auditor.watching.state import WatchState

pytestmark = pytest.mark.slow


@pytest.fixture
def watch(project):
    project.tasks("- [ ] T1 A", "- [ ] T2 B")
    project.write(".gitignore", "build/\n")
    started = []

    def start(*args, **options):
        watcher = Watcher(project, *args, **options)
        started.append(watcher)
        assert [line for line in watcher.at_start if line.startswith("{")] == []
        return watcher

    yield start
    for watcher in started:
        assert watcher.stop() == []


def sees_silent_tick(watcher, change, task, path=LIST):
    """A tick with no log entry has two findings: it is not closed, and its age cannot be told."""
    watcher.sees(change, "A-1", task, path)
    watcher.sees(change, "A-2", task, path)


@pytest.mark.parametrize("args", [[], ["--poll"]])
def test_a_tick_warns_and_a_finalize_clears_it(project, watch, args):
    watcher = watch(*args)
    project.edit(LIST, "[ ] T1", "[x] T1")
    sees_silent_tick(watcher, "appeared", "T1")
    project.log("task=T1 finalize_ok=true")
    sees_silent_tick(watcher, "cleared", "T1")


def test_saves_by_rename_are_seen_every_time(project, watch):
    watcher = watch()
    for task in ("T1", "T2"):
        ticked = project.read(LIST).replace(f"[ ] {task}", f"[x] {task}")
        draft = project.write("specs/login/.save", ticked)
        draft.replace(project.root / LIST)
        sees_silent_tick(watcher, "appeared", task)


def test_new_moved_and_remade_spec_folders(project, watch):
    watcher = watch()
    project.tasks("- [x] N1 New", path="plans/deep/new/tasks.md")
    sees_silent_tick(watcher, "appeared", "N1", "plans/deep/new/tasks.md")
    (project.root / "plans/deep/new").rename(project.root / "specs/moved")
    sees_silent_tick(watcher, "cleared", "N1", "plans/deep/new/tasks.md")
    sees_silent_tick(watcher, "appeared", "N1", "specs/moved/tasks.md")
    project.tasks("- [ ] N1 New", path="specs/moved/tasks.md")
    sees_silent_tick(watcher, "cleared", "N1", "specs/moved/tasks.md")
    shutil.rmtree(project.root / "specs")
    watcher.sees("appeared", "L-1", path=None)
    project.tasks("- [x] R1 Remade")
    sees_silent_tick(watcher, "appeared", "R1")
    watcher.sees("cleared", "L-1", path=None)
    project.tasks("- [x] R2 Remade")
    sees_silent_tick(watcher, "cleared", "R1")
    sees_silent_tick(watcher, "appeared", "R2")


def test_a_branch_switch(project, watch):
    project.commit()
    project.git("switch", "-qc", "other")
    project.tasks("- [x] O1 Other", path="specs/other/tasks.md")
    project.commit()
    project.git("switch", "-q", "main")
    watcher = watch()
    project.git("switch", "-q", "other")
    sees_silent_tick(watcher, "appeared", "O1", "specs/other/tasks.md")
    project.git("switch", "-q", "main")
    sees_silent_tick(watcher, "cleared", "O1", "specs/other/tasks.md")


def test_it_outlives_a_broken_list_and_a_broken_config(project, watch):
    watcher = watch()
    project.write(LIST, b"\xff\xfe")
    watcher.sees("appeared", "L-1")
    project.write("auditor.toml", "exclud = []")
    watcher.says('did you mean "exclude"')
    project.tasks("- [x] T1 A")
    watcher.sees("cleared", "L-1")
    sees_silent_tick(watcher, "appeared", "T1")
    project.write("auditor.toml", 'exclude = ["login"]')
    sees_silent_tick(watcher, "cleared", "T1")
    watcher.sees("appeared", "L-1", path="auditor.toml")


def test_a_false_alarm_would_fail_these_tests(project, watch):
    watcher = watch()
    project.edit(LIST, "[ ] T1", "[x] T1")
    with pytest.raises(AssertionError, match='"rule":"A-1"'):
        watcher.sees("appeared", "A-2", "T1")
    watcher.sees("appeared", "A-2", "T1")


def test_edits_that_claim_nothing_raise_no_alarm(project, watch):
    watcher = watch()
    project.write("specs/login/notes.md", "- [x] N1 Not a task list")
    project.tasks("- [x] B1 In an ignored folder", path="build/tasks.md")
    project.tasks("# Login", "- [ ] T1 A, reworded", "- [ ] T2 B", "- [ ] T3 C")
    project.edit(LIST, "[ ] T3", "[x] T3")
    sees_silent_tick(watcher, "appeared", "T3")


def test_a_deadline_passes_with_no_file_event(project, watch):
    project.log({"ts": NOW, "task": "T1", "event": "stage"})
    watcher = watch("--now", str(NOW + 1_797_000))
    assert len(watcher.at_start) == 1
    watcher.sees("appeared", "A-2", "T1")


def watched_inodes(pid):
    inodes = set()
    for info in Path(f"/proc/{pid}/fdinfo").iterdir():
        for line in info.read_text().splitlines():
            if line.startswith("inotify"):
                inode = line.split()[2].removeprefix("ino:")
                inodes.add(int(inode, 16))
    return inodes


@pytest.mark.skipif(not Path("/proc/self/fdinfo").exists(), reason="needs Linux's /proc")
def test_git_objects_and_ignored_trees_are_not_watched_and_reading_wakes_nothing(project, watch):
    unwanted = [project.write(f"{path}/x", "").parent for path in ("web/node_modules/a", "build/b", ".git/objects/c")]
    pid = watch().process.pid
    inodes = watched_inodes(pid)
    assert (project.root / "specs/login").stat().st_ino in inodes
    for folder in unwanted:
        assert folder.stat().st_ino not in inodes
        assert folder.parent.stat().st_ino not in inodes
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
    sees_silent_tick(watcher, "appeared", "T1")


def test_only_the_changed_spec_is_read_again(project):
    project.tasks("- [ ] T1 A")
    project.tasks("- [ ] T1 A", path="specs/other/tasks.md")
    state = WatchState(find_project(project.root))
    state.rescan(state.project, NOW)
    before = state.report(NOW).specs
    project.tasks("- [x] T1 A, changed")
    state.rescan(state.project, NOW)
    after = state.report(NOW).specs
    assert after[0] is not before[0]
    assert after[1] is before[1]


def test_a_sealed_file_is_watched(project, watch):
    project.write("auditor.toml", 'seal.paths = ["checks/**"]')
    project.write("checks/a.txt", "strict")
    project.cli("seal")
    watcher = watch()
    project.write("checks/a.txt", "lax")
    watcher.sees("appeared", "S-1", path="checks/a.txt")


def identity(result):
    return (result["rule"], result["path"], result["task"] or result["message"])


class Mirror:
    """The findings that a reader of `watch` holds, after every line so far."""

    def __init__(self, sample, **options):
        self.sample = sample
        self.watcher = Watcher(sample, **options)
        self.verdicts = {}
        for line in self.watcher.at_start:
            self._take(line)

    def _take(self, line):
        if not line.startswith("{"):
            return
        result = json.loads(line)
        if result["change"] == "cleared":
            del self.verdicts[identity(result)]
        else:
            self.verdicts[identity(result)] = result["verdict"]

    def agrees_with_audit(self, story=""):
        """Returns the rules of the findings."""
        expected = {identity(finding._asdict()): finding.verdict for finding in self.sample.findings()}
        while self.verdicts != expected or not self.watcher.lines.empty():
            try:
                self._take(self.watcher.lines.get(timeout=20))
            except queue.Empty:
                break
        assert self.verdicts == expected, story
        return {rule for rule, _, _ in expected}


@pytest.fixture
def mirror(project):
    project.tasks("- [ ] T1 A")
    project.write("auditor.toml", 'seal.paths = ["checks/**"]\n')
    project.write("checks/a.txt", "strict")
    started = []

    def start(sample=project, **options):
        started.append(Mirror(sample, **options))
        return started[-1]

    yield start
    for running in started:
        running.watcher.stop()


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_commit_ends_a_seal_and_undoing_it_brings_the_seal_back(project, mirror, is_linked):
    project.cli("seal")
    project.commit()
    if is_linked:
        project.git("worktree", "add", "-q", "-b", "team/linked", "../linked")
        project = Sample(project.root.parent / "linked")
    assert project.finish("T1").ok
    project.write("checks/a.txt", "lax")
    watching = mirror(project)
    assert "S-1" in watching.agrees_with_audit()
    project.commit()
    assert "S-1" not in watching.agrees_with_audit()
    project.git("update-ref", "HEAD", "HEAD~")
    assert "S-1" in watching.agrees_with_audit()


@pytest.mark.skipif(not Path("/proc/sys/fs/inotify").exists(), reason="needs inotify")
def test_a_tick_and_a_config_are_seen_after_the_queue_overflows(project, mirror):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the queue is too long to fill quickly")
    project.tasks("- [x] O1 Other", path="specs/other/tasks.md")
    noise = [project.write(name, "") for name in ("a.txt", "b.txt")]
    watching = mirror()
    process = watching.watcher.process
    process.send_signal(signal.SIGSTOP)
    try:
        os.waitpid(process.pid, os.WUNTRACED)
        for number in range(room + 10):
            os.utime(noise[number % 2])  # in turn, since the same event twice counts as one
        project.tasks("- [x] T1 A")
        project.write("auditor.toml", 'exclude = ["other"]')
    finally:
        process.send_signal(signal.SIGCONT)
    assert "A-1" in watching.agrees_with_audit()


def test_a_folder_that_is_locked_and_opened_again(project, mirror):
    as_user = []
    if os.getuid() == 0:  # root can enter any folder
        as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
        if not shutil.which("setpriv") or subprocess.run([*as_user, "true"], check=False).returncode:
            pytest.skip("needs setpriv")
    folder = project.write("specs/other/tasks.md", "- [ ] O1 Other\n").parent
    watcher = mirror(under=as_user).watcher
    folder.chmod(0)
    assert "L-1" in watcher.until('"appeared"')[-1]
    folder.chmod(0o755)
    assert "L-1" in watcher.until('"cleared"')[-1]
    project.tasks("- [x] O1 Other", path="specs/other/tasks.md")
    assert "O1" in watcher.until('"A-1"')[-1]


def random_step(project, chance):
    folder = f"specs/{chance.choice(['login', 'cart', 'deep/pay'])}"
    path = f"{folder}/tasks.md"
    exists = (project.root / path).exists()
    step = chance.choice(
        ["list", "list", "close", "seal", "sealed file", "remove", "ignore", "commit", "switch", "undo"]
    )
    if step == "list" or not exists:
        project.tasks(*(f"- [{chance.choice(' x')}] T{number} Work {number}" for number in (1, 2)), path=path)
    if step == "close":
        with suppress(UsageError):  # git may be ignoring the list
            project.finish(f"{folder}:T1", f"{folder}:T2")
    elif step == "seal":
        project.cli("seal", "--spec", folder, "--reason", "again")
    elif step == "sealed file":
        project.write("checks/a.txt", chance.choice(["strict", "lax"]))
    elif step == "remove":
        shutil.rmtree(project.root / folder)
    elif step == "ignore":
        project.write(chance.choice([".gitignore", ".git/info/exclude"]), chance.choice(["", "cart/", "*.log"]))
    elif step == "commit":
        project.commit()
    elif step == "switch":
        project.commit()
        project.git("switch", "-q", "other" if project.git("branch", "--show-current") == "main" else "main")
    elif step == "undo":
        project.git("reset", "-q", chance.choice(["--soft", "--mixed", "--hard"]), "start")
    return f"{step} {folder}"


@pytest.mark.parametrize("seed", range(2))
def test_watch_says_what_audit_says_after_any_edits_commits_and_switches(project, mirror, seed):
    project.cli("seal")
    project.commit()
    project.git("branch", "other")
    project.git("tag", "start")
    watching = mirror()
    chance = random.Random(seed)
    story = []
    rules_seen = set()
    for _ in range(15):
        story += [random_step(project, chance) for _ in range(chance.randint(1, 2))]
        rules_seen |= watching.agrees_with_audit(story)
    assert "A-1" in rules_seen
