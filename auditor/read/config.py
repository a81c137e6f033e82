"""Parses the config. It uses pydantic's core directly, which imports in a third of the time that its models take."""

import posixpath
from collections.abc import Callable
from typing import Any, get_args

from pydantic_core import ErrorDetails, SchemaValidator, ValidationError
from pydantic_core import core_schema as cs

from auditor.errors import UsageError
from auditor.model.config import DEFAULT_SPECS, PROOFS, Check, Config, Plugin, ProveMode, SealConfig
from auditor.model.phrases import near_miss
from auditor.read.files import Unreadable, decode
from auditor.read.globs import as_typed, compile_glob

CONFIG_NAMES = ("auditor.toml", "pyproject.toml")
_TABLE_KEYS = {"checks": Check._fields, "plugins": Plugin._fields, "seal": SealConfig._fields}


def _table(build: Callable[..., object], required: str = "", **fields: cs.CoreSchema) -> cs.CoreSchema:
    keys = {name: cs.typed_dict_field(schema, required=name == required) for name, schema in fields.items()}
    table = cs.typed_dict_schema(keys, extra_behavior="forbid", config=cs.CoreConfig(strict=True))
    return cs.no_info_after_validator_function(lambda values: build(**values), table)


def _plugin(**values: Any) -> Plugin:
    if len(values.keys() & {"run", "url", "mcp"}) != 1:
        raise ValueError("needs exactly one of run, url and mcp")
    return Plugin(**values)


def _glob(pattern: str) -> str:
    forward = as_typed(pattern)
    if ".." in forward.split("/"):
        raise ValueError("should stay inside the project")
    if "," in forward.partition("{")[2].rpartition("}")[0]:
        raise ValueError("has braces, which globs here do not expand; list each pattern")
    if forward not in DEFAULT_SPECS:
        compile_glob(forward)
        compile_glob(forward.lower())
    return forward


def _folder(name: str) -> str:
    if "*" in name or "?" in name:
        raise ValueError("should name a folder, not a glob")
    return name


def _check_folder(name: str) -> str:
    folder = posixpath.normpath(_folder(name).replace("\\", "/"))
    if folder.startswith("/") or ".." in folder.split("/"):
        raise ValueError("should stay inside the project")
    return "" if folder == "." else folder


def _writable_path(name: str) -> str:
    if "*" in name or "?" in name:
        raise ValueError("should name a file or a folder, not a glob")
    if not name.strip("/"):
        raise ValueError("should name a file or a folder; to allow everything, use `confine = false`")
    return name


def _check_paths(patterns: list[str]) -> list[str]:
    if all(pattern.startswith(("!", "#")) for pattern in patterns):
        raise ValueError("takes no file in; leave it out to mean the whole repository")
    return patterns


_WORD = cs.str_schema(pattern=r"^[^\x00]*$")
_NAME = cs.str_schema(min_length=1, pattern=r"^[^\x00=]*$")
_ARGV = cs.list_schema(_WORD, min_length=1)
_SECONDS = cs.float_schema(gt=0, le=7 * 86_400)
_GLOB = cs.no_info_after_validator_function(_glob, cs.str_schema(min_length=1, pattern=r"^[^\x00]*$"))
_FOLDER = cs.no_info_after_validator_function(_folder, _NAME)
_CHECK = _table(
    Check,
    required="run",
    run=_ARGV,
    timeout_s=_SECONDS,
    junit=_GLOB,
    env=cs.dict_schema(_NAME, _WORD),
    sandbox=cs.bool_schema(),
    hidden=cs.bool_schema(),
    cwd=cs.no_info_after_validator_function(_check_folder, _WORD),
    paths=cs.no_info_after_validator_function(_check_paths, cs.list_schema(_GLOB)),
    retries=cs.int_schema(ge=0, le=10),
    known_failures=cs.list_schema(cs.str_schema(min_length=1)),
    confine=cs.bool_schema(),
    may_write=cs.list_schema(cs.no_info_after_validator_function(_writable_path, _WORD)),
    may_connect=cs.bool_schema(),
)
_CONFIG = _table(
    Config,
    specs=cs.list_schema(_GLOB),
    exclude=cs.list_schema(_GLOB),
    require=cs.list_schema(_NAME),
    min_proof=cs.literal_schema(list(PROOFS)),
    prove=cs.literal_schema(list(get_args(ProveMode))),
    prove_timeout_s=_SECONDS,
    stale_ms=cs.int_schema(ge=0),
    ready_g=cs.float_schema(ge=0, le=1),
    identity=cs.literal_schema(["hashed", "plain"]),
    log_per_branch=cs.bool_schema(),
    checks=cs.dict_schema(_NAME, _CHECK),
    plugins=cs.dict_schema(_NAME, _table(_plugin, run=_ARGV, url=_WORD, mcp=_NAME, timeout_s=_SECONDS)),
    seal=_table(SealConfig, paths=cs.list_schema(_GLOB), hidden=cs.list_schema(_FOLDER)),
)


def _explain(error: ErrorDetails) -> str:
    place = error["loc"]
    key = ".".join(map(str, place)) or "tool.auditor"
    if error["type"] == "extra_forbidden":
        name = str(place[-1])
        if len(place) > 1 and name in Config._fields:
            return f'unknown key "{key}": move "{name}" above the first [table]'
        known = _TABLE_KEYS[str(place[0])] if len(place) > 1 else Config._fields
        hint = near_miss(name, known) or f"; the keys there are: {', '.join(known)}"
        return f'unknown key "{key}"{hint}'
    if error["type"] == "missing":
        return f'"{key}" is missing'
    if error["type"] in ("too_short", "string_too_short"):
        return f'"{key}" is empty'
    if error["type"] == "list_type" and place[-1] == "run":
        return f'"{key}" is an argument list, such as ["pytest", "-q"]: no shell runs it'
    complaint = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f'"{key}" {complaint.replace("dictionary", "table")}'


def parse_config(data: bytes, name: str, shown_as: str) -> Config | None:
    """The config in a file called `name`, or None for a pyproject.toml that has none."""
    shared = name == "pyproject.toml"
    if shared and b"auditor" not in data:
        return None
    import tomli

    try:
        table = tomli.loads(decode(data))
    except Unreadable as error:
        raise UsageError(f"{shown_as} {error}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{shown_as} is not valid TOML: {error}") from error
    if shared:
        tools = table.get("tool")
        if not isinstance(tools, dict) or "auditor" not in tools:
            return None
        table = tools["auditor"]
    try:
        config: Config = SchemaValidator(_CONFIG).validate_python(table)
    except ValidationError as error:
        raise UsageError(f"{shown_as}: " + "; ".join(map(_explain, error.errors()[:5]))) from error
    return config
