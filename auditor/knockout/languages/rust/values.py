"""Writes a value of a type, as far as its file shows how. A panic in its place would prove nothing."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import OTHER_TEXT
from auditor.knockout.languages.kit.helpers import Scope, scope_of
from auditor.knockout.languages.kit.names import reachable
from auditor.knockout.languages.kit.syntax import field, field_text, has_word, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import find_all
from auditor.knockout.languages.rust import syntax
from auditor.knockout.languages.rust.items import declaration_of

# By a pattern for the type: its empty value, and another. `TYPE` is its name, as it is written there.
_PLAIN_VALUES = {
    r"\(\)": ("()", "()"),
    r"[iu](?:\d+|size)": ("0", "1"),
    r"f32|f64": ("0.0", "1.0"),
    r"bool": ("false", "true"),
    r"&str": ('""', OTHER_TEXT),
    r"String": ("String::new()", f"String::from({OTHER_TEXT})"),
    r"&\[[^;]*\]": ("&[]", "&[]"),
    r"Box<dyn[\w:]*Error\b.*": (f"{OTHER_TEXT}.into()", f"{OTHER_TEXT}.into()"),
    r"(?:\w+::)*Duration": ("TYPE::from_secs(0)", "TYPE::from_secs(1)"),
    r"(?:\w+::)*Ordering": ("TYPE::Equal", "TYPE::Less"),
    r"(?:\w+::)*fmt::Result": ("Ok(())", "Ok(())"),
}
_HAS_DEFAULT = re.compile(r"(?:Hash|BTree)(?:Map|Set)|VecDeque|BinaryHeap|PhantomData")
_HOLDS_ONE = ("Box", "Rc", "Arc", "Mutex", "RwLock", "RefCell")
_DEEPEST = 6  # a type may hold itself


@dataclass(frozen=True)
class Values:
    """Each method gives an expression, or "" where there is none."""

    default_of: Callable[[Node], str]  # for a type that the file does not show
    avoided: Collection[str] = ()  # the variants that are not to be given, and the functions not to be called
    is_other: bool = False  # the real value is empty, so this one must not be
    depth: int = 0

    def of(self, type_node: Node) -> str:
        if self.depth > _DEEPEST:
            return ""
        inner = replace(self, depth=self.depth + 1)
        declared = declaration_of(type_node)
        if declared and declared.type != "type_item":
            return inner._of_declared(declared)
        if declared and not field(declared, "type_parameters"):
            return inner.of(required(declared, "type"))
        return self._plain(type_node) or inner._of_container(type_node) or self.default_of(type_node)

    def _shown(self) -> "Values":
        """Only what the file shows, and no default that may turn out to be missing."""
        return replace(self, default_of=lambda _: "")

    def _plain(self, type_node: Node) -> str:
        written = re.sub(r"'\w+|\s", "", text(type_node))
        for pattern, (empty, other) in _PLAIN_VALUES.items():
            if re.fullmatch(pattern, written):
                is_avoided = other.removeprefix("TYPE::") in self.avoided
                return (other if self.is_other and not is_avoided else empty).replace("TYPE", written)
        return ""

    def _of_container(self, type_node: Node) -> str:
        if type_node.type == "tuple_type":
            members = [self.of(member) for member in parts(type_node)]
            comma = "," if len(members) == 1 else ""
            return f"({', '.join(members)}{comma})" if all(members) else ""
        if type_node.type == "array_type" and field(type_node, "length"):
            element = self._plain(required(type_node, "element"))
            return _put_in(f"[%s; {field_text(type_node, 'length')}]", "" if "String" in element else element)
        if type_node.type == "reference_type":
            # What the file does not show may have no size.
            return _put_in("Box::leak(Box::new(%s))", self._shown().of(required(type_node, "type")))
        name = syntax.last_name(type_node)
        held = syntax.type_arguments(type_node)
        if _HAS_DEFAULT.fullmatch(name):
            return "Default::default()"
        if not held:
            return ""
        if name == "Option":
            return (self.is_other and _put_in("Some(%s)", self._shown().of(held[0]))) or "None"
        if name == "Vec":
            return (self.is_other and _put_in("vec![%s]", self._shown().of(held[0]))) or "Vec::new()"
        if name == "Result":
            return self._of_result(held)
        return _put_in(f"{field_text(type_node, 'type')}::new(%s)", self.of(held[0])) if name in _HOLDS_ONE else ""

    def _of_result(self, held: list[Node]) -> str:
        value = self.of(held[0])
        if self.is_other and value == "()" and len(held) > 1:
            return _put_in("Err(%s)", self._shown().of(held[1])) or "Ok(())"
        return _put_in("Ok(%s)", value)

    def _of_declared(self, declared: Node) -> str:
        name = name_of(declared)
        if not self.is_other and self._can_call_new(declared):
            return f"{name}::new()"  # it keeps the type's own rules
        # A generic field's type has another name, or none, where the value is written.
        values = self._shown() if field(declared, "type_parameters") else self
        if declared.type == "struct_item":
            return values._filled(name, field(declared, "body"))
        variants = parts(field(declared, "body"))
        variants.sort(key=lambda variant: (name_of(variant) in self.avoided, field(variant, "body") is not None))
        filled = (values._filled(f"{name}::{name_of(variant)}", field(variant, "body")) for variant in variants)
        return next(filter(None, filled), "")

    def _can_call_new(self, declared: Node) -> bool:
        """Not if it may lead back to the function that is emptied."""
        new = _plain_new_of(declared)
        if new is None:
            return False
        functions = scope_of((name_of(node), node) for node in find_all(declared.parent or declared, "function_item"))
        called = reachable([new], lambda node: _called_by(node, functions))
        return not any(name_of(node) in self.avoided for node in called)

    def _filled(self, name: str, body: Node | None) -> str:
        if body is None:
            return name
        if body.type == "ordered_field_declaration_list":
            values = [self.of(member) for member in body.children_by_field_name("type")]
            return f"{name}({', '.join(values)})" if all(values) else ""
        named = {name_of(member): self.of(required(member, "type")) for member in parts(body)}
        listed = ", ".join(f"{member}: {value}" for member, value in named.items())
        return f"{name} {{ {listed} }}" if all(named.values()) else ""


def _put_in(pattern: str, value: str) -> str:
    return pattern.replace("%s", value) if value else ""


def _called_by(function: Node, functions: Scope) -> list[Node]:
    return [node for name in syntax.names_in([function]) for node in functions.get(name, ())]


def _plain_new_of(declared: Node) -> Node | None:
    name = name_of(declared)
    blocks = [node for node in parts(declared.parent) if field_text(node, "type") == name and not field(node, "trait")]
    for member in (member for block in blocks for member in parts(field(block, "body"))):
        is_plain = not parts(field(member, "parameters")) and not has_word(member, "function_modifiers")
        if name_of(member) == "new" and is_plain and field_text(member, "return_type") in ("Self", name):
            return member
    return None
