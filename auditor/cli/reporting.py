"""Prints a report in one format, and writes it to files in others."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import click

from auditor.cli.options import format_option, now_option, screen, verbose_option
from auditor.errors import UsageError
from auditor.model.entry import LIST_NAME
from auditor.model.report import Interrupted, Report
from auditor.read.config import CONFIG_NAMES
from auditor.read.files import inside
from auditor.read.log import LOG_FILE
from auditor.read.project import find_project
from auditor.render.terminal import Screen
from auditor.render.text import render_text
from auditor.system import git

_REPORT_FORMATS = ("markdown", "html", "sarif", "github")  # besides text and JSON
_PROOF_FORMATS = (*_REPORT_FORMATS, "brief")


class OutputFile(NamedTuple):
    format_name: str
    path: Path


def _output_file(formats: Sequence[str], value: str) -> OutputFile:
    """Checked before any work is done, since a replay is slow."""
    format_name, _, name = value.partition("=")
    if format_name.lower() not in formats or not name:
        raise ValueError(f"give FORMAT=FILE, where FORMAT is one of {', '.join(formats)}")
    path = Path(os.path.abspath(name))
    root = find_project(".").root
    if path.is_relative_to(root) and inside(root, path) is None:
        raise ValueError(f"{name} is a link that leads out of the project")
    if path.name.lower() in (LIST_NAME, *CONFIG_NAMES, "-") or LOG_FILE.fullmatch(path.name):
        raise ValueError(f"a report cannot go to {name}; name a file of its own, or print it with --format")
    must_be_writable = path if path.exists() else path.parent
    if path.is_dir() or not os.access(must_be_writable, os.W_OK):
        raise ValueError(f"{name} cannot be written")
    return OutputFile(format_name.lower(), path)


def _with_options(command: Callable[..., Any], more_formats: Sequence[str]) -> Callable[..., Any]:
    def output_file(value: str) -> OutputFile:
        return _output_file(("text", "json", *more_formats), value)

    help_text = "Also write the report to FILE in that format. May be repeated."
    output_option = click.option(
        "--output", "outputs", type=output_file, multiple=True, metavar="FORMAT=FILE", help=help_text
    )
    command = now_option(command)
    command = output_option(command)
    command = format_option(*more_formats)(command)
    return verbose_option(command)


def report_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return _with_options(command, _REPORT_FORMATS)


def proof_report_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return _with_options(command, _PROOF_FORMATS)


def _repository_prefix(root: Path) -> str:
    """What leads from the repository's root to the project's."""
    top = git.top_level(root)
    if top is None or top == root:
        return ""
    return f"{root.relative_to(top).as_posix()}/"


def _render(report: Report, format_name: str, where: Screen, verbose: bool) -> str:
    """Only the format that is asked for is loaded."""
    if format_name == "text":
        return render_text(report, where, verbose)
    if format_name == "json":
        from auditor.render.json import render_json

        return render_json(report)
    if format_name == "markdown":
        from auditor.render.markdown import render_markdown

        return render_markdown(report, verbose)
    if format_name == "html":
        from auditor.render.page import render_page

        return render_page(report)
    if format_name == "brief":
        from auditor.commands.brief import brief

        return brief(report)
    prefix = _repository_prefix(report.root)
    if format_name == "sarif":
        from auditor.render.sarif import render_sarif

        return render_sarif(report, prefix)
    from auditor.render.github import render_github

    return render_github(report, prefix)


def publish(report: Report, format_name: str, outputs: Sequence[OutputFile], verbose: bool) -> None:
    for output in outputs:
        text = _render(report, output.format_name, Screen(Path.cwd()), verbose)
        output.path.write_text(f"{text}\n", encoding="utf-8")
    print(_render(report, format_name, screen(), verbose), flush=True)  # click would search it all for colours


@contextmanager
def publishing_if_interrupted(format_name: str, outputs: Sequence[OutputFile], verbose: bool) -> Iterator[None]:
    """The command still ends as one that was interrupted."""
    try:
        yield
    except Interrupted as interrupted:
        with suppress(OSError, UsageError):  # the terminal may be what has gone
            publish(interrupted.report, format_name, outputs, verbose)
        raise
