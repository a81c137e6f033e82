"""What release caaa60e wrote and promised, with `prove` on. Nothing in fixtures/released may be written anew."""

import json

import pytest
from interface import (
    PROVING_CALLS,
    answer_fields,
    commit_released_files,
    comparison_fields,
    fields_of,
    flags,
    python_api,
)
from sample import FIXTURES

import auditor

pytestmark = pytest.mark.slow

RELEASED = FIXTURES / "released/caaa60e"
AUDITED_AT = 1_900_000_000_000


def promised(name):
    return set((RELEASED / name).read_text(encoding="utf-8").splitlines())


def released_report(name):
    return json.loads((RELEASED / name).read_text(encoding="utf-8"))


@pytest.fixture
def released(project):
    """The release closed a task in each commit. Here they are squashed, so only the log says which code came when."""
    commit_released_files(project, RELEASED / "base")
    project.git("switch", "-q", "-c", "work")
    commit_released_files(project, RELEASED / "project")
    return project


def tasks(report):
    return [task for spec in report["specs"] for task in spec["tasks"]]


def backings(report):
    return {task["id"]: task["backing"] for task in tasks(report) if task["backing"]}


def states(report):
    return {task["id"]: (task["state"], task["proof"]) for task in tasks(report)}


def statuses(report):
    return {task: backing["status"] for task, backing in backings(report).items()}


def verdicts(report):
    return [(result["rule"], result["task"], result["verdict"]) for result in report["results"]]


def functions(report, field):
    """By task, the product's functions in `code` or `untested`. A later release may add its tests and documents."""
    found = {}
    for task, backing in backings(report).items():
        found[task] = {place["name"] for place in backing[field] if place["path"] == "shop.py"}
    return found


def witnesses(report):
    return {task: backing["tests"] for task, backing in backings(report).items() if backing["status"] == "proved"}


def owners(items):
    """Without each finding's sentence, which is for people and may change."""
    return [(item["path"], item["task"]) for item in items]


def test_the_log_holds_all_that_this_release_added():
    entries = [json.loads(line) for line in (RELEASED / "project/specs/shop/tasks.log").read_text().splitlines()]

    def fields(event):
        return {field for entry in entries if entry["event"] == event for field in entry}

    assert fields("finalize_ok") >= {"backing", "links", "overrode", "own_checks", "red", "vouch"}
    assert fields("run") >= {"content", "failed_tests", "flaky", "known_failures", "red", "tries", "void"}
    assert fields("refused") >= {"title", "reason"}
    assert "reopened" in fields("finalize_skipped")
    assert "note" in fields("handoff")
    assert {kind for entry in entries for kind in entry.get("links", {})} == {"own", "pointed", "shared"}


def test_audit_reads_the_log_as_the_release_did(released):
    then = released_report("audit.json")
    now = released.json("audit", "--now", AUDITED_AT)
    assert states(now) == states(then)
    assert verdicts(now) == verdicts(then)
    assert statuses(now) == statuses(then)
    for task, backing in backings(then).items():
        assert backing.items() <= backings(now)[task].items()
    assert fields_of(then) - fields_of(now) == set()


def test_the_gate_finds_the_same_links_and_statuses(released):
    then = released_report("gate.json")
    now = released.json("gate", "--base", "main", "--now", AUDITED_AT)
    assert statuses(now) == statuses(then)
    assert functions(now, "code") == functions(then, "code")
    assert functions(now, "untested") == functions(then, "untested")
    assert witnesses(now) == witnesses(then)
    assert states(now) == states(then)
    assert now["decision"] == then["decision"]
    assert now["refusals"] == then["refusals"]
    assert owners(now["proving"]["overrides"]) == owners(then["proving"]["overrides"])
    assert fields_of(then) - fields_of(now) == set()


def test_the_next_agent_is_told_of_the_reopening_and_the_note(released):
    briefs = {brief["task"]: brief for brief in released.json("preflight")["briefs"]}
    assert "the law asks for two weeks" in briefs["T14"]["setback"]
    assert briefs["T15"]["note"] == "the layout is agreed, and nothing is written"


def test_every_command_and_flag_is_still_there():
    assert promised("flags.txt") - flags() == set()


def test_every_json_field_and_exit_code_is_still_there(released):
    assert promised("json-fields.txt") - answer_fields(released, PROVING_CALLS) == set()


def test_every_field_of_a_comparison_is_still_there(released):
    assert promised("compare-fields.txt") - comparison_fields(released) == set()


def test_every_function_and_parameter_is_still_there():
    assert promised("python-api.txt") - python_api() == set()


def test_python_answers_keep_their_fields(released):
    report = auditor.prove("T12", base="main", root=released.root)
    [backing] = [task.backing for task in report.specs[0].tasks if task.id == "T12"]
    assert isinstance(report, auditor.ProveReport)
    assert report.base == "main"
    assert report.blocking == []
    assert [name for name in ("now", "results", "findings", "summary", "notes") if not hasattr(report, name)] == []
    assert backing.status == "vouched"
    assert backing.reason == "each country plugs in its own export"
    assert [(place.path, place.line, place.name) for place in backing.code] == [("shop.py", 33, "export_books")]
    assert list(backing.untested) == []
    assert list(backing.tests) == []
