import contextlib
import json
import subprocess
import sys
from typing import get_args, get_type_hints

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from sample import FIXTURES, LOG, NOW

from auditor.judge.facts import Facts
from auditor.judge.rulebook import apply_rules
from auditor.judge.status import compute_status
from auditor.model.config import Config
from auditor.model.entry import Entry, Event
from auditor.model.limits import LOG_LINE_BYTES
from auditor.model.log_format import LogLine
from auditor.model.snapshot import Snapshot
from auditor.read.files import Unreadable
from auditor.read.log import parse_log
from auditor.read.log_schema import EVENTS
from auditor.read.spec import load_spec


def read(text):
    return parse_log(text if isinstance(text, bytes) else text.encode(), "tasks.log")


def events(text):
    log = read(text)
    assert log.problems == []
    return [(entry["event"], entry.get("task"), entry.get("ts")) for entry in log.entries]


@pytest.mark.parametrize(
    "line",
    [
        '{"ts": 1767225600000, "task": "T1", "done": true}',
        '{"ts": 1767225600, "task": "T1", "event": "done", "extra": [1]}',
        '{"ts": "1767225600.000", "task_id": "T1", "done": "true"}',
        '{"TS": "2026-01-01t00:00:00z", "Task": " T1 ", "Event": "DONE"}',
        '{"v": 1, "id": "a", "ts": 1767225600, "task": "T1", "event": "done"}',
        "ts=2026-01-01T08:00:00+08:00 task=T1 done=true",
        'ts="2026/01/01 00:00:00 UTC", task="T1", done=True, note="a b"',
        "\ufeff\r\n\r\n  ts=1767225600000 task=T1 done=1\r\n",
    ],
)
def test_every_spelling_reads_alike(line):
    assert events(line) == [("done", "T1", NOW)]


def example(schema, definitions):
    """A value that fits a JSON Schema, with every optional field filled in."""
    if "$ref" in schema:
        return example(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: example(field, definitions) for name, field in schema["properties"].items()}
    if "additionalProperties" in schema:
        return {"key": example(schema["additionalProperties"], definitions)}
    if schema["type"] == "array":
        return [example(item, definitions) for item in schema.get("prefixItems") or [schema["items"]]]
    return {"string": "text", "integer": NOW, "number": 1.5, "boolean": True}[schema["type"]]


@pytest.mark.parametrize("spelling", [str, str.upper], ids=["ours", "other"])
@pytest.mark.parametrize("line_type", get_args(LogLine))
def test_the_reader_keeps_every_field_that_an_event_declares(line_type, spelling):
    schema = TypeAdapter(line_type).json_schema()
    line = example(schema, schema.get("$defs"))
    text = json.dumps({spelling(name): value for name, value in line.items()})
    assert read(text).entries == [{**line, "log": "tasks.log", "line": 1, "order": NOW}]


def test_the_reader_keeps_all_that_the_release_wrote():
    logs = list(FIXTURES.glob("released/**/tasks*.log"))
    assert logs
    for log in logs:
        written = [json.loads(line) for line in log.read_text().splitlines() if line.startswith('{"v"')]
        kept = [entry for entry in read(log.read_bytes()).entries if "v" in entry]
        for line, entry in zip(written, kept, strict=True):
            assert line.items() <= entry.items()


def test_a_field_has_one_type_on_every_event():
    shapes = {}
    for line_type in get_args(LogLine):
        for name, hint in get_type_hints(line_type).items():
            if name != "event":
                assert shapes.setdefault(name, hint) == hint, name


def test_rules_can_name_only_declared_fields_and_events():
    declared = {name for line_type in get_args(LogLine) for name in get_type_hints(line_type)}
    assert get_type_hints(Entry).keys() - declared == {"log", "line", "order"}
    assert declared.isdisjoint({"log", "line", "order"})
    assert set(get_args(Event)) == set(EVENTS)


@pytest.mark.parametrize("field", [{"commit": 5}, {"counts": {"passed": "all"}}, {"argv": None}, {"missing": "a"}])
def test_a_malformed_field_that_the_release_passed_over_is_left_out(field):
    line = {"v": 1, "id": "a", "ts": NOW, "event": "run"}
    assert read(json.dumps(line | field)) == read(json.dumps(line))


