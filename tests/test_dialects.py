"""Lists as people and their formatters keep them."""

import json

import pytest
from sample import LIST

from auditor.knockout.change.steps import tick_of
from auditor.read.task_list import parse_list

BOXES = ["- [☑]", "- [√]", "- **[x]**", "- ［x］", "- 【x】", r"- \[x\]", "-[x]", "1.[x]", "- __[X]__", "- [ｘ]"]
DONE_MARKS = [
    "- ✅ T002 Add logout",
    "- [DONE] T002 Add logout",
    "- [done] Add logout",
    "| T002 | Add logout | ✅ Done |",
    "| T002 | Add logout | Completed |",
    "### T003: Add logout ✅ DONE",
    "### ✅ Task 3: Add logout",
    "**T004** [P] ✅ - 创建测试",
    "- ~~T005 Add logout~~",
    "- :white_check_mark: T006 Add logout",
    "- T003 [x] Add logout",
    "- [**x**] T004 Add logout",
    "- T005 Add logout [x]",
    "- (x) T007 Add logout",
    "[x] T008 Add logout",
    "\x1b[32m- [x] T011 Add logout\x1b[0m",
    "- T009 Add logout (done)",
    "- [ ] T010 Add logout ✅ DONE",
]
NO_CLAIMS = [
    "The build is ✅ on every platform.",
    "## Features\n\n- ✅ Fast\n- ✅ 100% typed\n1. ✅ Small",
    "## Summary\n\n- ✅ T001 is done",
    "## Task 2: Docs ✅\n\n- [x] 2.1 Write them",
    "| API | Ported |\n|-|-|\n| `load()` | ✅ |",
    "- T002 is NOT DONE",
    "- T002 Mark a finished task with `[x]`",
    "- T002 Read rows[x]",
    "- T002 must be done first",
    "````markdown\n```sh\nls\n```\n- [x] T002 An example\n````",
]
# What Prettier 3, markdownlint and mdformat wrote for the left side.
FORMATTED = [
    ("- [x] T001 Make *x* and _y_ and ***w***", "- [x] T001 Make _x_ and _y_ and _**w**_"),
    ("- [x] T002 Mix *x* with _y_", "- [x] T002 Mix *x* with *y*"),
    ("- [x] T003 Edit _private and *.py, **/*.ts", r"- [x] T003 Edit \_private and *.py, \*\*/*.ts"),
    ("- [x] T004 See https://example.com/a_b", "- [x] T004 See <https://example.com/a_b>"),
    ("- [x] T005 Link [a](b 'c') and `` a ``", '- [x] T005 Link [a](b "c") and `a`'),
    (r"- [x] T006 Use &copy; in C:\dir", r"- [x] T006 Use © in C:\\dir"),
    ("- [x] 7.9* Optional", r"- [x] 7.9\* Optional"),
    ("## [x] Task 8: Ship it!", "## [x] Task 8: Ship it"),
    ("- [x] Keep *this* (file: *.toml)", r"- [x] Keep _this_ (file: \*.toml)"),
]
REMARKS = [
    " a1b2c3d",
    " (commit `1234567`)",
    " (#12)",
    " - PR #12",
    " ✅ 2026-01-31",
    " — done",
    " — done, see PR #12",
    " **DONE**",
    " (completed on Jan 3, 2026) [a1b2c3d]",
    " [#12](https://example.com/a/b/pull/12)",
    "（已完成）",
]
REWORDINGS = [" (skipped)", " (not done)", " - partly done", " (done, except tests)", " ❌", " 1000000", " and logout"]


def findings(folder, rule=None):
    results = folder.json("audit")["results"]
    return [result for result in results if result["verdict"] != "verified" and rule in (None, result["rule"])]


def numbered(ends):
    return [f"- [x] T{number:03} Add page {number}{end}" for number, end in enumerate(ends, 1)]


def test_every_spelling_of_a_box_is_a_claim_that_finish_can_clear_and_tick(project):
    ids = [f"T{number:03}" for number in range(1, len(BOXES) + 1)]
    project.tasks(*(f"{box} {task_id} Add page {task_id}" for box, task_id in zip(BOXES, ids, strict=True)))
    assert [finding["task"] for finding in findings(project, "A-1")] == ids
    assert project.cli("finish", *ids, "--skip", "later").returncode == 0
    assert not any(task.ticked for task in project.audit().specs[0].tasks)
    assert project.cli("finish", *ids).returncode == 0
    assert [task.id for task in project.audit().specs[0].tasks if task.ticked] == ids


def test_a_done_mark_with_no_box_blocks_and_names_its_line(project):
    project.tasks("- [ ] T001 Add login")
    project.commit()
    project.tasks("- [ ] T001 Add login", *(f"\n{line}" for line in DONE_MARKS))
    assert [finding["line"] for finding in findings(project, "L-1")] == list(range(3, 2 * len(DONE_MARKS) + 2, 2))
    assert project.cli("gate", "--base", "HEAD").returncode == 1


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Add login\n\n- [ ] Add reset\n- ✅ Add logout",
        "| Task | Status |\n|-|-|\n| Log in | Todo |\n| Log out | ✅ |",
        "# Plan\n\n### T002: Add logout\n**Status**: ✅ Complete",
        "- [ ] 1.1 Add login\n\n\n- ✅ 1.2 Add logout",
    ],
)
def test_its_surroundings_can_show_that_a_marked_line_is_a_task(text):
    _, problems = parse_list(text, LIST)
    assert [(problem.line, problem.cause) for problem in problems] == [(4, "a done mark has no ticked box")]


