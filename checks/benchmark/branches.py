"""The branches that the proof benchmark times.

Each task owns one module. It changes one function there and adds another, and each function has three tests.
"""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

LIST = "specs/001-shop/tasks.md"
OTHER_TEST_RUNS = "other-test-runs.txt"  # beside the project; it gains a character whenever the whole suite runs


class Template(NamedTuple):
    """NUM stands for the number of a module."""

    name: str
    settings: dict[str, str]
    source_path: str
    test_path: str
    old_source: str
    new_source: str
    old_tests: str
    new_tests: str


PYTEST = Template(
    name="pytest",
    settings={
        "pyproject.toml": """\
[project]
name = "shop"
version = "1.0"

[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]

[tool.mutmut]
source_paths = ["shop"]
pytest_add_cli_args_test_selection = ["tests/shop"]
""",
        "shop/__init__.py": "",
        "tests/test_other.py": """\
def test_other():
    with open("OTHER_TEST_RUNS", "a") as runs:
        assert runs.write(".") == 1
""",
    },
    source_path="shop/partNUM.py",
    test_path="tests/shop/test_partNUM.py",
    old_source="""\
def price_NUM(items, rate):
    total = 0
    for name, amount in items:
        if amount < 0:
            raise ValueError(f"{name} has a negative amount")
        total += amount
    return round(total * (1 + rate), 2)
""",
    new_source="""\
def price_NUM(items, rate):
    total = 0
    for name, amount in items:
        if amount < 0:
            raise ValueError(f"{name} has a negative amount")
        total += amount
    if total >= 100:
        total -= NUM
    return round(total * (1 + rate), 2)


def labels_NUM(names, width):
    labels = []
    for name in sorted(names):
        label = name.strip().title()
        if len(label) > width:
            label = label[: width - 1] + "~"
        labels.append(f"NUM:{label}")
    return labels
""",
    old_tests="""\
import pytest

from shop import partNUM


def test_adds_tax():
    assert partNUM.price_NUM([("tea", 4), ("jam", 6)], 0.5) == 15


def test_refuses_a_negative_amount():
    with pytest.raises(ValueError, match="tea has"):
        partNUM.price_NUM([("tea", -1)], 0)
""",
    new_tests="""

def test_takes_the_discount_off():
    assert partNUM.price_NUM([("tea", 1000)], 0) == 1000 - NUM


def test_sorts_labels():
    assert partNUM.labels_NUM(["tea", "jam"], 9) == ["NUM:Jam", "NUM:Tea"]


def test_cuts_a_long_label():
    assert partNUM.labels_NUM(["marmalade"], 4) == ["NUM:Mar~"]


def test_trims_a_label():
    assert partNUM.labels_NUM([" tea "], 9) == ["NUM:Tea"]
""",
)

