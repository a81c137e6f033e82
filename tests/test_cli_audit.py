import os
import pty
import re
import subprocess
import sys
import typing

import pytest
from sample import AUDITOR, LIST, NOW, REPOSITORY, Sample

import auditor
from auditor.judge.rulebook import RULES
from auditor.render.terminal import width


def test_the_fixtures_tell_the_story():
    done = Sample(REPOSITORY / "fixtures").process("audit")
    assert done.returncode == 0
    assert re.search(r"WARN A-1 silent closure: unverified +silent/tasks.md:3", done.stdout)
    assert re.search(r"WARN A-2 stale: unverified +stale/tasks.md:3", done.stdout)
    assert re.search(r"WARN L-1 readable: could not check +unreadable/", done.stdout)


def test_the_json_report(folder):
    folder.tasks("", "", "- [x] T001 Add login")
    report = folder.json("audit", "--now", "2026-01-01T00:00:00Z")
    assert report["schema"] == 1
    assert report["now"] == NOW
    task = {
        "id": "T001",
        "line": 3,
        "title": "Add login",
        "ticked": True,
        "state": "claimed",
        "proof": "claim",
        "backing": None,
    }
    assert report["specs"] == [{"path": LIST, "tasks": [task]}]
    assert list(report["results"][0]) == ["rule", "verdict", "level", "path", "line", "task", "message", "fix"]


@pytest.mark.parametrize(
    ("args", "code"),
    [("audit", 0), ("audit --strict", 1), ("audit nowhere", 2), ("audit --now soon", 2), ("adit", 2), ("explain Z", 2)],
)
def test_exit_codes(folder, args, code):
    folder.tasks("- [x] T1 A")
    assert folder.process(*args.split()).returncode == code


def test_four_hundred_specs_fit_one_screen(folder):
    for n in range(400):
        folder.tasks("- [x] 1 A", "  - [ ] 1.1 B", "- [x] 2 C", path=f"specs/{n}/tasks.md")
    lines = folder.cli("audit").stdout.splitlines()
    assert len(lines) <= 24
    assert "800 tasks in 400 specs" in lines[2]
    assert folder.cli("audit", "-v").stdout.count("WARN A-1") == 800


def test_columns_line_up_with_chinese_text(folder):
    folder.tasks("- [x] T1 登录", path="specs/用户登录/tasks.md")
    folder.tasks("- [x] T1 A")
    lines = [line for line in folder.process("audit").stdout.splitlines() if "A-1" in line]
    assert len(lines) == 2
    assert len({width(line.partition("T1")[0]) for line in lines}) == 1


def test_paths_open_from_the_current_folder(project):
    project.tasks("- [x] T1 A")
    assert " login/tasks.md:1 " in project.cli("-C", "specs", "audit").stdout


@pytest.mark.parametrize("format_name", ["text", "json"])
def test_task_text_stays_text(folder, format_name):
    folder.tasks("- [x] T1 \x1b[2J\x9b\u202e ##[error]x [red]")
    printed = folder.cli("audit", "--format", format_name).stdout
    assert "[red]" in printed
    for control in ("\x1b", "\x9b", "##["):
        assert control not in printed


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals_that_want_it(folder, env, coloured):
    folder.tasks("- [x] T1 A")
    ours, theirs = pty.openpty()
    subprocess.run(
        [*AUDITOR, "audit"], cwd=folder.root, stdout=theirs, env={**os.environ, "TERM": "xterm", **env}, check=True
    )
    assert (b"\x1b[" in os.read(ours, 4096)) is coloured


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_explain(folder, rule):
    assert folder.cli("explain", rule.id.lower()).stdout.startswith(f"{rule.id} {rule.name}")


def test_shell_completion(folder):
    env = {**os.environ, "_AUDITOR_COMPLETE": "bash_complete", "COMP_WORDS": "auditor wa", "COMP_CWORD": "1"}
    assert folder.cli(env=env).stdout == "plain,watch\n"


@pytest.mark.parametrize("name", [name for name in auditor.__all__ if name.islower()])
def test_the_type_that_a_public_function_returns_is_public(name):
    returned = typing.get_type_hints(getattr(auditor, name))["return"]
    for one_type in typing.get_args(returned) or [returned]:
        assert one_type is str or getattr(auditor, one_type.__name__) is one_type


def test_importing_the_package_loads_none_of_its_modules():
    code = "import sys, auditor; print([name for name in sys.modules if name.startswith('auditor.')])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "[]\n"


@pytest.mark.parametrize(
    ("command", "flag", "noun"),
    [("gate", "--junit", "CHECK"), ("compare --base main one two", "--bundle", "ATTEMPT")],
)
def test_a_flag_that_names_files_refuses_a_bad_pair(project, command, flag, noun):
    for value in ("a", "a=", "=file"):
        done = project.cli(*command.split(), flag, value)
        assert done.returncode == 2
        assert f'{flag} takes {noun}=FILE, and was given "{value}"' in done.stderr
    done = project.cli(*command.split(), flag, "a=one", flag, "a=two")
    assert done.returncode == 2
    assert f'{flag} names {noun.lower()} "a" twice' in done.stderr
