"""Describes all that a program can rely on: commands, flags, JSON fields and the Python API."""

import inspect
import json
import shlex
import time
from hashlib import sha256

import click

import auditor
from auditor.cli.main import auditor as command_line

# One call of each command that prints JSON, in an order that works on the released project.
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


def _fields(value, path):
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in _fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}: list"}.union(*(_fields(item, f"{path}[]") for item in value))
    return {f"{path}: {type(value).__name__}"}


def json_fields(sample):
    """Each field of each call's answer with its type, and the call's exit code."""
    point = {"metric": "errors", "value": 0, "observed_at": int(time.time())}
    payload = sample.write("../payload.json", json.dumps({"points": [point]}))
    checksum = sha256(payload.read_bytes()).hexdigest()
    sample.write("../reply.json", json.dumps({"verdict": "go", "checksum": checksum, "evidence": [point]}))
    found = set()
    for call in CALLS:
        done = sample.cli(*shlex.split(call), "--format", "json")
        found.add(f"{call} exits {done.returncode}")
        found |= _fields(json.loads(done.stdout), f"{call} -> ")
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
