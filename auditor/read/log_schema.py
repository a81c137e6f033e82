"""The reader's validators, derived from the declarations in `model/log_format.py`.

They are built with pydantic-core alone, since importing pydantic would slow every `audit` and every hook.
"""

from typing import Any, Literal, get_args, get_origin, get_type_hints

from pydantic_core import SchemaValidator
from pydantic_core import core_schema as cs
from typing_extensions import is_typeddict

from auditor.model.entry import LOG_VERSION
from auditor.model.log_format import LogLine
from auditor.read.clock import FIRST_MS, LAST_MS

_SCALARS: dict[type, cs.CoreSchema] = {
    str: cs.str_schema(),
    int: cs.int_schema(),
    float: cs.float_schema(),
    bool: cs.bool_schema(),
}

# Limits that a type cannot state.
_NARROWER: dict[str, cs.CoreSchema] = {
    "task": cs.str_schema(min_length=1),
    "twin": cs.list_schema(cs.int_schema(ge=1), min_length=2, max_length=2),
}

# A malformed value in one of these makes its line unreadable. In any other field it is only left out, because the
# first release passes over that field, and all releases must count the same lines. So this set never grows.
_MUST_BE_WELL_FORMED = {
    *("id", "task", "wording", "twin", "list", "reason", "stage", "pointers", "query", "documents", "withdrawn"),
    *("check", "definition", "outcome", "tree", "tasks", "verdict", "reproduced"),
    *("checks", "tests", "files", "repros", "receipt", "isolated", "completes"),
    *("wordings", "require", "hidden", "paths", "sealed_tests", "uncollected"),
}


def _schema_of(hint: Any) -> cs.CoreSchema:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if is_typeddict(hint):
        fields = {}
        for name, field_hint in get_type_hints(hint).items():
            fields[name] = cs.typed_dict_field(_schema_of(field_hint), required=name in hint.__required_keys__)
        return cs.typed_dict_schema(fields)
    origin = get_origin(hint)
    arguments = get_args(hint)
    if origin is Literal:  # any value of its type is read, since a later release may know more of them
        return _SCALARS[type(arguments[0])]
    if origin is list:
        return cs.list_schema(_schema_of(arguments[0]))
    if origin is dict:
        return cs.dict_schema(_schema_of(arguments[0]), _schema_of(arguments[1]))
    raise TypeError(f"the log reader has no schema for a field of type {hint}")


def _optional_field(name: str, hint: Any) -> cs.TypedDictField:
    schema = _NARROWER.get(name) or _schema_of(hint)
    if name not in _MUST_BE_WELL_FORMED:
        schema = cs.with_default_schema(schema, on_error="omit")
    return cs.typed_dict_field(schema, required=False)


def _validator(fields: dict[str, cs.TypedDictField]) -> SchemaValidator:
    return SchemaValidator(cs.typed_dict_schema(fields, config=cs.CoreConfig(strict=True)))


def _declared_fields() -> dict[str, Any]:
    hints: dict[str, Any] = {}
    for line_type in get_args(LogLine):
        hints.update(get_type_hints(line_type))
    return hints


EVENTS: list[str] = [get_args(line_type.__annotations__["event"])[0] for line_type in get_args(LogLine)]

_DETAIL_FIELDS = {
    name: _optional_field(name, hint) for name, hint in _declared_fields().items() if name not in ("v", "ts", "event")
}
_HEAD_FIELDS = {
    "v": cs.typed_dict_field(cs.literal_schema([LOG_VERSION])),
    "id": cs.typed_dict_field(cs.str_schema()),
    "ts": cs.typed_dict_field(cs.int_schema(ge=FIRST_MS, le=LAST_MS)),
    "event": cs.typed_dict_field(cs.literal_schema(EVENTS)),
}

# Nearly every line is one that we wrote, and this reads it in one call.
OUR_LINE = _validator(_DETAIL_FIELDS | _HEAD_FIELDS)
# For a line whose version, time and event are spelled in another way, and are read apart.
DETAILS = _validator(_DETAIL_FIELDS)
