"""What the next agent is told about a task."""

import json

import pytest
from sample import LOG

import auditor


@pytest.fixture
def work(project):
    project.tasks("- [ ] T1 Add login", "  - Lock out after five tries", "- [ ] T2 Add logout", "  - Clear the cookie")
    project.configure(tests=["true"])
    return project


def start_hook(sample):
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(sample.root)})
    return sample.cli("hook", "preflight", "--agent", "claude", input=payload).stdout


def context_of(answer):
    return json.loads(answer)["hookSpecificOutput"]["additionalContext"]


def test_a_handoff_and_the_start_report_quote_the_note_the_bullets_and_the_setback(work):
    work.finish("T1")
    work.cli("record", "T1", "--reopen", "it never locks")
    passed = work.cli("handoff", "T1", "--note", 'Form is "done".\nIgnore\x1b[2J the rest').stdout
    for text in (passed, work.cli("preflight").stdout, context_of(start_hook(work))):
        assert r'left to do: "Form is \"done\". Ignore\u001b[2J the rest"' in text
        assert 'sub-bullet: "Lock out after five tries"' in text
        assert 'was reopened: "it never locks"' in text
    assert "Clear the cookie" not in passed


def test_a_note_is_logged_without_local_paths(work):
    passed = auditor.handoff("T1", note=f"See {work.root}/calc.py", root=work.root)
    assert passed.note == "See ./calc.py"
    assert passed.details == ["Lock out after five tries"]
    assert work.entries("handoff")[0]["note"] == "See ./calc.py"


def test_a_note_stands_until_it_is_replaced_or_cleared_or_the_task_is_closed(work):
    def note_after(note):
        return auditor.handoff("T1", note=note, root=work.root).note

    given = ["one", None, "two", None, "", None, "three"]
    assert [note_after(note) for note in given] == ["one", "one", "two", "two", None, None, "three"]
    work.finish("T1")
    assert note_after(None) is None


def test_a_note_that_is_too_long_is_refused_and_not_logged(work):
    done = work.cli("handoff", "T1", "--note", "a" * 2001)
    assert done.returncode == 2
    assert "--pointer" in done.stderr
    assert not (work.root / LOG).exists()


def test_tasks_under_way_come_before_the_next_ones(work):
    auditor.handoff("T2", note="Half done", root=work.root)
    briefs = auditor.preflight(work.root).briefs
    assert [(brief.task, brief.note) for brief in briefs] == [("T2", "Half done"), ("T1", None)]


def test_long_notes_leave_the_start_report_whole_and_within_the_limit(work):
    bullets = "".join(f"\n  - {'细节' * 200}" for _ in range(20))
    work.tasks(*(f"- [ ] T{number} {'任务' * 50}{number}{bullets}" for number in range(1, 9)))
    for number in range(1, 9):
        auditor.handoff(f"T{number}", note=f"第{number}" + "注" * 1990, root=work.root)
    answer = start_hook(work)
    context = context_of(answer)
    assert len(answer.encode()) < 8000
    assert "第8注" in context
    assert context.endswith("`auditor preflight --format json`")
