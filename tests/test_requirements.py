"""Which tasks cite each requirement."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_schemas import validate

from auditor.judge.citations import criteria_cited, functional_cited, stories_cited, with_citing_tasks
from auditor.model.requirement import Requirement
from auditor.read.requirements import criteria_in

KIRO = """\
# Requirements Document

1. An introduction may have a list too.

### Requirement 1: Sign in

1. A step that is no criterion.

#### Acceptance Criteria

1. WHEN the password is right THEN the user SHALL be signed in
2. WHEN it is wrong THEN the user SHALL be told
   1. in plain words
#### Notes
3. A note is no criterion.
### Requirement 2

#### Acceptance Criteria

1. WHEN three tries fail THEN the account SHALL be locked
1. WHEN an hour passes THEN it SHALL be unlocked

```text
3. An example.
```

### Requirement 10: Be quick

## Glossary

1. A word
"""
SPEC_KIT = """\
### User Story 1 - Sign in (Priority: P1)

### User Story 2 - Lock out (Priority: P2)

### User Story 12 - Recover

- **FR-001**: It MUST sign in
- **FR-002**: It MUST lock out
- **FR-003**: It MUST recover, as FR-001 says
"""


def citing(sample, spec="login"):
    report = sample.json("show", spec)
    validate("report", report)
    return {found["id"]: found["tasks"] for found in report["requirements"]}


def cited(ids, words, cited_in):
    requirements = [Requirement("a.md", 1, one, "") for one in ids.split()]
    return " ".join(one.id for one in with_citing_tasks(requirements, {"T": words}, cited_in) if one.tasks)


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("_Requirements: 1.1, 2.2_", "1.1 2.2"),
        ("**Validates: Requirements 1.2 and 1.10**", "1.2 1.10"),
        ("_Requirements: 1.2-2.1_", "1.2 1.10 2.1"),
        ("_Requirements: 1.1-2_", "1.1 1.2"),
        ("_requirements: 2_", "2.1 2.2"),
        ("_Requirements: Requirement 2, Requirement 3_", "2.1 2.2 3"),
        ("_Requirements: 1.1 (2 kinds), 3.1_", "1.1 3"),
        ("_需求：1.1、2.1_", "1.1 2.1"),
        ("_Requirements: 要件2_", "2.1 2.2"),
        ("_Requirements: R1.1, AC 2.2_", "1.1 2.2"),
        ("_Requirements: All_", ""),
        ("_Requirements: NFR-1_", ""),
        ("Pin it in requirements.txt to 2.1", ""),
        ("Upgrade to 1.2", ""),
    ],
)
def test_the_ways_to_cite_criteria(words, ids):
    assert cited("1.1 1.2 1.10 2.1 2.2 3", words, criteria_cited) == ids


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("(FR-001)", "FR-001"),
        ("fr-2", "FR-002"),
        ("FR-001/003", "FR-001 FR-003"),
        ("FR-001/FR-004", "FR-001 FR-004"),
        ("FR-003 through FR-004", "FR-003 FR-004"),
        ("FR-001–003", "FR-001 FR-002 FR-002a FR-003"),
        ("FR-001, 004, 3 of them", "FR-001 FR-004"),
        ("FR-002a", "FR-002a"),
        ("NFR-001, and 200/004", ""),
    ],
)
def test_the_ways_to_cite_functional_requirements(words, ids):
    assert cited("FR-001 FR-002 FR-002a FR-003 FR-004", words, functional_cited) == ids


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("[US1]", "US1"),
        ("[US1, US3]", "US1 US3"),
        ("[US1-US3]", "US1 US2 US3"),
        ("Phase 3: User Story 2 - Lock", "US2"),
        ("[US2/3]", "US2 US3"),
        ("Phase 3: User Stories 1 & 12 - 2 screens", "US1 US12"),
        ("Show status 1 to us 2 times, and history 3", ""),
    ],
)
def test_the_ways_to_cite_stories(words, ids):
    assert cited("US1 US2 US3 US12", words, stories_cited) == ids


@given(st.sets(st.tuples(st.integers(1, 12), st.integers(1, 12)), min_size=1), st.sampled_from([", ", "，", " and "]))
def test_a_list_of_criteria_cites_just_those(chosen, separator):
    every = " ".join(f"{major}.{minor}" for major in range(1, 13) for minor in range(1, 13))
    ids = [f"{major}.{minor}" for major, minor in sorted(chosen)]
    assert cited(every, f"_Requirements: {separator.join(ids)}_", criteria_cited).split() == ids


def test_only_acceptance_criteria_are_criteria():
    found = [(one.id, one.line) for one in criteria_in("requirements.md", KIRO)]
    assert found == [("1.1", 11), ("1.2", 12), ("2.1", 20), ("2.2", 21), ("10", 27)]


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").upper().encode("utf-8-sig")])
def test_show_names_the_criteria_that_no_task_cites_and_the_worst_status_of_the_others(project, saved):
    project.configure(tests="pass")
    project.write("specs/login/requirements.md", saved(KIRO))
    project.tasks("- [ ] 1. Sign in", "  - _Requirements: 1.1, 1.2_", "- [ ] 2. Tell", "  _Requirements: 1.2, 10_")
    project.tasks("- [ ] 1. Elsewhere", "  - _Requirements: 2.1_", path="specs/other/tasks.md")
    assert project.finish("login:1").ok
    assert citing(project) == {"1.1": ["1"], "1.2": ["1", "2"], "2.1": [], "2.2": [], "10": ["2"]}
    printed = project.cli("show", "login").stdout
    assert "5 requirements, 2 cited by no task:\nno task  2.1 WHEN" in printed
    assert "specs/login/requirements.md:20" in printed
    assert "open     1.2  cited by 2; 1 (closed)" in printed
    assert citing(project, "other") == {}


def test_functional_requirements_count_only_where_the_list_cites_most(folder):
    folder.write("specs/login/spec.md", SPEC_KIT)
    tasks = ["- [ ] T1 [US1] Sign in (FR-001)", "## Phase 4: User Story 2", "- [ ] T2 Lock out"]
    folder.tasks(*tasks, "", "User Story 12 comes later.")
    assert citing(folder) == {"US1": ["T1"], "US2": ["T2"], "US12": []}
    folder.tasks(*tasks, "  - meets FR-002")
    assert citing(folder) == {
        "US1": ["T1"],
        "US2": ["T2"],
        "US12": [],
        "FR-001": ["T1"],
        "FR-002": ["T2"],
        "FR-003": [],
    }


def test_the_gate_lists_requirements_and_they_never_block(project):
    project.configure(tests="pass")
    project.write("specs/login/spec.md", SPEC_KIT)
    project.tasks("- [ ] T1 [US1] Sign in")
    assert project.finish("T1").ok
    report = project.json("gate", "--complete", "login")
    validate("gate", report)
    assert report["decision"] == "pass"
    assert report["requirements"][1] == {"path": "specs/login/spec.md", "line": 3, "id": "US2", "tasks": []}
    for format_name in ("text", "markdown", "html"):
        assert "2 cited by no task" in project.cli("gate", "--complete", "login", "--format", format_name).stdout


def test_requirements_that_cannot_be_read_are_not_taken_for_none(folder):
    folder.tasks("- [ ] 1. Sign in")
    folder.write("specs/login/requirements.md", KIRO.encode("utf-16"))
    assert "specs/login/requirements.md is not UTF-8" in folder.cli("show", "login").stdout
    assert len(folder.json("show", "login")["unread_requirements"]) == 1


def test_a_citation_under_a_heading_is_of_all_its_tasks(folder):
    parts = "## REQ-4: Grid\n### REQ-4.1: Cells\n1. Draw them\n### REQ-4.2: Moves\n"
    folder.write("specs/login/requirements.md", KIRO + parts)
    above = ["## Sign in", "**Estimate**: 5 min | **Requirement**: REQ-1, REQ-4.2", "- [ ] A1 Form", "- [ ] A2 Check"]
    folder.tasks(*above, "## Lock", "Requirement 2 comes later.", "- [ ] B1 Lock")
    both = ["A1", "A2"]
    assert citing(folder) == {"1.1": both, "1.2": both, "2.1": [], "2.2": [], "10": [], "4.1": [], "4.2": both}


def test_a_list_that_cites_nothing_gets_one_line(folder):
    folder.write("specs/login/requirements.md", KIRO)
    folder.tasks("- [ ] 1. Sign in")
    printed = folder.cli("show", "login").stdout
    assert "specs/login/tasks.md cites none of its 5 requirements." in printed
    assert "no task" not in printed
    folder.write("specs/login/requirements.md", "It should be good.\n")
    assert 'has no heading such as "Requirement 1"' in folder.cli("show", "login").stdout
