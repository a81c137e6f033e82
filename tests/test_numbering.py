"""A first word that looks like an ID is part of the task. A real number is not."""

import pytest
from sample import LIST

from auditor.commands.seal import seal

WORDS = [
    ("IPv4 support", "IPv6 support"),
    ("S3 storage", "S4 storage"),
    ("H1 styles", "H2 styles"),
    ("3 retries", "5 retries"),
    ("v1 endpoints", "v2 endpoints"),
    ("OAuth1 login", "OAuth2 login"),
    ("UTF-8 input", "UTF-16 input"),
    ("1.5 second timeout", "2.5 second timeout"),
    ("IPv4 support", "support"),
    ("3 retries", "retries"),
    ("support", "IPv6 support"),
]
OTHER_TASKS = [
    [],
    ["Write docs", "Add login"],
    ["T001 Write docs", "T002 Add login"],
    ["404 page", "30 day trial", "EC2 deploy"],
]
RENUMBERINGS = [
    (["T1 A"], ["T9 A"]),
    (["T010 A", "B", "C"], ["T020 A", "B", "C"]),
    (["Task 1: A", "B", "C"], ["Task 7: A", "B", "C"]),
    (["1. A", "2. B"], ["1. New", "2. A", "3. B"]),
    (["1. Old", "2. A"], ["1. A"]),
    (["1.1 A", "1.2 B", "C", "D", "E"], ["1.1 B", "2.1 A", "C", "D", "E"]),
    (["A1 A", "A2 B", "B1 C"], ["A1 B", "B1 C", "B2 A"]),
    (["SC-001 A", "T001 B"], ["SC-004 A", "T001 B"]),
    (["A", "B"], ["T001 A", "T002 B"]),
    (["1. A", "2. B"], ["A", "B"]),
    (["A1 A", "A2 B"], ["1. A", "2. B"]),
    (["T1 A", "T1 B"], ["T1 A", "T2 B"]),
    (["1. A", "2. B", "IPv4 support"], ["IPv4 support", "1. B", "2. A"]),
]


def write_list(sample, titles, mark="x"):
    sample.tasks(*(f"- [{mark}] {title}" for title in titles))


def states(sample):
    return list(sample.states().values())


@pytest.mark.parametrize("others", OTHER_TASKS)
@pytest.mark.parametrize(("old", "new"), WORDS)
def test_a_changed_first_word_is_a_new_task(folder, old, new, others):
    write_list(folder, [old, *others])
    assert folder.finish(all=True).ok
    write_list(folder, [new, *others])
    assert states(folder) == ["claimed"] + ["closed"] * len(others)


def test_t_and_a_number_is_a_word_in_a_list_without_ids(folder):
    write_list(folder, ["T2 instances", "Write docs"])
    assert folder.finish(all=True).ok
    folder.edit(LIST, "T2", "T3")
    assert states(folder) == ["claimed", "closed"]


def test_a_number_far_from_the_lists_own_is_a_word(folder):
    write_list(folder, ["1. A", "2. B", "404 page"])
    assert folder.finish(all=True).ok
    folder.edit(LIST, "404", "500")
    assert states(folder) == ["closed", "closed", "claimed"]


def test_tasks_that_differ_only_in_a_first_word_keep_their_own_closures(folder):
    write_list(folder, ["H1 styles", "H2 styles", "A", "B"])
    assert folder.finish(all=True).ok
    write_list(folder, ["H2 styles", "H3 styles", "A", "B"])
    assert states(folder) == ["closed", "claimed", "closed", "closed"]


@pytest.mark.parametrize(("before", "after"), RENUMBERINGS)
def test_real_renumbering_keeps_closures(folder, before, after):
    write_list(folder, before)
    assert folder.finish(all=True).ok
    write_list(folder, after)
    assert states(folder) == ["claimed" if "New" in title else "closed" for title in after]


def sealed_list(sample, titles):
    sample.configure(tests="pass")
    write_list(sample, titles, mark=" ")
    seal(root=sample.root)
    sample.commit()


@pytest.mark.parametrize(("old", "new"), WORDS)
def test_a_changed_first_word_breaks_the_seal(project, old, new):
    sealed_list(project, [old, "Write docs"])
    assert project.findings("S-1") == []
    project.edit(LIST, old, new)
    [finding] = project.findings("S-1")
    assert "removed or reworded" in finding.message


def test_real_renumbering_leaves_the_seal_whole(project):
    sealed_list(project, ["1. A", "2. B", "IPv4 support"])
    write_list(project, ["IPv4 support", "1. New", "2. A", "3. B"], mark=" ")
    assert project.findings("S-1") == []


def test_skipping_a_task_with_another_first_word_does_not_end_the_seal(project):
    sealed_list(project, ["IPv4 support"])
    project.tasks("- [ ] IPv6 support", "- [ ] Write docs")
    assert project.cli("finish", "IPv6", "--skip", "not needed").returncode == 0
    project.edit(LIST, "- [ ] Write docs\n", "")
    project.commit()
    assert len(project.findings("S-1")) == 1


def test_a_later_task_with_another_first_word_does_not_revive_the_seal(project):
    sealed_list(project, ["IPv4 support"])
    assert project.finish("IPv4").ok
    project.tasks("- [x] IPv4 support", "- [ ] IPv6 support")
    project.commit()
    project.configure(tests="pass  # changed")
    assert project.findings("S-1") == []


def branch_with(sample, before, after):
    sample.configure(tests="pass")
    write_list(sample, before)
    assert sample.finish(all=True).ok
    sample.commit()
    sample.git("switch", "-qc", "work")
    write_list(sample, after)
    sample.commit()
    return sample.cli("gate", "--base", "main")


@pytest.mark.parametrize(("old", "new"), WORDS[:4])
def test_the_gate_blocks_a_changed_first_word_as_a_new_claim(project, old, new):
    gated = branch_with(project, [old, "Write docs"], [new, "Write docs"])
    assert gated.returncode == 1
    assert "1 task ticked " in gated.stdout


def test_the_gate_sees_no_new_claim_in_real_renumbering(project):
    gated = branch_with(project, ["1. A", "2. B"], ["1. B", "2. A"])
    assert gated.returncode == 0
    assert "0 tasks ticked " in gated.stdout
