"""Fills in what every language says alike about a function."""

from collections.abc import Callable, Collection

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Body
from auditor.knockout.languages.kit.incidental import incidental_kind, logging_in
from auditor.knockout.languages.kit.stubs import notes, stub_kind
from auditor.knockout.languages.shape import Definition


def with_body(function: Definition, body: Body, digest_without: Callable[[Collection[Node]], str]) -> Definition:
    """`digest_without` gives the function's digest, as if those statements were not there."""
    digest = digest_without(())
    logging = logging_in(body)
    stub = stub_kind(body)
    only_fails = all(map(body.dialect.failure_of, body.statements))
    return function._replace(
        # A base class's method that does real work is behaviour like any other.
        is_interface=function.is_interface and bool(stub or only_fails or body.returns_constant),
        digest=digest,
        digest_without_logging=digest_without(logging) if logging else digest,
        takes_arguments=bool(body.parameters) and not body.receiver,
        stub=stub,
        stub_text=notes(body) if stub else "",
        constant=body.returned if body.returns_constant else "",
        incidental=incidental_kind(body),
    )
