"""Describes all that a program can rely on: commands, flags, JSON fields and the Python API."""

import inspect
import json
import shlex
import shutil
import sys
import time
from hashlib import sha256

import click

import auditor
from auditor.cli.main import auditor as command_line

# One call of each command that prints JSON, in an order that works on the project of b86e5fe.
CALLS = [
    "audit",
    "health",
    "gate",
    "preflight",
    "explain A-1",
    "show T2",
    "handoff T7",
    "record T7 --stage verify",
    "run tests --task T7",
    "finish T7 T6",
    "seal --spec sealed --reason again",
    "repro tests --before HEAD --expect nothing",
    "receipt request ../payload.json",
    "receipt verify ../payload.json ../reply.json",
    "init --dry-run",
    "selftest",
]
# The calls whose JSON caaa60e added or extended, in an order that works on its project.
# Those of `audit` and `gate` are pinned whole, in audit.json and gate.json.
PROVING_CALLS = [
    "health",
    "preflight",
    "show T2",
    "handoff T15 --note later",
    "prove T12 --base main",
    "run nightly",
    "finish T11 --vouch again",
    "record T10 --reopen wrong",
    "init --dry-run",
    "seal --spec shop",
]


def commit_released_files(sample, folder):
    """The released logs name `.venv/bin/python`, since they may hold no path of the machine that wrote them."""
    shutil.copytree(folder, sample.root, dirs_exist_ok=True)
    sample.write(".git/info/exclude", ".venv\n")
    sample.write(".venv/bin/python", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n').chmod(0o755)
    sample.commit()


def flags(command=command_line, name="auditor"):
    """Each command, flag and choice, as words that a user could type."""
    found = {name}
    for parameter in command.params:
        spellings = parameter.opts if isinstance(parameter, click.Option) else ["ARGUMENT"]
        choices = getattr(parameter.type, "choices", ())
        for spelling in spellings:
            found.add(f"{name} {spelling}")
            found.update(f"{name} {spelling} {choice}" for choice in choices)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            found |= flags(command.get_command(context, child), f"{name} {child}")
    return found


def fields_of(value, path=""):
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields_of(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}: list"}.union(*(fields_of(item, f"{path}[]") for item in value))
    return {f"{path}: {type(value).__name__}"}


def json_fields(sample):
    """What `answer_fields` gives for the first release's calls."""
    point = {"metric": "errors", "value": 0, "observed_at": int(time.time())}
    payload = sample.write("../payload.json", json.dumps({"points": [point]}))
    checksum = sha256(payload.read_bytes()).hexdigest()
    sample.write("../reply.json", json.dumps({"verdict": "go", "checksum": checksum, "evidence": [point]}))
    return answer_fields(sample, CALLS)


def comparison_fields(sample):
    """What `answer_fields` gives for two attempts at a bug in the project of caaa60e, of which one mends it."""
    sample.git("switch", "-q", "-c", "buggy")
    sample.edit("shop.py", "sum(prices)", "0")
    sample.commit()
    for attempt, function in [("right", "sum"), ("wrong", "max")]:
        sample.git("switch", "-q", "-c", attempt, "buggy")
        sample.edit("shop.py", "return 0", f"return {function}(prices)")
        sample.commit()
    return answer_fields(sample, ["compare --base buggy right wrong"])


def answer_fields(sample, calls):
    """Each field of each call's answer with its type, and the call's exit code."""
    found = set()
    for call in calls:
        done = sample.cli(*shlex.split(call), "--format", "json")
        found.add(f"{call} exits {done.returncode}")
        found |= fields_of(json.loads(done.stdout), f"{call} -> ")
    return found


def python_api():
    """Each public name, and each parameter of each function with its kind and default."""
    found = set(auditor.__all__)
    for name in auditor.__all__:
        function = getattr(auditor, name)
        if inspect.isfunction(function):
            for position, parameter in enumerate(inspect.signature(function).parameters.values()):
                place = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else f"position {position}"
                found.add(f"{name}({parameter.replace(annotation=parameter.empty)}) by {place}")
                found.add(f"{name}({parameter.name}) by {place}")  # gaining a default breaks no caller
    return found