@pytest.mark.parametrize("field", [{"checks": ["tests"]}, {"twin": [0, 2]}, {"withdrawn": "yes"}])
def test_a_malformed_field_that_the_release_read_spoils_its_line(field):
    log = read(json.dumps({"v": 1, "id": "a", "ts": NOW, "event": "finalize_ok", **field}))
    assert log.entries == []
    assert "is malformed" in log.problems[0].message


def test_reading_a_log_does_not_load_pydantic():
    code = "import sys, auditor.read.log; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_false_is_no_trace_and_unknown_events_are_passed_over():
    text = 'task=T1 finalize_ok=false\n{"event": "finalize_ok", "finalize_ok": false}\n{"event": "lunch", "ts": "?"}'
    assert events(text) == [("note", "T1", None), ("note", None, None)]


def test_a_numeric_task_keeps_its_digits():
    assert events('{"task": 1.10, "done": true}\n{"task": 3, "done": true}') == [
        ("done", "1.10", None),
        ("done", "3", None),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"ts=2026-01-01T00:00:00 task=T1 done=true", "no time zone"),
        (b"ts=01/02/2026 task=T1 done=true", "ISO 8601"),
        (b'{"ts": NaN, "done": true}', "out of range"),
        (b'{"v": 2, "event": "something_new"}', "upgrade"),
        (b'{"ts": 1767225600000, "task": "T1", "finalize_ok": tr', "not one whole JSON object"),
        (b'{"task": "", "finalize_ok": true}', "not an ID"),
        (b"task=T1 finalize_ok=tru", "not true or false"),
        (b"finished T1", "neither a JSON object nor"),
        (b"<<<<<<< HEAD", "merge conflict"),
        ("task=T1 done=true note=完成".encode("gbk"), "not UTF-8"),
        pytest.param(b'{"a":' * 100_000, "not one whole JSON object", id="deep"),
        pytest.param(b"a=" + b"b" * LOG_LINE_BYTES, "limit of 4 MiB", id="long"),
    ],
)
def test_an_unreadable_line_names_its_place_and_cause_and_the_rest_counts(line, cause):
    log = read(b"task=T2 done=true\n" + line + b"\ntask=T3 done=true\n")
    assert [entry["task"] for entry in log.entries] == ["T2", "T3"]
    assert [(problem.line, cause in problem.message) for problem in log.problems] == [(2, True)]


def test_a_log_saved_as_utf16_is_never_a_pass(folder):
    folder.tasks("- [x] T1 A")
    folder.write(LOG, "task=T1 finalize_ok=true\r\n".encode("utf-16"))
    assert folder.verdicts("A-1") == {"T1": "not_applicable"}
    assert "save it as UTF-8" in folder.findings("L-1")[0].message


def test_a_flood_of_bad_lines_is_counted_not_listed():
    log = read("?\n" * 1000)
    assert len(log.problems) == 101
    assert "900 more" in log.problems[-1].message


VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5), st.lists)
KEYS = st.sampled_from(["v", "id", "ts", "task", "event", "done", "finalize_ok", "wording", "twin", "checks"])


@given(st.binary(max_size=80) | st.dictionaries(KEYS, VALUES).map(lambda fields: json.dumps(fields).encode()))
def test_any_bytes_are_entries_or_problems(data):
    with contextlib.suppress(Unreadable):
        log = read(data)
        assert not {entry["line"] for entry in log.entries} & {problem.line for problem in log.problems}


def verdicts(lines):
    files = {"tasks.md": b"- [x] T1 A\n- [ ] T2 B\n  - [ ] T3 C\n", "tasks.log": "\n".join(lines).encode()}
    spec = load_spec("tasks.md", "spec", ["tasks.log"], lambda path, limit: files[path])
    results = apply_rules(Facts(Snapshot(Config(), NOW + 1_800_005, [spec]), [compute_status(spec)]))
    return sorted((result.rule, result.task, result.verdict) for result in results)


@given(st.data())
def test_shuffling_or_repeating_lines_with_distinct_times_changes_no_verdict(data):
    kinds = st.sampled_from(["done", "finalize_ok", "finalize_skipped", "stage", "adopted"])
    story = data.draw(
        st.lists(st.tuples(st.sampled_from(["T1", "T2", "T3", "T9", None]), kinds), min_size=1, max_size=12)
    )
    lines = [json.dumps({"ts": NOW + n, "task": task, "event": event}) for n, (task, event) in enumerate(story)]
    merged = data.draw(st.permutations(lines + data.draw(st.lists(st.sampled_from(lines), max_size=5))))
    assert verdicts(merged) == verdicts(lines)