@pytest.mark.parametrize("text", NO_CLAIMS)
def test_prose_features_summaries_and_examples_raise_nothing(text):
    _, problems = parse_list(f"- [x] T001 Add login\n\n{text}\n", LIST)
    assert problems == []


@pytest.mark.parametrize("inner", ["```sh", "```"])
def test_a_tick_that_nested_fences_hide_is_reported(folder, inner):
    unpaired = ["```markdown", inner, "ls", "```", "```"] if inner != "```" else ["```markdown", "a", "```", "", "```"]
    folder.tasks("- [ ] T001 Add login", "", *unpaired, "- [x] T002 Add logout", "", "```", "make", "```")
    assert [finding["line"] for finding in findings(folder, "L-1")] == [8]


def test_formatters_and_remarks_keep_closures_and_seals_and_make_no_claim(project):
    plain = numbered([""] * len(REMARKS))
    other = "specs/pages/tasks.md"
    project.configure(tests="pass")
    project.tasks("- [ ] T099 Stay *open*", *(before for before, _ in FORMATTED))
    project.tasks(*plain, "- [x] T050 Wrap", "  here", path=other)
    finished = project.cli("finish", "--all")
    assert finished.returncode == 0, finished.stdout
    assert project.cli("seal", "--spec", "login").returncode == 0
    project.commit()
    project.git("branch", "before")
    project.tasks("- [ ] T099 Stay _open_", *(after for _, after in FORMATTED))
    project.tasks(*numbered(REMARKS), "- [x] T050 Wrap (a1b2c3d)", "  here", path=other)
    project.commit()
    assert findings(project) == []
    gate = project.cli("gate", "--base", "before")
    assert gate.returncode == 0
    assert "reworded" not in gate.stdout
    assert "0 tasks ticked since before" in gate.stdout


def test_any_other_remark_is_a_rewording(project):
    project.tasks(*numbered([""] * len(REWORDINGS)))
    project.cli("finish", "--all")
    project.tasks(*numbered(REWORDINGS))
    messages = [finding["message"] for finding in findings(project, "A-1")]
    assert len(messages) == len(REWORDINGS)
    assert all("reworded since it was closed" in message for message in messages)


def test_a_closure_does_not_cover_a_second_task_that_only_adds_a_number(project):
    project.tasks("- [x] Deploy")
    project.cli("finish", "--all")
    project.tasks("- [x] Deploy #2", "- [x] Deploy")
    assert [finding["line"] for finding in findings(project, "A-1")] == [1]


def test_mdformat_may_number_every_item_1(project):
    project.tasks("1. [x] Add login", "2. [x] Add logout", "3. [x] Add *reset*")
    project.cli("finish", "--all")
    project.tasks("1. [x] Add login", "1. [x] Add logout", "1. [x] Add _reset_")
    assert findings(project) == []


def test_a_remark_is_no_second_tick_in_the_history():
    tasks, _ = parse_list("- [x] Fix *it* #1\n- [x] Fix _it_ #1 a1b2c3d\n- [x] Fix bug #1\n- [x] Fix bug #2", LIST)
    ticks = [tick_of(LIST, task) for task in tasks]
    assert ticks[0] == ticks[1]
    assert ticks[2] != ticks[3]


def test_conflict_markers_are_named_and_no_work_starts(project):
    project.tasks("<<<<<<< HEAD", "- [x] T001 Add login", "=======", "- [ ] T001 Add login", ">>>>>>> topic")
    (finding,) = findings(project)
    assert finding["rule"] == "L-1"
    assert "conflict markers" in finding["message"]
    assert project.cli("preflight").returncode == 1


@pytest.mark.parametrize(
    "content", [b"\xff\xfe-", b"<<<<<<< HEAD\n", b"- [ ] T001 Add login\n```\n- [x] T002 Log out\n"]
)
def test_a_list_that_becomes_unreadable_gets_only_its_l1(project, content):
    project.tasks("- [ ] T001 Add login", "- [ ] T002 Log out")
    project.commit()
    project.write(LIST, content)
    gate = project.cli("gate", "--base", "HEAD")
    assert gate.returncode == 1
    assert "L-1" in gate.stdout
    assert "removed" not in gate.stdout


def test_an_unindented_number_is_a_peer_only_where_children_are_indented(folder):
    folder.tasks("- [x] 5. Build", "  - [x] 5.1 Parse", "- [x] 6. Checkpoint", "- [ ] 6.5 Extra")
    assert findings(folder, "A-3") == []
    folder.edit(LIST, "  - [x] 5.1", "- [x] 5.1")
    assert [finding["task"] for finding in findings(folder, "A-3")] == ["6"]


def test_the_stop_hook_takes_a_remark_on_an_old_claim_for_no_new_one(project):
    def hook(event, name):
        payload = {"session_id": "one", "cwd": str(project.root), "hook_event_name": name, "source": "startup"}
        return project.cli("hook", event, "--agent", "claude", input=json.dumps(payload)).stdout

    project.configure(tests="pass")
    project.tasks("- [x] T001 Add *login*")
    project.commit()
    hook("preflight", "SessionStart")
    project.tasks("- [x] T001 Add _login_ (#12)")
    assert '"block"' not in hook("finish", "Stop")
    project.tasks("- [x] T001 Add _logout_ (#12)")
    assert '"block"' in hook("finish", "Stop")


def test_a_log_version_that_is_no_number_does_not_ask_for_an_upgrade(folder):
    folder.tasks("- [ ] T001 Add login")
    folder.log({"v": None, "event": "done", "task": "T001"})
    (finding,) = findings(folder, "L-1")
    assert '"v" is no version number' in finding["message"]
