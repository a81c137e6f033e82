import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.read.task_list import parse_list


def tasks(text):
    return parse_list(text, "tasks.md")[0]


def problems(text):
    return [problem.message for problem in parse_list(text, "tasks.md")[1]]


def children(text):
    found = tasks(text)
    return {task.id: [found[n].id for n in task.children] for task in found if task.children}


@pytest.mark.parametrize(
    "line",
    [
        "- [x] A",
        "* [X] A",
        "+ [✓] A",
        "1. [✔️] A",
        "7) [✅] A",
        "        - [x] A",
        "\t-\t[x]\tA",
        "> - [x] A",
        "## [x] A",
        "### - [x] A",
        "1.1 [x] A",
        "| A | [x] |",
        "- [x ] A",
        "-\u3000[x] A",
        "- [x]A",
    ],
)
def test_a_box_is_read_wherever_it_may_stand(line):
    assert [(task.ticked, task.title) for task in tasks(line)] == [(True, "A")]


@pytest.mark.parametrize(
    "line",
    ["- [P] parallel", "- [x](https://example.invalid)", "- [x][ref]", "[x] A", "- do [x] A", "- [1] A", "| a [x] |"],
)
def test_other_brackets_are_no_box(line):
    assert tasks(line) == []


def test_any_other_symbol_is_an_open_box():
    assert [task.ticked for task in tasks("- [x] A\n- [~] B\n- [-] C\n- [] D\n- [!] E")] == [True] + [False] * 4


def test_every_list_marker_counts():
    assert [task.ticked for task in tasks("* [X] A\n+ [ ] B\n7) [ ] C")] == [True, False, False]


def test_a_box_in_the_wording_does_not_tick_the_task():
    assert not tasks("- [ ] T1 mark as `[x]` later")[0].ticked


@pytest.mark.parametrize(
    ("text", "task_id", "title"),
    [
        ("T2.3 Map", "T2.3", "Map"),
        ("H1 Fix", "H1", "Fix"),
        ("1. Set up", "1", "Set up"),
        ("6.5.4.0 Deep", "6.5.4.0", "Deep"),
        ("Task 3: Do", "Task 3", "Do"),
        ("**Task 4**：实现", "Task 4", "实现"),
        ("任务1：实现", "任务1", "实现"),
        ("**T051**: Do", "T051", "Do"),
        ("**T12** — Do", "T12", "Do"),
        ("**T1 Do it**", "T1", "**Do it**"),
        ("[T001] Do", "T001", "Do"),
        ("SC-001 Do", "SC-001", "Do"),
        ("t011a Do", "t011a", "Do"),
        ("T024-T027 Do", "T024-T027", "Do"),
    ],
)
def test_ids(text, task_id, title):
    assert [(task.id, task.title) for task in tasks(f"- [ ] {text}")] == [(task_id, title)]


@pytest.mark.parametrize("text", ["2FA login", "i18n pass", "E2E tests", "OAuth2 login", "3D view"])
def test_a_word_with_a_digit_is_no_id(text):
    assert tasks(f"- [ ] {text}")[0].title == text


def test_missing_and_repeated_ids_get_unique_ones_that_survive_other_edits():
    text = "- [ ] Write docs\n- [ ] T7 One\n- [ ] T7 Two\n- [ ] Same\n- [ ] Same\n"
    ids = [task.id for task in tasks(text)]
    assert len(set(ids)) == 5
    assert [task.id for task in tasks("- [ ] New\n" + text.replace("[ ]", "[x]"))][1:] == ids


@pytest.mark.parametrize(
    ("line", "optional"),
    [
        ("- [ ]* 1.1 A", True),
        ("- [ ] 7.9* A", True),
        ("- [ ]\\* 1 A", True),
        ("- [ ] **T1** A", False),
        ("- [ ]**T1** A", False),
    ],
)
def test_optional(line, optional):
    assert tasks(line)[0].optional is optional


