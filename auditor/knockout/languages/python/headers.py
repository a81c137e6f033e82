"""Which parts of a class's first line bring behaviour, and which only declare data or a type."""

import re
from functools import lru_cache

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field, name_of, parts, text
from auditor.knockout.languages.kit.walks import find_all, top_statement
from auditor.knockout.languages.python import syntax

_PLAIN_DECORATOR = re.compile(r"dataclass|final|runtime_checkable|unique|define|frozen|mutable|attrs|s")
_OPTIONS_WITH_BEHAVIOUR = ("frozen", "order", "unsafe_hash")
_PLAIN_BASE = re.compile(
    r"object|str|int|ABC|ABCMeta|Protocol|Generic|TypedDict|NamedTuple|namedtuple|BaseModel|RootModel|BaseSettings"
    r"|Struct|(?:Int|Str)?(?:Enum|Flag)|(?:Text|Integer)Choices|\w*(?:Error|Exception|Warning)"
)


def running_parts(node: Node) -> list[Node]:
    """Of its decorators, its bases and its metaclass."""
    decorators = [part for part in syntax.decorators(node) if _decorator_runs(part)]
    return decorators + [base for base in _bases_and_metaclass(node) if not _is_plain(base, node)]


def without_running_parts(node: Node) -> str:
    """What only declares data stays. Without its `@dataclass`, any use of a class would crash."""
    running = running_parts(node)
    kept = filter(_is_plain_decorator, syntax.decorators(node))
    decorators = [syntax.callee(part) if part in running else text(part) for part in kept]  # `callee` has no options
    bases = ", ".join(text(base) for base in _bases_and_metaclass(node) if base not in running)
    name = name_of(node) + text(field(node, "type_parameters"))
    first_line = f"class {name}({bases}):" if bases else f"class {name}:"
    return "".join(f"@{decorator}\n" for decorator in decorators) + first_line


def _is_plain_decorator(decorator: Node) -> bool:
    return bool(_PLAIN_DECORATOR.fullmatch(syntax.last_name(decorator)))


def _decorator_runs(decorator: Node) -> bool:
    if not _is_plain_decorator(decorator):
        return True
    return any(text(syntax.keyword(decorator, option)) == "True" for option in _OPTIONS_WITH_BEHAVIOUR)


def _bases_and_metaclass(node: Node) -> list[Node]:
    given = parts(field(node, "superclasses"))
    return [part for part in given if part.type != "keyword_argument" or name_of(part) == "metaclass"]


@lru_cache(maxsize=16)
def _classes_in(root: Node | None) -> dict[str, Node]:
    return {
        name_of(node): node for node in map(syntax.without_decorators, parts(root)) if node.type == "class_definition"
    }


def _is_plain(base: Node, child: Node) -> bool:
    name = syntax.last_name(base)
    if _PLAIN_BASE.fullmatch(name):
        return True
    # An interface or a model of this file hands down no code.
    parent = _classes_in(top_statement(child).parent).get(name)
    if parent is None or parent.start_byte >= child.start_byte:
        return False
    return not any(map(_does_work, find_all(parent, "function_definition"))) and not running_parts(parent)


def _does_work(method: Node) -> bool:
    return any(statement.type != "raise_statement" for statement in syntax.statements(method))
