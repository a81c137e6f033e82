"""Keeps parsed task lists from one `audit` to the next. Logs, the config and verdicts are never kept.

A project has one file in the user's cache, with a line for each list: a checksum, a key, and the list as JSON.
A line that is missing or damaged only means that its list is parsed again.
"""

import hashlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args

from pydantic_core import SchemaSerializer, SchemaValidator, ValidationError
from pydantic_core import core_schema as cs

from auditor.model.snapshot import Problem
from auditor.model.task import Tag, TagKind, Task
from auditor.read.task_list import ParsedList, parse_list_file
from auditor.system import cache

_NAMESPACE = "lists"
_PACKAGE = Path(__file__).parents[1]
_DIGEST_LENGTH = 64


def _record(kind: type[tuple[Any, ...]], *fields: cs.CoreSchema) -> cs.CoreSchema:
    """A named tuple, as a JSON array. `tuple.__new__` builds one in half the time that its class takes."""
    return cs.no_info_after_validator_function(partial(tuple.__new__, kind), cs.tuple_schema(list(fields)))


def _tuple_of(item: cs.CoreSchema) -> cs.CoreSchema:
    return cs.tuple_schema([item], variadic_item_index=0)


_TEXT = cs.str_schema()
_NUMBER = cs.int_schema()
_FLAG = cs.bool_schema()
_TAG = _record(Tag, cs.literal_schema(list(get_args(TagKind))), _TEXT)
_TASK_FIELDS: dict[str, cs.CoreSchema] = {
    "id": _TEXT,
    "label": _TEXT,
    "line": _NUMBER,
    "title": _TEXT,
    "ticked": _FLAG,
    "optional": _FLAG,
    "wording": _TEXT,
    "context": _TEXT,
    "tags": _tuple_of(_TAG),
    "children": _tuple_of(_NUMBER),
    "markdown": _TEXT,
}
_TASK = _record(Task, *(_TASK_FIELDS[name] for name in Task._fields))
_PROBLEM = _record(Problem, _TEXT, cs.nullable_schema(_NUMBER), _TEXT, _TEXT, _TEXT)
_PARSED_LIST = cs.tuple_schema([cs.list_schema(_TASK), cs.list_schema(_PROBLEM)])
_READER = SchemaValidator(_PARSED_LIST)
_WRITER = SchemaSerializer(_PARSED_LIST)


def _digest(*parts: bytes | memoryview) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest().encode()


def _parser_digest() -> bytes:
    """Of all that can change how a list is parsed: our own source, Python, and the install of the Markdown parser."""
    parts = [sys.version.encode()]
    for folder in ("model", "read"):
        for source in sorted((_PACKAGE / folder).rglob("*.py")):
            parts.append(source.read_bytes())
    markdown_parser = find_spec("pyromark")  # asking it for its version would mean loading it
    assert markdown_parser and markdown_parser.origin
    parts.append(repr((markdown_parser.origin, os.stat(markdown_parser.origin).st_mtime_ns)).encode())
    return _digest(*parts)


def _whole_lines(name: str) -> dict[bytes, bytes]:
    """The lines whose checksum fits, by their keys."""
    lines = {}
    for line in cache.lines(_NAMESPACE, name):
        checksum = line[:_DIGEST_LENGTH]
        if checksum == _digest(memoryview(line)[_DIGEST_LENGTH:]):
            key = line[_DIGEST_LENGTH : 2 * _DIGEST_LENGTH]
            lines[key] = line
    return lines


class ListCache:
    def __init__(self, root: Path, scopes: Sequence[str]) -> None:
        self._name = cache.key(root, *scopes)
        self._parser = _parser_digest()
        self._stored = _whole_lines(self._name)
        self._kept: dict[bytes, bytes] = {}
        self._room = cache.MOST_BYTES

    def parse(self, data: bytes, path: str) -> ParsedList:
        """Gives what `parse_list_file` gives."""
        key = _digest(self._parser, path.encode(), b"\0", data)
        if line := self._stored.get(key):
            with suppress(ValidationError):
                stored: ParsedList = _READER.validate_json(line[2 * _DIGEST_LENGTH :])
                self._keep(key, line)
                return stored
        parsed = parse_list_file(data, path)
        content = key + _WRITER.to_json(parsed) + b"\n"
        self._keep(key, _digest(content) + content)
        return parsed

    def _keep(self, key: bytes, line: bytes) -> None:
        if len(line) <= self._room:
            self._room -= len(line)
            self._kept[key] = line

    def save(self) -> None:
        """Keeps only the lists that were asked for, so their older versions do not pile up."""
        if self._kept != self._stored:
            cache.put(_NAMESPACE, self._name, *self._kept.values())
