"""Rules and formats do no I/O. The order of the packages is held by import-linter, in `make lint`."""

import ast
import re
from collections import Counter

import pytest
from sample import REPOSITORY

import auditor

PURE = (
    "bisect collections dataclasses enum functools hashlib itertools json math posixpath re shlex "
    "typing typing_extensions"
)
# The model names paths and opens none.
MAY_IMPORT_FROM_OUTSIDE = {
    "model": f"{PURE} unicodedata contextlib.suppress difflib pathlib.Path pathspec pydantic_core",
    "judge": PURE,
    "commands/gate/decision.py": PURE,
    "commands/handoff/search.py": PURE,
    "commands/receipt/judge.py": PURE,
    "commands/repro/judge.py": PURE,
    "hooks/stop.py": PURE,
    "render": f"{PURE} string datetime os.path.relpath pathlib.Path pydantic_core unicodedata urllib.parse "
    "jinja2 pygments",
}
TOUCHES_THE_WORLD = {"open", "print", "input", "exists", "resolve", "stat", "read_text", "read_bytes", "write_text"}
STARTS_A_PROCESS = ("subprocess.", "os.system", "os.popen", "os.exec", "os.spawn", "os.posix_spawn", "os.fork")


def nodes(package):
    place = REPOSITORY / "auditor" / package
    files = [place] if place.is_file() else sorted(place.rglob("*.py"))
    assert files
    for file in files:
        yield from ((file.relative_to(REPOSITORY).as_posix(), node) for node in ast.walk(ast.parse(file.read_bytes())))


def imports(package):
    for file, node in nodes(package):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((file, prefix + alias.name) for alias in node.names)


def calls(package):
    return [(file, ast.unparse(node.func)) for file, node in nodes(package) if isinstance(node, ast.Call)]


def is_among(name, allowed):
    return any(f"{name}.".startswith(f"{each}.") for each in allowed.split())


@pytest.mark.parametrize("package", MAY_IMPORT_FROM_OUTSIDE)
def test_rules_and_formats_do_no_io(package):
    allowed = f"auditor.model auditor.judge auditor.render auditor.__version__ {MAY_IMPORT_FROM_OUTSIDE[package]}"
    assert [(file, name) for file, name in imports(package) if not is_among(name, allowed)] == []
    assert [(file, name) for file, name in calls(package) if name.split(".")[-1] in TOUCHES_THE_WORLD] == []


PURE_STAGES = [
    *("status", "concerns", "owners", "wording", "plan", "model.py", "measured.py"),
    *(f"run/{name}.py" for name in ("record", "reach", "subject", "confirm", "search", "schedule", "outcomes")),
]


@pytest.mark.parametrize("stage", PURE_STAGES)
def test_the_pure_stages_of_a_proof_do_no_io(stage):
    pure = [f"auditor.knockout.{name.removesuffix('.py').replace('/', '.')}" for name in PURE_STAGES]
    data = "auditor.model auditor.judge auditor.read.wording auditor.knockout.languages"
    data += " auditor.knockout.change.difference auditor.knockout.change.lines"
    allowed = f"{PURE} {data} {' '.join(pure)}"
    assert [(file, name) for file, name in imports(f"knockout/{stage}") if not is_among(name, allowed)] == []
    assert [name for _, name in calls(f"knockout/{stage}") if name.split(".")[-1] in TOUCHES_THE_WORLD] == []


A_LANGUAGE_OR_A_RUNNER = re.compile(
    r"\b(?:(?i:python|javascript|typescript|rust|pytest|vitest|jest|cargo|nextest|npm|conftest)|Go|Node)\b"
    r"|(?<!`prove)\.(?:pyi?|[jt]sx?|rs|go)\b|__init__['\".]"
)


def test_no_module_of_the_prover_s_core_names_a_language_or_a_runner():
    core = [file for file in REPOSITORY.glob("auditor/knockout/**/*.py") if "languages" not in file.parts[-3:-1]]
    found = {file.name: A_LANGUAGE_OR_A_RUNNER.findall(file.read_text(encoding="utf-8")) for file in core}
    assert len(found) > 30
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize("name", ["Edit", "walk", "stub_kind", "Base", "Change", "Place", "Kind"])
def test_a_name_is_defined_once(name):
    defined = Counter(node.name for _, node in nodes(".") if isinstance(node, ast.ClassDef | ast.FunctionDef))
    assert defined[name] == 1


def test_one_module_starts_processes():
    starters = {file for file, name in calls(".") if name.startswith(STARTS_A_PROCESS)}
    # These are programs of their own, which run inside a check and around one.
    starters -= {
        "auditor/act/test_runners/go_exec.py",
        "auditor/act/test_runners/pytest_forks.py",
        "auditor/system/confinement/linux/launcher.py",
    }
    assert starters == {"auditor/system/process.py"}


def test_no_package_hides_a_public_function():
    packages = {file.parent.name for file in REPOSITORY.glob("auditor/*/__init__.py")}
    assert packages & set(auditor.__all__) == set()


# What a test or a build printed can hold secrets. The prover reads it only to see a refusal.
MAY_READ_OUTPUT = {
    "case.failure": ["run/copies.py"],
    ".output": [],
    ".tail": [],
}


@pytest.mark.parametrize("field", MAY_READ_OUTPUT)
def test_few_parts_of_the_prover_read_what_a_run_printed(field):
    attributes = [(file, ast.unparse(node)) for file, node in nodes("knockout") if isinstance(node, ast.Attribute)]
    readers = {file.removeprefix("auditor/knockout/") for file, spelt in attributes if spelt.endswith(field)}
    assert sorted(readers) == MAY_READ_OUTPUT[field]


def test_no_format_and_no_log_reads_a_failures_message():
    for package in ("render", "commands/finish", "commands/gate", "act/log_writer.py", "act/runner.py"):
        assert [
            file for file, node in nodes(package) if isinstance(node, ast.Attribute) and node.attr == "failure"
        ] == []
