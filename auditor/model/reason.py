"""Why proving says what it says. `render/reasons.py` has the English for each code."""

from collections.abc import Mapping
from typing import NamedTuple


class Reason(NamedTuple):
    code: str
    args: Mapping[str, object]  # each is text, a number, a list, or another Reason

    @property
    def innermost(self) -> "Reason":
        inner = self.args.get("reason")
        return inner.innermost if isinstance(inner, Reason) else self


def because(code: str, /, **args: object) -> Reason:
    return Reason(code, args)
