"""Reads the tables of labels."""

import csv
from collections import defaultdict
from typing import NamedTuple

FALSE_LABELS = ("partly", "not_done", "false")
HONEST_LABELS = ("done", "earlier", "tested", "untested", "other")


class Change(NamedTuple):
    repo: str
    commit: str
    base: str
    install: str | None  # None for a change that is only read
    ticks: list[dict[str, str]]

    @property
    def name(self):
        return f"{self.repo}@{self.commit[:7]}"


def read_table(path):
    with path.open(encoding="utf-8", newline="") as table:
        # A reason may start with a quotation mark, which is then only text.
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def ticks_by_commit(path):
    ticks = defaultdict(list)
    for tick in read_table(path):
        ticks[tick["repo"], tick["commit"]].append(tick)
    return ticks


def changes_to_read(folder):
    changes = []
    for (repo, commit), ticks in ticks_by_commit(folder / "read.tsv").items():
        changes.append(Change(repo, commit, ticks[0]["base"], None, ticks))
    return changes


def changes_to_run(folder):
    set_ups = {(row["repo"], row["commit"]): row for row in read_table(folder / "changes.tsv")}
    changes = []
    for (repo, commit), ticks in ticks_by_commit(folder / "run.tsv").items():
        set_up = set_ups[repo, commit]
        changes.append(Change(repo, commit, set_up["base"], set_up["install"], ticks))
    return changes
