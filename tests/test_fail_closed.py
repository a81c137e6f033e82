"""What could not be read never ends as a pass."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from sample import LIST, LOG, NOW, Sample, Watcher

pytestmark = pytest.mark.slow

FAILS = "raise SystemExit(1)"
REPORT = "<?xml version='1.0'?><testsuite name='%s'><testcase name='t'/></testsuite>"
KIRO_LIST = ".kiro/specs/login/tasks.md"


@pytest.fixture(scope="session")
def unprivileged():
    """A command prefix under which file permissions hold, even for root."""
    if os.getuid():
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"], check=False).returncode:
        pytest.skip("root cannot give up its right to read everything here")
    return prefix


@pytest.fixture
def chmod():
    """Sets a mode until the test ends."""
    changed = []

    def set_mode(path, mode):
        changed.append(path)
        path.chmod(mode)

    yield set_mode
    for path in changed:
        path.chmod(0o755)


@pytest.fixture
def work(project):
    """Two open tasks and a check that passes, committed on main."""
    project.tasks("- [ ] T1 One", "- [ ] T2 Two")
    project.configure(tests="pass")
    project.commit()
    return project


def hook(sample, event):
    payload = {"session_id": "one", "cwd": str(sample.root)}
    return sample.cli("hook", event, "--agent", "claude", input=json.dumps(payload))


def unread(report):
    return [result["path"] for result in report["results"] if result["rule"] == "L-1"]


# git fails


@pytest.mark.parametrize("clone_filter", ["tree:0", "blob:none"])
def test_in_a_partial_clone_a_change_does_not_judge_itself(work, tmp_path, clone_filter):
    work.configure(tests=FAILS)
    work.commit()
    work.git("checkout", "-qb", "change")
    work.configure(tests=["true"])
    work.finish("T1")
    work.commit()
    work.git("config", "uploadpack.allowFilter", "true")
    clone = Sample(tmp_path / "clone")
    clone.git("clone", "-q", f"--filter={clone_filter}", work.root.as_uri(), ".")

    done = clone.cli("gate", "--base", "origin/main")
    assert done.returncode == 2
    assert "`git fetch --refetch --no-filter`" in done.stderr

    clone.git("fetch", "--refetch", "--no-filter")
    assert clone.cli("gate", "--base", "origin/main").returncode == 1


@pytest.mark.parametrize("command", [["audit"], ["finish", "T1"], ["gate"], ["gate", "--base", "main"]])
def test_dubious_ownership_is_an_error_with_gits_own_fix(work, monkeypatch, command):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    done = work.cli(*command)
    assert done.returncode == 2
    assert "dubious ownership" in done.stderr
    assert "git config --global --add safe.directory" in done.stderr
    assert work.entries() == []


def test_a_missing_git_is_an_error_only_in_a_repository(work, tmp_path, monkeypatch):
    plain = Sample(tmp_path / "plain")
    plain.tasks("- [ ] T1 One")
    monkeypatch.setenv("PATH", str(tmp_path / "home"))
    done = work.cli("audit")
    assert done.returncode == 2
    assert "install git" in done.stderr
    assert plain.cli("audit").returncode == 0


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".git/index", "junk"),
        (".git/HEAD", "junk"),
        (".git/config", "[junk"),
        (".git/refs/heads/main", "junk"),
        (".git/refs/heads/main", "1" * 40 + "\n"),
    ],
)
def test_a_damaged_repository_closes_nothing(work, path, content):
    work.write(path, content)
    done = work.cli("finish", "T1")
    assert done.returncode == 2
    assert "git" in done.stderr
    assert work.entries() == []


@pytest.mark.parametrize("event", ["preflight", "finish"])
def test_a_hook_tells_the_person_when_git_fails(work, event):
    work.write(".git/index", "junk")
    done = hook(work, event)
    assert done.returncode == 0
    assert "index file" in json.loads(done.stdout)["systemMessage"]


@pytest.mark.parametrize("broken_from_the_start", [False, True])
def test_watch_says_that_git_fails_and_catches_up_afterwards(work, broken_from_the_start):
    if broken_from_the_start:
        work.write(".git/index", "junk")
    watcher = Watcher(work)
    try:
        if broken_from_the_start:
            assert "index file" in watcher.at_start[0]
        else:
            work.write(".git/index", "junk")
        work.tasks("- [x] T9 Nine", path="specs/new/tasks.md")
        if not broken_from_the_start:
            watcher.sees("appeared", "L-1", path=None)
        (work.root / ".git/index").unlink()
        watcher.sees("cleared", "L-1", path=None)
        watcher.sees("appeared", "A-1", "T9", path="specs/new/tasks.md")
    finally:
        watcher.stop()


def test_the_debug_log_names_each_process_and_no_variable(work, monkeypatch):
    work.configure(more='env = { TOKEN = "hunter2" }', tests=["false"])
    assert "debug" not in work.cli("run", "tests").stderr
    monkeypatch.setenv("AUDITOR_DEBUG", "1")
    log = work.cli("run", "tests").stderr
    assert "'ls-files'" in log
    assert f"false'] in '{work.root}': exit code 1, " in log
    assert "hunter2" not in log


# A list, a log or a folder cannot be read


@pytest.fixture
def ticked(work):
    """A branch with a committed bare tick, in a second spec that main has too."""
    work.tasks("- [ ] T1 Pay", path="specs/pay/tasks.md")
    work.commit()
    work.git("checkout", "-qb", "change")
    work.tasks("- [x] T1 Pay", path="specs/pay/tasks.md")
    work.commit()
    return work


@pytest.mark.parametrize("base", [[], ["--base", "main"]])
def test_a_list_outside_a_sparse_checkout_blocks(ticked, base):
    ticked.git("sparse-checkout", "set", "specs/login")
    report = ticked.json("gate", *base)
    assert unread(report) == ["specs/pay/tasks.md"]
    assert report["dropped"] == []
    done = ticked.cli("gate", *base)
    assert done.returncode == 1
    assert "git sparse-checkout add" in done.stdout


def test_a_log_outside_a_sparse_checkout_is_named(work):
    work.log("task=T1 done=true")
    work.commit()
    work.git("sparse-checkout", "set", "--no-cone", "/*", "!*.log")
    assert unread(work.json("audit")) == [LOG]


def test_a_config_outside_a_sparse_checkout_is_an_error(work):
    work.git("sparse-checkout", "set", "--no-cone", "/specs")
    done = work.cli("finish", "T1")
    assert done.returncode == 2
    assert "auditor.toml is outside the sparse checkout" in done.stderr


@pytest.mark.parametrize("base", [[], ["--base", "main"]])
def test_a_committed_list_in_a_closed_folder_blocks(ticked, unprivileged, chmod, base):
    chmod(ticked.root / "specs/pay", 0)
    report = ticked.json("gate", *base, under=unprivileged)
    assert unread(report) == ["specs/pay/tasks.md"]
    assert report["dropped"] == []
    assert ticked.cli("gate", *base, under=unprivileged).returncode == 1


@pytest.mark.parametrize("where", ["folder", "project"])
@pytest.mark.parametrize("closed", ["specs/new", ".gitignore"])
def test_a_place_that_cannot_be_opened_blocks(request, unprivileged, chmod, where, closed):
    sample = request.getfixturevalue(where)
    sample.tasks("- [ ] T1 One")
    sample.tasks("- [ ] T1 New", path="specs/new/tasks.md")
    sample.write(".gitignore", "out/\n")
    assert sample.cli("gate", under=unprivileged).returncode == 0
    chmod(sample.root / closed, 0)
    assert unread(sample.json("audit", under=unprivileged)) == [closed]
    assert sample.cli("gate", under=unprivileged).returncode == 1


@pytest.mark.parametrize(
    ("path", "line"),
    [(".gitignore", "data/"), ("auditor.toml", 'exclude = ["data"]'), ("auditor.toml", 'specs = ["specs/*/tasks.md"]')],
)
def test_a_closed_folder_that_can_hold_no_list_is_no_finding(work, unprivileged, chmod, path, line):
    work.write(path, line)
    chmod(work.write("data/db", "").parent, 0)
    assert work.cli("gate", under=unprivileged).returncode == 0


def test_a_folder_that_opens_but_cannot_be_listed_hides_its_log(work, unprivileged, chmod):
    work.log("task=T1 done=true")
    chmod(work.root / "specs/login", 0o111)
    assert unread(work.json("audit", under=unprivileged)) == [LIST]
    assert work.cli("gate", under=unprivileged).returncode == 1


def test_a_file_that_cannot_be_read_is_not_sealed(project, unprivileged, chmod):
    project.with_pytest(more='[seal]\npaths = ["tests/**"]')
    project.tasks("- [ ] T1 One")
    chmod(project.write("tests/data.txt", ""), 0)
    done = project.cli("seal", under=unprivileged)
    assert done.returncode == 2
    assert "tests/data.txt" in done.stderr


# Which lists are found


@pytest.mark.parametrize("where", ["folder", "project"])
@pytest.mark.parametrize("ignored", [".kiro/", ".kiro/specs", ".kiro/**", ".kiro/specs/*/tasks.md"])
def test_an_ignored_list_is_read_when_a_glob_spells_its_folder_out(request, where, ignored):
    sample = request.getfixturevalue(where)
    sample.write("auditor.toml", 'specs = ["specs/*/tasks.md", ".kiro/specs/*/tasks.md"]')
    sample.write(".gitignore", f"{ignored}\nspecs/scratch/\n")
    sample.tasks("- [ ] T1 One")
    sample.tasks("- [x] T1 Scratch", path="specs/scratch/tasks.md")
    sample.tasks("- [x] T1 Kiro", path=KIRO_LIST)
    assert [spec["path"] for spec in sample.json("audit")["specs"]] == [KIRO_LIST, LIST]
    assert sample.cli("gate").returncode == 1
    assert sample.cli("finish", "--all").returncode == 0
    assert sample.cli("gate").returncode == 0


def test_watch_sees_a_tick_in_an_ignored_folder_that_a_glob_spells_out(project):
    project.write("auditor.toml", 'specs = [".kiro/specs/*/tasks.md"]')
    project.write(".gitignore", ".kiro/\n")
    project.tasks("- [ ] T1 Kiro", path=KIRO_LIST)
    watcher = Watcher(project)
    try:
        project.tasks("- [x] T1 Kiro", path=KIRO_LIST)
        watcher.sees("appeared", "A-1", "T1", path=KIRO_LIST)
    finally:
        watcher.stop()


@pytest.mark.parametrize("command", [["audit"], ["gate"], ["gate", "--base", "main"]])
def test_a_misspelt_glob_beside_one_that_works_is_named(work, command):
    work.write("auditor.toml", 'specs = ["specs/*/tasks.md", "plnas/*/tasks.md", "!specs/old"]')
    done = work.cli(*command)
    assert done.stdout.count("matches no task list") == 1
    assert '"plnas/*/tasks.md"' in done.stdout
    assert done.returncode == 0


# Projects in subfolders


@pytest.fixture
def web(project):
    """A project in a subfolder, whose check reads a library outside it."""
    project.write("lib/value", "good")
    app = Sample(project.root / "apps/web")
    app.tasks("- [ ] T1 One", "- [ ] T2 Two (file: src/page.py)")
    app.write("src/page.py", "")
    code = "assert open('../../lib/value').read() == 'good'"
    app.configure(tests=[sys.executable, "-c", code])
    project.commit()
    return app


def was_reused(sample, task, *args, **options):
    return sample.json("finish", task, *args, **options)["runs"][0]["reused"]


@pytest.mark.parametrize("command", [["gate"], ["gate", "--base", "main"], ["finish", "T1"]])
def test_a_root_with_no_config_names_the_project_to_start_in(project, web, command):
    done = project.cli(*command)
    assert done.returncode == 2
    assert "-C apps/web" in done.stderr
    assert project.cli("-C", "apps/web", *command).returncode == 0


def test_a_root_with_its_own_config_judges_nested_lists(project, web):
    project.configure(tests="pass")
    assert project.cli("gate").returncode == 0


def test_a_change_elsewhere_in_the_repository_voids_a_pass(project, web):
    assert web.cli("finish", "T1").returncode == 0
    project.write("lib/value", "broken")
    assert web.cli("finish", "T2").returncode == 1


def test_the_lists_and_logs_of_other_projects_do_not_void_a_pass(project, web):
    project.write("apps/api/auditor.toml", 'specs = ["plans/*.md"]')
    web.finish("T1")
    project.tasks("- [x] T1 Api", path="apps/api/plans/api.md")
    project.log("task=T1 done=true", path="apps/api/plans/tasks.log")
    project.tasks("- [x] T1 Root")
    project.log("task=T1 done=true")
    assert was_reused(web, "T2")
    assert web.states() == {"T1": "closed", "T2": "closed"}


# Reuse


@pytest.mark.parametrize("spec", ["login", "other"])
@pytest.mark.parametrize("later_ms", [0, 1000])
def test_a_later_failure_from_another_cache_counts(work, tmp_path, spec, later_ms):
    work.configure(tests="import os; assert 'BREAK' not in os.environ")
    work.tasks("- [ ] T9 Nine", path="specs/other/tasks.md")
    assert work.cli("finish", "T1", "--now", NOW).returncode == 0
    elsewhere = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "elsewhere"), "BREAK": "1"}
    assert work.cli("run", "tests", "--spec", spec, "--now", NOW + later_ms, env=elsewhere).returncode == 1
    assert not was_reused(work, "T2", "--now", NOW + 2000)


def test_an_earlier_failure_does_not_stop_reuse(work):
    work.configure(tests="import os; assert 'BREAK' not in os.environ")
    assert work.cli("run", "tests", env={**os.environ, "BREAK": "1"}).returncode == 1
    work.finish("T1")
    assert was_reused(work, "T2")


def test_no_pass_is_reused_while_some_content_cannot_be_read(work, unprivileged, chmod):
    chmod(work.write("secret.txt", ""), 0)
    assert work.cli("finish", "T1", under=unprivileged).returncode == 0
    assert not was_reused(work, "T2", under=unprivileged)


# A `junit` glob that matches more than reports


@pytest.fixture
def maven(work):
    work.write("pom.xml", "<project>good</project>")
    check = (
        "import time; assert 'good' in open('pom.xml').read()\n"
        f"open('report.xml', 'w').write({REPORT!r} % time.time_ns())"
    )
    work.configure(more='junit = "**/*.xml"', tests=check)
    return work


@pytest.mark.parametrize("committed", [True, False])
def test_a_file_that_the_junit_glob_matches_is_still_content(maven, committed):
    if committed:
        maven.commit()
    assert maven.cli("finish", "T1").returncode == 0
    maven.write("pom.xml", "<project>broken</project>")
    assert maven.cli("finish", "T2").returncode == 1


def test_an_untracked_report_does_not_void_a_pass(maven):
    maven.finish("T1")
    assert was_reused(maven, "T2")


def test_a_check_may_rewrite_its_committed_report(maven):
    maven.write("report.xml", REPORT % "old")
    maven.commit()
    assert maven.cli("finish", "T1").returncode == 0


def test_a_check_may_not_remove_another_file_that_the_junit_glob_matches(maven):
    maven.edit("auditor.toml", "import time;", "import os, time;")
    maven.edit("auditor.toml", "time.time_ns())", "time.time_ns()); os.remove('pom.xml')")
    maven.commit()
    assert "pom.xml" in maven.refusal("T1")
