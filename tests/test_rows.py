"""Rows, last lines and the live view fit their window, and lose no word."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.model.backing import Place
from auditor.render.live import live_lines
from auditor.render.rows import Row, row_lines
from auditor.render.terminal import Screen, width

ROOT = Path("/project")
WORDS = st.lists(st.text("ab_/.:登录", min_size=1, max_size=100), min_size=1, max_size=20).map(" ".join)


@given(WORDS, WORDS, st.text("ab/", min_size=1, max_size=70), st.integers(40, 80))
def test_a_row_fits_its_columns_and_keeps_every_character(subject, cause, path, columns):
    lines = row_lines([Row("partly tested", subject, Place(path, 7, ""), cause)], ROOT, Screen(ROOT, columns=columns))
    assert max(map(width, lines)) <= columns
    assert not any(line.lstrip().startswith("::") for line in lines)
    printed = "".join("".join(lines).split()).replace("\\", "")
    assert printed == "".join(f"partly tested{subject}{path}:7{cause}".split())


def test_a_row_has_its_title_and_under_it_the_place_and_the_cause():
    rows = [
        Row("contradicted", "T009 Export as OFX", Place("ledger/export.py", 8, ""), "it is a stub"),
        Row("partly tested", "T007 Deploy a plan", None, "tests notice 9 of 10"),
    ]
    assert row_lines(rows, ROOT, Screen(ROOT)) == [
        "contradicted   T009 Export as OFX",
        "               ledger/export.py:8  it is a stub",
        "partly tested  T007 Deploy a plan",
        "               tests notice 9 of 10",
    ]


def test_a_long_path_and_a_command_stay_whole():
    path = "deep/" * 14 + "a.py"
    command = 'auditor finish 001-a-long-name-for-one-spec:T001 --vouch "what you saw"'
    lines = row_lines([Row("not checked", "T1 A", Place(path, 1, ""), "why", command=command)], ROOT, Screen(ROOT))
    assert f"{path}:1" in map(str.strip, lines)
    assert command in map(str.strip, lines)
    assert max(map(width, lines)) <= 80


@pytest.mark.parametrize(("columns", "height"), [(80, 24), (50, 24), (80, 14), (40, 8)])
def test_watch_fits_its_window_and_counts_what_it_leaves_out(folder, columns, height):
    folder.configure(tests="pass")
    folder.tasks(*(f"- [{' x'[n % 9 == 0]}] T{n} 登录 {'and a long title ' * 6}" for n in range(40)))
    lines = live_lines(folder.audit(), Screen(folder.root, columns=columns), False, height)
    assert len(lines) <= height
    assert max(map(width, lines)) <= columns
    assert lines[0].startswith("40 tasks in 1 spec: 5 claimed")
    assert any("more; see `auditor show`" in line for line in lines)
