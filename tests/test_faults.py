import faults
import prove_faults
import pytest
from sample import LIST, LOG, is_running

pytestmark = pytest.mark.slow


def test_a_crowd_finishes_at_once_while_watch_reads(project):
    faults.a_crowd_finishes(project, 4)


def test_no_appended_line_is_lost(project):
    assert faults.lines_come_during_closures(project, 4, per_second=500) > 0


def test_writers_append_and_finish_at_once(project):
    faults.writers_append_and_finish(project, 3)


def test_kills_leave_no_tick_without_its_trace(project):
    assert faults.finish_is_killed(project, 10, seed=1).total() == 10


def test_kills_during_prove_leave_the_project_as_it_was(project):
    assert prove_faults.prove_is_killed(project, 4, seed=1).total() == 4


@pytest.mark.parametrize(("free_pages", "exit_code"), [(0, 1), (3, 1), (64, 0)])
def test_a_full_disk_loses_nothing(project, bubblewrap, free_pages, exit_code):
    assert faults.the_disk_fills(project, free_pages) == exit_code


@pytest.mark.parametrize("path", [".", "specs/login", LOG, LIST])
def test_a_read_only_place_is_named_and_nothing_is_ticked(project, bubblewrap, path):
    clean = faults.with_tasks(project, 1)
    place = project.root / path
    done = project.cli("finish", "T0", under=["bwrap", "--dev-bind", "/", "/", "--ro-bind", place, place])
    assert done.returncode == 1
    assert "could not be written" in done.stdout
    assert project.read(LIST) == clean
    assert project.finish("T0").ok


def test_output_of_any_size_takes_little_memory(project):
    assert faults.a_check_floods(project, 192 << 20) < 150


def test_children_that_a_check_leaves_behind_hold_nothing_up(project):
    faults.with_tasks(project, 1)
    script = """
        (trap '' TERM; exec sleep 600) & echo $! > stubborn
        setsid sh -c 'echo $$ > daemon; exec sleep 600' &
        until test -s daemon; do sleep 0.05; done"""
    project.configure(tests=["sh", "-c", script])
    assert project.cli("finish", "T0").returncode == 0
    assert not is_running(int(project.read("stubborn")))
    assert not is_running(int(project.read("daemon")))


@pytest.mark.parametrize("args", ["audit", "audit --format json", "finish T0"])
def test_a_report_that_cannot_be_printed_is_no_success(project, args):
    faults.with_tasks(project, 1)
    done = project.cli(*args.split(), under=["sh", "-c", 'exec "$@" > /dev/full', "sh"])
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == "auditor: No space left on device"
