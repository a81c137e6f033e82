from typing import get_args

import pytest
from sample import LIST, LOG, NOW

from auditor.judge.evidence import KINDS
from auditor.model.limits import LIST_BYTES, LOG_BYTES
from auditor.model.task import TagKind


def test_every_tag_has_a_kind_of_evidence():
    assert set(KINDS) == set(get_args(TagKind))


def test_a_tick_with_no_log_is_a_silent_closure(folder):
    folder.tasks("- [x] T001 Add login", "- [ ] T002 Later")
    report = folder.audit()
    assert [(r.rule, r.verdict, r.path, r.line, r.task, r.fix) for r in report.results] == [
        ("A-1", "unverified", LIST, 1, "T001", "auditor finish login:T001"),
        ("A-2", "not_applicable", LIST, 1, "T001", "auditor finish login:T001"),
    ]
    assert report.summary == {"verified": 0, "unverified": 1, "not_applicable": 1}


@pytest.mark.parametrize(
    ("finalize_at", "verdict"), [(NOW - 1, "unverified"), (NOW, "verified"), (NOW + 1, "verified")]
)
def test_a_trace_must_be_no_older_than_the_claim(folder, finalize_at, verdict):
    folder.tasks("- [ ] T1 A")
    folder.log({"ts": finalize_at, "task": "t1", "finalize_ok": True}, {"ts": NOW, "task": "T1", "done": True})
    assert folder.verdicts("A-1") == {"T1": verdict}


def test_lines_without_a_time_count_in_file_order(folder):
    folder.tasks("- [x] T1 A", "- [x] T2 B")
    folder.log("task=T1 done=true", "task=T1 finalize_ok=true", "task=T2 finalize_ok=true", "task=T2 done=true")
    assert folder.verdicts("A-1") == {"T1": "verified", "T2": "unverified"}


def test_entries_without_a_task_speak_for_the_whole_spec(folder):
    folder.tasks("- [x] T1 A", "- [ ] T2 B")
    folder.log({"ts": NOW, "finalize_ok": True})
    assert folder.verdicts("A-1") == {"T1": "verified"}
    folder.log({"ts": NOW + 1, "done": True})
    assert folder.verdicts("A-1") == {"T1": "unverified", "T2": "unverified"}


def test_a_done_for_an_id_that_the_list_lacks_is_still_a_claim(folder):
    folder.tasks("- [ ] T1 A")
    folder.log({"ts": NOW, "task": "T9", "done": True})
    [finding] = folder.findings(now=NOW)
    assert finding.rule == "A-1"
    assert finding.path == LOG
    assert finding.line == 1
    assert finding.task == "T9"


def test_one_finalize_never_closes_two_tasks_with_one_id(folder):
    folder.tasks("- [x] T7 One", "- [x] T7 Two")
    folder.log({"ts": NOW, "task": "T7", "finalize_ok": True})
    assert list(folder.verdicts("A-1").values()) == ["not_applicable", "not_applicable"]


def test_every_log_beside_the_list_counts(folder):
    folder.tasks("- [x] T1 A")
    folder.log({"ts": NOW, "task": "T1", "finalize_ok": True}, path="specs/login/tasks.feature.log")
    assert folder.states() == {"T1": "closed"}


@pytest.mark.parametrize(
    ("quiet_ms", "verdict"),
    [(1_800_000, "verified"), (1_800_001, "unverified"), (-300_000, "verified"), (-300_001, "not_applicable")],
)
def test_stale_begins_one_millisecond_past_the_limit(folder, quiet_ms, verdict):
    folder.tasks("- [ ] T1 A", "- [ ] T2 Untouched")
    folder.log({"ts": NOW, "task": "T1", "event": "stage"})
    assert folder.verdicts("A-2", now=NOW + quiet_ms) == {"T1": verdict}


def test_staleness_counts_from_the_newest_entry_of_any_task(folder):
    folder.tasks("- [x] T1 A", "- [ ] T2 B")
    folder.log({"ts": NOW, "task": "T2", "event": "stage"}, {"ts": NOW - 9_000_000, "task": "T1", "done": True})
    assert folder.verdicts("A-2", now=NOW + 1) == {"T1": "verified", "T2": "verified"}


def test_a_ticked_parent_with_an_open_child(folder):
    folder.tasks("- [x] 3 API", "  - [ ] 3.1 Auth", "  - [ ]* 3.2 Optional", "  - [ ] 3.3 Skipped")
    folder.log({"ts": NOW, "task": "3.3", "event": "finalize_skipped"})
    [finding] = folder.findings("A-3")
    assert finding.task == "3"
    assert finding.fix == "auditor finish login:3.1"


def test_no_list_is_not_success(folder):
    assert [(result.rule, result.verdict) for result in folder.audit().results] == [("L-1", "not_applicable")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_a_list_that_is_not_utf8_is_named_and_the_others_are_audited(folder, encoding):
    folder.write("specs/other/tasks.md", "- [x] T1 登录".encode(encoding))
    folder.tasks("- [x] T2 B")
    assert "save it as UTF-8" in folder.findings("L-1")[0].message
    assert folder.verdicts("A-1") == {"T2": "unverified"}


def test_a_list_with_a_bom_reads_like_any_other(folder):
    folder.write(LIST, "\ufeff- [x] T1 A\r\n")
    assert folder.states() == {"T1": "claimed"}


@pytest.mark.parametrize(("path", "limit", "named"), [(LIST, LIST_BYTES, "8 MiB"), (LOG, LOG_BYTES, "256 MiB")])
def test_a_file_past_its_limit_is_refused(folder, path, limit, named):
    folder.tasks("- [x] T1 A")
    with (folder.root / path).open("ab") as file:
        file.truncate(limit + 1)
    assert named in folder.findings("L-1")[0].message
    assert folder.audit().summary["verified"] == 0
