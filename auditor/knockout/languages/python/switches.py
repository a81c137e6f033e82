"""Puts guarded switches at the top of functions, so that one copy of a file serves for every knock-out."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from tree_sitter import Node

from auditor.knockout.languages.kit.edits import edited
from auditor.knockout.languages.kit.walks import ancestors
from auditor.knockout.languages.python import editing, emptying, names, syntax
from auditor.knockout.languages.python.digests import digest_of_work
from auditor.knockout.languages.python.editing import STEP
from auditor.knockout.languages.python.rewriting import gone_members, gone_names
from auditor.knockout.languages.shape import Knockout, OldText

_RUNTIME_FILE = "python_switches.py"

# It needs no environment and no `open`. The files of one process share one module.
_LOADER = """\
def _auditor_load():
    import sys
    from importlib.machinery import SourceFileLoader
    if {module!a} not in sys.modules:
        module = type(sys)({module!a})
        exec(SourceFileLoader({module!a}, {runtime!a}).get_data({runtime!a}), vars(module))
        module.switches = module.Switches({control!a})
        sys.modules.setdefault({module!a}, module)
    module = sys.modules[{module!a}]
    module.switches.record({number})
    return module.switches.is_on, module._AuditorBlank
_auditor_is_on, _AuditorBlank = _auditor_load()
del _auditor_load"""

# An async generator has no `yield from`, and a context manager needs its errors passed in.
_ASYNC_YIELD_FROM = """\
_auditor_items = {call}
_auditor_step = _auditor_items.asend(None)
while True:
    try:
        _auditor_item = await _auditor_step
    except StopAsyncIteration:
        break
    try:
        _auditor_step = _auditor_items.asend((yield _auditor_item))
    except BaseException as _auditor_error:
        _auditor_step = _auditor_items.athrow(_auditor_error)
return"""


def can_switch(source: bytes, knockout: Knockout) -> bool:
    if knockout.kind == "empty":
        return True
    new = syntax.node_of(source, knockout.definition)
    old = syntax.node_of(knockout.old.source, knockout.old.definition)
    if syntax.is_async(old) != syntax.is_async(new) or syntax.is_generator(old) != syntax.is_generator(new):
        return False
    if not set(syntax.parameters(old)) <= set(syntax.parameters(new)):
        return False
    if digest_of_work(syntax.statements(old)) == digest_of_work(syntax.statements(new)):
        return False  # the change is in the header, which a switch leaves as it is
    needed = names.outside_names(old)
    # The old body runs inside the new one, whose variables would hide those of the file.
    if needed & names.local_names(new):
        return False
    if needed & (_enclosing_names(old) ^ _enclosing_names(new)):
        return False
    return not gone_names(needed, knockout.old.source, source) and not gone_members(old, new)


def _enclosing_names(function: Node) -> set[str]:
    holders = [holder for holder in ancestors(function) if holder.type == "function_definition"]
    return {name for holder in holders for name in names.local_names(holder)}


def with_switches(
    path: str, source: bytes, file_number: int, knockouts: Mapping[int, Knockout], control: Path
) -> bytes:
    guards: dict[Node, list[bytes]] = defaultdict(list)
    for number, knockout in knockouts.items():
        function = syntax.node_of(source, knockout.definition)
        if knockout.kind == "empty":
            lines = [emptying.ending(function).code.encode()]
        else:
            lines = _run_old_body(knockout.old, editing.body_indent(source, function) + STEP)
        guards[function].append(f"if _auditor_is_on({number}):".encode())
        guards[function] += [STEP + line for line in lines]
    edits = [editing.at_top_of_file(source, _install_runtime(control.absolute(), file_number))]
    for function, lines in guards.items():
        edits += editing.at_top_of_body(source, function, lines)
    return edited(source, edits)


def _install_runtime(control: Path, file_number: int) -> bytes:
    """Returns the code that loads it."""
    runtime = control / _RUNTIME_FILE
    runtime.write_bytes(editing.shipped_text("runtime.py") + editing.shipped_text("blank.py"))
    module = "_auditor_switches_" + hashlib.sha256(bytes(control)).hexdigest()[:12]
    return _LOADER.format(module=module, runtime=str(runtime), control=str(control), number=file_number).encode()


def _run_old_body(old: OldText, indent: bytes) -> list[bytes]:
    """As an inner function, so that its variables do not become those of the new body."""
    function = syntax.node_of(old.source, old.definition)
    body = editing.old_body(old, indent + STEP)
    call = f"_auditor_old({', '.join(syntax.parameter_names(function))})"
    header = f"async def {call}:" if syntax.is_async(function) else f"def {call}:"
    if syntax.is_async(function) and syntax.is_generator(function):
        ending = _ASYNC_YIELD_FROM.format(call=call)
    elif syntax.is_async(function):
        ending = f"return await {call}"
    elif syntax.is_generator(function):
        ending = f"return (yield from {call})"
    else:
        ending = f"return {call}"
    return [header.encode(), STEP + body, *ending.encode().splitlines()]
