"""How a function is emptied that Python itself relies on: a decorator, or a method such as `__new__`.

An empty value would stop its file from loading, or fail every test of what it merely wraps. So it gets out of the way.
"""

from functools import lru_cache

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Ending
from auditor.knockout.languages.kit.syntax import field, name_of, parts, text
from auditor.knockout.languages.kit.walks import find_all, top_statement
from auditor.knockout.languages.python import syntax

_DELEGATING = ("__new__", "__init_subclass__", "__getattribute__", "__setattr__", "__delattr__")
_NAMES_OF_THE_DECORATED = ("func", "fn", "function", "f", "cls", "klass", "handler")


_BY_NAME = {
    "__prepare__": Ending("return {}", "returns {}"),
    "__mro_entries__": Ending("return ()", "returns ()"),
    "__next__": Ending("raise StopIteration", "yields nothing"),
    "__anext__": Ending("raise StopAsyncIteration", "yields nothing"),
}


def hook_ending(function: Node) -> Ending | None:
    name = name_of(function)
    holder = syntax.class_of(function)
    if holder and name in _BY_NAME:
        return _BY_NAME[name]
    if holder and name == "__class_getitem__":
        return Ending(f"return {syntax.parameter_names(function)[0]}", "returns its class")
    if holder and (call := _call_to_parent(function, holder)):
        return Ending(f"return {call}", "only calls its parent")
    if decorated := _decorated_by(function):
        return Ending(f"return {decorated}", "returns its argument unchanged")
    if any(map(_decorated_by, _inner_functions_returned_by(function))):
        return Ending("return lambda decorated: decorated", "returns a decorator that does nothing")
    return None


def _call_to_parent(method: Node, holder: Node) -> str:
    name = name_of(method)
    is_metaclass = any(base == "type" or base.endswith("Meta") for base in syntax.bases(holder))
    if name == "__init__":  # where that call is all its work, it has to go too
        return _own_plain_call(method) if len(syntax.statements(method)) > 1 else ""
    if name not in _DELEGATING and not (is_metaclass and name == "__call__"):
        return ""
    given = syntax.parameters(method)
    if name == "__new__":
        given = given[:4] if is_metaclass else given[:1]  # the class, then a new class's name, bases and namespace
    elif name == "__init_subclass__":
        given = []
    else:
        given = given[1:]
    return _own_plain_call(method) or f"super().{name}({', '.join(given)})"


def _own_plain_call(method: Node) -> str:
    """Its own call to its parent shows what that takes. It will do if it only hands parameters on, as they came."""
    parameters = syntax.parameters(method)
    if ".pop(" in text(method):
        return ""
    for call in syntax.own_nodes(method, "call"):
        given = [text(field(argument, "value") or argument) for argument in parts(field(call, "arguments"))]
        is_to_parent = not syntax.callee(call).startswith(("self.", "cls."))
        if is_to_parent and syntax.last_name(call) == name_of(method) and set(given) <= set(parameters):
            return text(call)
    return ""


def _inner_functions_returned_by(function: Node) -> list[Node]:
    """Nothing, if it may also return something else."""
    inner = {name_of(node): node for node in syntax.own_nodes(function, "function_definition")}
    returned = [text(value) for value in syntax.returned_by(function)]
    return [inner[name] for name in returned] if set(returned) <= inner.keys() else []


@lru_cache(maxsize=16)
def _bare_decorators_in(root: Node | None) -> set[str]:
    used = [parts(decorator)[0] for decorator in find_all(root, "decorator")] if root else []
    return {syntax.last_name(expression) for expression in used if expression.type != "call"}


def _decorated_by(function: Node) -> str:
    """The name of its one parameter, if it is a decorator."""
    parameters = syntax.parameters(function)
    if syntax.class_of(function):
        parameters = parameters[1:]
    if len(parameters) != 1 or not parameters[0].isidentifier():
        return ""
    [decorated] = parameters
    calls = [call for inner in _inner_functions_returned_by(function) for call in find_all(inner, "call")]
    wraps_it = decorated in map(syntax.callee, calls)
    returned = {text(value) for value in syntax.returned_by(function)}
    registers_it = returned == {decorated} and decorated in _NAMES_OF_THE_DECORATED
    is_used_as_one = bool(returned) and name_of(function) in _bare_decorators_in(top_statement(function).parent)
    return decorated if wraps_it or registers_it or is_used_as_one else ""
