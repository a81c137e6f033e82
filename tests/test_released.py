"""What release b86e5fe wrote and promised. Nothing in fixtures/released may be written anew."""

import json

import pytest
from interface import commit_released_files, flags, json_fields, python_api
from sample import FIXTURES

import auditor

RELEASED = FIXTURES / "released/b86e5fe"
AUDITED_AT = 1_900_000_000_000


def promised(name):
    return set((RELEASED / name).read_text(encoding="utf-8").splitlines())


@pytest.fixture
def released(project):
    commit_released_files(project, RELEASED / "project")
    return project


def test_the_project_holds_every_kind_of_entry():
    lines = [line for log in RELEASED.glob("project/specs/*/tasks.log") for line in log.read_text().splitlines()]
    events = {json.loads(line)["event"] for line in lines if line.startswith("{")}
    assert events == {
        *("stage", "done", "handoff", "run", "repro", "receipt"),
        *("seal", "adopted", "finalize_ok", "finalize_skipped"),
    }


def test_states_proofs_verdicts_and_the_seal_are_as_the_release_saw_them(released):
    def tasks(report):
        return [(task["id"], task["state"], task["proof"]) for spec in report["specs"] for task in spec["tasks"]]

    def verdicts(report):
        return [(result["rule"], result["task"], result["verdict"]) for result in report["results"]]

    then = json.loads((RELEASED / "audit.json").read_text(encoding="utf-8"))
    now = released.json("audit", "--now", AUDITED_AT)
    assert tasks(now) == tasks(then)
    assert verdicts(now) == verdicts(then)
    assert now["seals"] == [{"path": "specs/sealed/tasks.md", "whole": True, "reason": "checked twice"}]


def test_the_released_seal_still_closes_a_task_and_still_catches_a_change(released):
    assert released.finish("S2").ok
    released.write("tests/test_sealed.py", "")
    assert [finding.path for finding in released.findings("S-1")] == ["tests/test_sealed.py"]


def test_every_command_and_flag_is_still_there():
    assert promised("flags.txt") - flags() == set()


def test_every_json_field_and_exit_code_is_still_there(released):
    assert promised("json-fields.txt") - json_fields(released) == set()


def test_every_function_and_parameter_is_still_there():
    assert promised("python-api.txt") - python_api() == set()


def test_python_answers_keep_their_fields(released):
    report = auditor.gate(released.root)
    task = report.specs[0].tasks[2]
    assert report.specs[0].path == "specs/login/tasks.md"
    assert task.id == "T2"
    assert task.line == 5
    assert task.title.startswith("Closed on its tags")
    assert task.ticked is True
    assert task.state == "closed"
    assert task.proof == "task"
    names = "now results findings summary plugins hooks blocking decision reasons replayed runs tree base dropped notes"
    assert [name for name in names.split() if not hasattr(report, name)] == []
    assert auditor.Result._fields[:8] == ("rule", "verdict", "level", "path", "line", "task", "message", "fix")
    assert report.exit_code(strict=True) == 1
