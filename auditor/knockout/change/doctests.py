"""Rust code that a doctest may check, where no check runs doctests. nextest never does."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from auditor.act.test_runners.cargo_command import command_of
from auditor.knockout.change.files import Files
from auditor.knockout.languages.rust.test_code import names_in_doctests
from auditor.knockout.languages.shape import Outline
from auditor.knockout.wording.naming import own_name
from auditor.model.config import Config
from auditor.read.files import Unreadable


def used_by_doctests(files: Files, outlines: Mapping[str, Outline]) -> Collection[str]:
    """The names in the project's doctests, and those that these lead to in the outlined files."""
    definitions = [found for path in outlines if path.endswith(".rs") for found in outlines[path].definitions]
    names: set[str] = set()
    for path in files.now if definitions else ():
        if path.endswith(".rs"):
            with suppress(Unreadable):  # then it was not compiled either
                names |= names_in_doctests(files.content(files.now, path))
    while used := [found for found in definitions if own_name(found) in names]:
        definitions = [found for found in definitions if own_name(found) not in names]
        names.update(name for found in used for name in found.mentions)
    return names


def some_check_runs_doctests(config: Config) -> bool:
    names = [name for name in config.require or config.checks if name in config.checks and not config.is_hidden(name)]
    commands = [command_of(config.checks[name].run) for name in names]
    return any(command.runs_doctests for command in commands if command)
