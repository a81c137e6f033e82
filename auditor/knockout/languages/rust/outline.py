"""Cuts a file into its definitions."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from auditor.knockout.languages.kit.functions import with_body
from auditor.knockout.languages.kit.names import unique
from auditor.knockout.languages.kit.recovery import with_unread_code
from auditor.knockout.languages.kit.syntax import field, line_of, parts, required, text
from auditor.knockout.languages.rust import bodies, emptying, syntax
from auditor.knockout.languages.rust.items import Item, imported_paths, items_in
from auditor.knockout.languages.rust.paths import role
from auditor.knockout.languages.rust.tests import tests_in
from auditor.knockout.languages.shape import Definition, Outline

_VALUES = ("const_item", "static_item", "macro_definition")
_DECLARATIONS = ("struct_item", "enum_item", "union_item", "type_item", "trait_item", "function_signature_item")
_LONGEST_NAME = 60


def outline(path: str, source: bytes) -> Outline:
    items = items_in(source, role(path) == "test")
    kinds = ("function_item", "macro_invocation", *_VALUES, *_DECLARATIONS)
    code = [item for item in items if item.kind in kinds and not item.is_test_code]
    definitions = [_definition(item, name) for item, name in zip(code, _unique_names(code), strict=True)]
    root, gaps = syntax.read(source)
    found = Outline(syntax.digest([root]), definitions, tests_in(items), _imports(items))
    return with_unread_code(found, source, gaps)


def _plain_name(item: Item) -> str:
    name = item.name
    if item.kind == "macro_invocation":
        name = " ".join(syntax.tokens([item.node])[:_LONGEST_NAME]).replace(" ! ", "!").replace(".", "")
    return ".".join([*(holder.name for holder in item.holders), name[:_LONGEST_NAME]])


def _unique_names(items: Sequence[Item]) -> list[str]:
    """A type may have `from` several times. Its trait tells each apart, whatever their order in the file."""
    plain_names = [_plain_name(item) for item in items]
    counts = Counter(plain_names)
    names = []
    for item, name in zip(items, plain_names, strict=True):
        needs_trait = counts[name] > 1 and item.trait
        names.append(f"{name}#{''.join(syntax.tokens([item.trait]))}" if needs_trait else name)
    return list(unique(names))


def _called_as(item: Item) -> tuple[str, ...]:
    names = [item.name]
    if item.owner:
        names.append(item.owner.name)
    if item.trait:
        names.append(syntax.last_name(item.trait))
    return tuple(names)


def _definition(item: Item, name: str) -> Definition:
    node = item.node
    base = Definition("declaration", name, line_of(node), item.start, item.end, called_as=_called_as(item))
    if item.kind == "function_item":
        return _function(item, base)
    work = [child for child in node.children if child.type != "visibility_modifier"]
    if item.kind == "trait_item":  # what it holds are definitions of their own
        work.remove(required(node, "body"))
    if item.kind == "macro_invocation":
        base = base._replace(kind="statement", called_as=())
    elif item.kind == "macro_definition":
        base = base._replace(kind="value")
    elif item.kind in _VALUES and (value := field(node, "value")):
        base = base._replace(kind="value", constant=text(value) if bodies.is_data(value) else "")
        return base._replace(digest=syntax.digest([value]), mentions=frozenset(syntax.names_in([value])))
    work += item.attributes
    return base._replace(digest=syntax.digest(work, own_name=item.name), mentions=frozenset(syntax.names_in(work)))


def _function(item: Item, base: Definition) -> Definition:
    body = required(item.node, "body")
    parameters = parts(required(item.node, "parameters"))
    patterns = [field(parameter, "pattern") for parameter in parameters]
    mentions = syntax.names_in([child for child in item.node.children if child != required(item.node, "name")])
    if item.owner and "Self" in mentions:
        mentions.add(item.owner.name)
    routes = [route for mark in item.marks for route in mark.split('"')[1:2] if route.startswith("/")]
    function = base._replace(
        kind="function",
        called_as=(*base.called_as, *routes),
        mentions=frozenset(mentions),
        empty_value=emptying.ending(item).phrase,
    )
    function = with_body(function, bodies.body_of(item), partial(syntax.digest, [*patterns, body]))
    return function._replace(is_interface=bool(function.stub and item.owner and item.owner.kind == "trait_item"))


def _imports(items: Sequence[Item]) -> list[str]:
    """The crate's root comes last: code can get to all of its crate without a `use`."""
    imports: list[str] = []
    for item in items:
        if item.kind == "use_declaration":
            imports += imported_paths(item.node)
        elif item.kind == "mod_item" and field(item.node, "body") is None:
            imports.append("::".join(["self", *item.modules, item.name]))
    return list(dict.fromkeys([*imports, "crate"]))
