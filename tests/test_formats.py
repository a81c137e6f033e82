import json
import random
import re

import pyromark
import pytest
from sample import Sample
from test_schemas import validate

from auditor.render.inert import prose

HOSTILE = "a|b \\| <b>x</b> [l](u) `` @all {0} 5% ##[error] ::stop"


@pytest.fixture
def app(project):
    """A project below the repository's root, whose words try to be markup."""
    app = Sample(project.root / "app")
    app.configure(tests=f"print('::error::boom'); print({HOSTILE!r}); exit(1)")
    app.tasks("- [x] T1 a|b \\| <b>x</b> [l](u) `` {0} 5% ##[error]", path="specs/a, b:%/tasks.md")
    return app


def test_one_run_prints_text_and_writes_every_other_format(app, tmp_path):
    names = ["json", "markdown", "sarif", "github"]
    done = app.cli("gate", *(f"--output={name}={tmp_path / name}" for name in names))
    assert done.returncode == 1
    assert app.started() == ["tests"]
    assert (
        done.stdout.splitlines()[-1]
        == "Gate: block, on E-2 replay, A-1 silent closure (1 task). No task was proved in this run."
    )
    assert not re.search(r"^\s*::|##\[", done.stdout, re.MULTILINE)
    assert all("block" in (tmp_path / name).read_text() for name in names)


@pytest.mark.parametrize("command", ["health", "gate"])
def test_json_fits_its_schema(app, command):
    app.write("auditor.toml", app.read("auditor.toml") + '[plugins.p]\nrun = ["true"]\n')
    validate(command, app.json(command))


@pytest.mark.parametrize("output", ["sarif", "pdf=x", "json=no/such/folder/x", "json=link", "json=tasks.log"])
def test_a_bad_output_is_refused_before_any_check_runs(app, tmp_path, output):
    (app.root / "link").symlink_to(tmp_path / "outside")
    assert app.cli("gate", "--output", output).returncode == 2
    assert app.started() == []


def test_markdown_keeps_text_as_text(app):
    html = pyromark.html(app.cli("audit", "--format", "markdown").stdout, options=pyromark.Options.ENABLE_TABLES)
    assert html.count("<td>") == 6
    assert "&lt;b&gt;x&lt;/b&gt; [l](u) ``" in html
    assert "<b>" not in html
    assert "<a " not in html


def test_markdown_leaves_plain_words_plain():
    assert prose("no test calls run_job, see `auditor init`.") == "no test calls ` run_job, ` see ` auditor init `."


def test_nothing_outside_a_code_span_is_markup_a_link_or_a_mention():
    pieces = [*HOSTILE.split(), "`", "*", "_", " ", " ", "a", "#1", "GH-1", "www.a.io", ":x:", "$", "1.", "&lt;", "~"]
    chance = random.Random(12)
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=6))
        outside = re.sub("<code>.*?</code>|</?p>|&quot;", "", pyromark.html(prose(text)))
        assert not re.search(r"[<@#*_`$~&\[]|\bGH-\d|www\.a|:x:", outside), text


def test_annotations_are_escaped_and_start_at_the_repository_root(app):
    first = app.cli("audit", "--format", "github").stdout.splitlines()[0]
    assert first.startswith(
        "::warning file=app/specs/a%2C b%3A%25/tasks.md,line=1,title=A-1 silent closure (unverified)::T1 "
    )
    assert "5%25" in first
    assert "##[" not in first


def test_annotations_past_githubs_limit_are_counted(folder):
    folder.tasks(*(f"- [x] T{n} Do {n}" for n in range(20)))
    printed = folder.cli("audit", "--format", "github").stdout
    assert printed.count("::warning") == 10
    assert "::notice::10 more findings" in printed


def test_sarif_holds_no_more_results_than_github_keeps(folder):
    folder.tasks(*(f"- [x] T{number} Step {number}" for number in range(2503)))
    [run] = json.loads(folder.cli("audit", "--format", "sarif").stdout)["runs"]
    assert len(run["results"]) == 5000
    assert run["properties"]["leftOut"] == len(folder.findings()) - 5000


def test_sarif_holds_only_findings_each_with_a_place_and_its_verdict(app):
    [run] = json.loads(app.cli("gate", "--soft", "--format", "sarif").stdout)["runs"]
    assert [(result["ruleId"], result["level"], result["properties"]["verdict"]) for result in run["results"]] == [
        ("E-2", "error", "unverified"),
        ("A-1", "warning", "unverified"),
        ("A-2", "warning", "not_applicable"),
    ]
    uris = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]]
    assert uris[:2] == ["app/auditor.toml", "app/specs/a%2C%20b%3A%25/tasks.md"]
    assert "\\[l\\](u) `` {{0}}" in run["results"][1]["message"]["text"]
