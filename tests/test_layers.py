"""Holds the flow of docs/architecture.md: each package imports only what lies before it."""

import ast

import pytest
from sample import REPOSITORY

PURE = "collections dataclasses functools hashlib json math posixpath re shlex typing typing_extensions"
MAY_IMPORT = {
    "model": "model",
    "judge": "model judge",
    "render": "model judge render __version__",
    "system": "model system",
    "read": "errors model system read",
    "probes": "model system probes",
    "act": "errors model system read judge act",
    "api": "errors model system read judge act probes hooks.clients hooks.install api",
    "watching": "errors model system read judge api watching",
    "hooks": "errors model system read judge render act api hooks",
}
# The model names paths and opens none.
MAY_IMPORT_FROM_OUTSIDE = {
    "model": f"{PURE} difflib pathlib.Path",
    "judge": PURE,
    "render": f"{PURE} datetime os.path.relpath pathlib.Path pydantic_core unicodedata urllib.parse",
}
TOUCHES_THE_WORLD = {"open", "print", "input", "exists", "resolve", "stat", "read_text", "read_bytes", "write_text"}
STARTS_A_PROCESS = ("subprocess.", "os.system", "os.popen", "os.exec", "os.spawn", "os.posix_spawn", "os.fork")


def nodes(package):
    files = sorted((REPOSITORY / "auditor" / package).rglob("*.py"))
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


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_lies_before_it(package):
    ours = [(file, name.removeprefix("auditor.")) for file, name in imports(package) if is_among(name, "auditor")]
    assert [(file, name) for file, name in ours if not is_among(name, MAY_IMPORT[package])] == []


@pytest.mark.parametrize("package", MAY_IMPORT_FROM_OUTSIDE)
def test_rules_and_formats_do_no_io(package):
    allowed = f"auditor {MAY_IMPORT_FROM_OUTSIDE[package]}"
    assert [(file, name) for file, name in imports(package) if not is_among(name, allowed)] == []
    assert [(file, name) for file, name in calls(package) if name.split(".")[-1] in TOUCHES_THE_WORLD] == []


def test_one_module_starts_processes():
    assert {file for file, name in calls(".") if name.startswith(STARTS_A_PROCESS)} == {"auditor/system/process.py"}


def test_every_package_has_its_place():
    assert {file.parent.name for file in REPOSITORY.glob("auditor/*/__init__.py")} == {*MAY_IMPORT, "cli"}