VITEST = Template(
    name="vitest",
    settings={
        "package.json": """\
{"name": "shop", "type": "module", "scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "4"}}
""",
        "stryker.config.json": """\
{"testRunner": "vitest", "plugins": ["@stryker-mutator/vitest-runner"], "mutate": ["shop/*.ts"], "concurrency": 2,
 "reporters": ["clear-text"]}
""",
        "tests/other.test.ts": """\
import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";

test("other", () => {
  expect(appendFileSync("OTHER_TEST_RUNS", ".")).toBeUndefined();
});
""",
    },
    source_path="shop/partNUM.ts",
    test_path="tests/shop/partNUM.test.ts",
    old_source="""\
export function priceNUM(items: [string, number][], rate: number): number {
  let total = 0;
  for (const [name, amount] of items) {
    if (amount < 0) throw new Error(`${name} has a negative amount`);
    total += amount;
  }
  return Math.round(total * (1 + rate) * 100) / 100;
}
""",
    new_source="""\
export function priceNUM(items: [string, number][], rate: number): number {
  let total = 0;
  for (const [name, amount] of items) {
    if (amount < 0) throw new Error(`${name} has a negative amount`);
    total += amount;
  }
  if (total >= 100) total -= NUM;
  return Math.round(total * (1 + rate) * 100) / 100;
}

export function labelsNUM(names: string[], width: number): string[] {
  const labels = [];
  for (const name of [...names].sort()) {
    let label = name.trim().toUpperCase();
    if (label.length > width) label = label.slice(0, width - 1) + "~";
    labels.push(`NUM:${label}`);
  }
  return labels;
}
""",
    old_tests="""\
import { expect, test } from "vitest";
import * as part from "../../shop/partNUM";

test("adds tax", () => {
  expect(part.priceNUM([["tea", 4], ["jam", 6]], 0.5)).toBe(15);
});

test("refuses a negative amount", () => {
  expect(() => part.priceNUM([["tea", -1]], 0)).toThrow("tea has");
});
""",
    new_tests="""
test("takes the discount off", () => {
  expect(part.priceNUM([["tea", 1000]], 0)).toBe(1000 - NUM);
});

test("sorts labels", () => {
  expect(part.labelsNUM(["tea", "jam"], 9)).toEqual(["NUM:JAM", "NUM:TEA"]);
});

test("cuts a long label", () => {
  expect(part.labelsNUM(["marmalade"], 4)).toEqual(["NUM:MAR~"]);
});

test("trims a label", () => {
  expect(part.labelsNUM([" tea "], 9)).toEqual(["NUM:TEA"]);
});
""",
)


def _run(root: Path, *argv: str) -> None:
    subprocess.run(argv, cwd=root, check=True, capture_output=True)


def commit(root: Path) -> None:
    _run(root, "git", "add", "-A")
    settings = ("-c", "user.name=b", "-c", "user.email=b@example.invalid", "-c", "gc.auto=0")
    _run(root, "git", *settings, "commit", "-qm", "b")


def _write(root: Path, path: str, text: str, number: int = 0) -> None:
    file = root / path.replace("NUM", str(number))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text.replace("NUM", str(number)))


def _task_list(template: Template, numbers: range, box: str) -> str:
    line = f"- [{box}] TNUM Add the discount and the labels to `{template.source_path}`\n"
    return "".join(line.replace("NUM", str(number)) for number in numbers)


def branch(home: Path, template: Template, tasks: int, other_files: int) -> Path:
    """On main, the tasks are open. On the branch that is checked out, they are done and ticked."""
    root = home / f"{template.name}-{tasks}-tasks-{other_files}-files" / "project"
    if root.exists():
        return root
    numbers = range(1, tasks + 1)
    _write(root, ".gitignore", "node_modules\n__pycache__\n.pytest_cache\nmutants\n.stryker-tmp\n")
    for path, text in template.settings.items():
        _write(root, path, text.replace("OTHER_TEST_RUNS", str(root.parent / OTHER_TEST_RUNS)))
    ending = Path(template.source_path).suffix
    for number in range(other_files):
        _write(root, f"older/group{number // 100}/moduleNUM{ending}", template.old_source * 10, number)
    for number in numbers:
        _write(root, template.source_path, template.old_source, number)
        _write(root, template.test_path, template.old_tests, number)
    _write(root, LIST, _task_list(template, numbers, " "))
    if template is VITEST:
        (root / "node_modules").symlink_to(home / "node_modules")
    _run(root, "git", "init", "-q", "-b", "main")
    _run(root, "auditor", "init")
    with (root / "auditor.toml").open("a") as config:  # or confined runs would not be counted
        config.write(f"may_write = {json.dumps([str(root.parent / OTHER_TEST_RUNS)])}\n")
    commit(root)

    _run(root, "git", "checkout", "-q", "-b", "work")
    for number in numbers:
        _write(root, template.source_path, template.new_source, number)
        _write(root, template.test_path, template.old_tests + template.new_tests, number)
    _write(root, LIST, _task_list(template, numbers, "x"))
    commit(root)
    return root
