"""Reads the cases in what `cargo test` printed, and spells them as nextest's JUnit report does."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from auditor.act.detect.shape import table_at, toml_of
from auditor.model.run import Case, Status
from auditor.read.files import Unreadable

_DOCTESTS = "doc.test"  # no target of Cargo's can have this name
_PROGRAM = re.compile(r"^ +(?:Running (?:.* \()?(?P<file>[^()\n]+)\)?|Doc-tests (?P<crate>\S+))$", re.MULTILINE)
_START = re.compile(r"^running \d+ tests?$", re.MULTILINE)
# A program that a test starts may print in the middle of this line, so a test's result is not read from it.
_TEST = re.compile(r"test (\S+|\S+ - [^\n]{0,300}?\(line \d+\))(?: - [a-z ]{1,20})? \.\.\. (ignored)?")
_FAILED = re.compile(r"^failures:\n((?:    .+\n)+)\ntest result", re.MULTILINE)
_RESULT = re.compile(r"^test result: \w+\. \d+ passed; (\d+) failed", re.MULTILINE)
_FAILURE_TEXT = re.compile(r"^---- (.+) stdout ----\n", re.MULTILINE)
_PANIC = re.compile(r"^thread '.*panicked at .*:\d+:\d+:\n", re.MULTILINE)
_LINE_NUMBER = re.compile(r"(?: -)? \(line \d+\)$")


def is_doctest(case: Case) -> bool:
    return case.classname.endswith(f"::{_DOCTESTS}")


def _binary_ids(output: str) -> dict[str, str]:
    """nextest's name for each test program, by the name of its file."""
    ids = {}
    for line in output.splitlines():
        if not line.startswith('{"reason":"compiler-artifact"') or '"executable":null' in line:
            continue
        try:
            artifact = json.loads(line)
            package = table_at(toml_of(Path(artifact["manifest_path"])), "package")["name"]
            kind = artifact["target"]["kind"][0]
            name = artifact["target"]["name"]
            file_name = os.path.basename(artifact["executable"])
        except (ValueError, LookupError):
            raise Unreadable("does not say what cargo built") from None
        if kind == "test":
            ids[file_name] = f"{package}::{name}"
        elif kind in ("bin", "bench", "example"):
            ids[file_name] = f"{package}::{kind}/{name}"
        else:
            ids[file_name] = str(package)
    return ids


def _failure_texts(section: str) -> dict[str, str]:
    """Each starts with its panic's message, and not with what the test printed before that."""
    _, *names_and_texts = _FAILURE_TEXT.split(section.rpartition("\nfailures:\n")[0])
    texts = {}
    for name, text in zip(names_and_texts[::2], names_and_texts[1::2], strict=True):
        panic = _PANIC.search(text)
        texts[name] = text[panic.end() :].strip() if panic else text.strip()
    return texts


def _failed_in(section: str, binary_id: str) -> list[str]:
    results = _RESULT.findall(section)
    if len(results) < len(_START.findall(section)):
        raise Unreadable(f"shows that the tests of {binary_id} ended early")
    failed = [line.strip() for listed in _FAILED.findall(section) for line in listed.splitlines()]
    if len(failed) != sum(map(int, results)):
        raise Unreadable(f"does not say which tests of {binary_id} failed")
    return failed


def _short_name(name: str) -> str:
    """`Cart::add` for the doctest `src/lib.rs - Cart::add (line 5)`. rustdoc would split a filter at its spaces."""
    return _LINE_NUMBER.sub("", name).split()[-1]


def _cases_in(section: str, binary_id: str) -> list[Case]:
    statuses: dict[str, Status] = {}
    for name, ignored in _TEST.findall(section):
        statuses[name] = "skipped" if ignored else "passed"
    for name in _failed_in(section, binary_id):
        statuses[name] = "failed"
    texts = _failure_texts(section)
    # A doctest's line moves when code is taken out. So the doctests of one item are one case, with their worst result.
    cases = {}
    for name in sorted(statuses, key=lambda name: ("skipped", "passed", "failed").index(statuses[name])):
        case = Case(binary_id, _short_name(name), "", statuses[name], texts.get(name, ""))
        cases[case.name] = case
    return sorted(cases.values())


def _binary_id(program: re.Match[str], ids: Mapping[str, str]) -> str | None:
    if program["crate"]:
        return f"{program['crate']}::{_DOCTESTS}"
    return ids.get(os.path.basename(program["file"]))


def cases_in(output: str) -> list[Case]:
    """`output` is both streams in the order in which they were written. Raises Unreadable."""
    if '{"reason":"build-finished","success":true}' not in output:
        raise Unreadable("shows that the build failed")
    ids = _binary_ids(output)
    programs = [program for program in _PROGRAM.finditer(output) if _binary_id(program, ids)]
    ends = [program.start() for program in programs[1:]] + [len(output)]
    cases = []
    for program, end in zip(programs, ends, strict=False):
        cases += _cases_in(output[program.end() : end], _binary_id(program, ids) or "")
    return cases