def test_children_are_nested_or_numbered():
    assert children("- [x] 3 API\n  - [ ] 3.1 Auth") == {"3": ["3.1"]}
    assert children("- [x] 1. A\n- [ ] 1.1 B\n- [ ] 1.1.1 C\n- [ ] 10.1 D") == {"1": ["1.1"], "1.1": ["1.1.1"]}
    assert children("## [x] Task 1: A\ntext\n- [ ] T2 B\n## Notes\n- [ ] T3 C") == {"Task 1": ["T2"]}
    assert children("- [x] T1 A\n  - note\n    - [ ] T2 B\n- note\n  - [ ] T3 C") == {"T1": ["T2"]}
    assert children("## Before\n1. [x] Agree\n## Work\n- [ ] 1.1 B") == {}


def test_wording_wraps_but_leaves_out_sub_bullets():
    assert tasks("- [ ] T1 Add\n  login\n  - detail\n  more detail\n")[0].title == "Add login"


@pytest.mark.parametrize("same", ["T9 Add  login", "**T1** **Add login**", "T1 Add login ✅", "T1 add\n  login."])
def test_cosmetic_edits_keep_the_wording(same):
    assert tasks(f"- [x] {same}")[0].wording == tasks("- [ ] T1 Add login")[0].wording


def test_the_wording_hash_is_fixed_because_logs_hold_it():
    assert tasks("- [ ] T1 Add login")[0].wording == "63cba417aba0b82c"


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("A (check: lint, types) (receipt)", ["(check: lint)", "(check: types)", "(receipt)"]),
        ("A (File: `docs/**`)", ["(file: docs/**)"]),
        ("A (test: adds f(x))", ["(test: adds f(x))"]),
        ("登录（test：test_登录）", ["(test: test_登录)"]),
        ("hash(file: a) and `x (test: b)` and (test: )", []),
    ],
)
def test_tags(text, tags):
    assert [str(tag) for tag in tasks(f"- [ ] T1 {text}")[0].tags] == tags


@pytest.mark.parametrize(
    "hidden", ["```\n- [x] demo\n```", "  ~~~md\n  - [x] demo\n  ~~~", "<!--\n\n- [x] demo\n-->", "<!-- - [x] demo -->"]
)
def test_fences_and_comments_hide_boxes(hidden):
    text = f"- [x] T1 真\n{hidden}\n- [ ] T2 B\n"
    assert [task.id for task in tasks(text)] == ["T1", "T2"]
    assert problems(text) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- [x] T1 A\n```\n- [x] demo\n", "fence that never closes"),
        ("- [x] T1 A\n\n<!--\n- [x] demo\n", "comment that never closes"),
        ("```markdown\n- [x] T1 A\n```\n", "around the whole file"),
        ("```markdown\n- [x] T1 A\n```sh\nls\n```\n- [x] T2 B\n```\n", "around the whole file"),
        ("# Notes\n", "has no task"),
    ],
)
def test_ticks_that_could_not_be_read_are_reported(text, cause):
    assert cause in problems(text)[0]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_change_nothing(line_end):
    text = "# 任务\n- [x] T1 A\n  B\n```\n- [x] no\n```\n  - [ ] T2 C\n"
    assert tasks(text.replace("\n", line_end)) == tasks(text)


PIECES = [*"\n\n\r\t >|#*`()[]x中", "- ", "[x] ", "[ ] ", "T1 ", "1.1 ", "1. ", "```", "<!--", "-->", " (test: a)"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_gives_tasks_with_unique_ids_or_a_problem(text):
    found, unread = parse_list(text, "tasks.md")
    assert found or unread
    assert len({task.id.casefold() for task in found}) == len(found)


@given(st.lists(st.sampled_from([*"1.-–: *中", " a", "10", " - "]), max_size=8).map("".join))
def test_the_case_of_an_id_changes_nothing_else(text):
    """`T1` takes a quick path through the reader, and `t1` the general one."""
    [upper], [lower] = tasks(f"- [ ] T1{text}"), tasks(f"- [ ] t1{text}")
    assert upper.label.lower() == lower.label.lower()
    assert upper.wording == lower.wording
    assert upper.optional == lower.optional
