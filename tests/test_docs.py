"""The examples in the README and the manual, run as they are written."""

import hashlib
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import textwrap
import time

import pytest
from sample import BAD_CODE, GOOD_CODE, PYTEST, REPOSITORY, Sample, Watcher, writes_report
from test_schemas import validate

from auditor.judge import rulebook
from auditor.judge.evidence import KINDS
from auditor.model.config import Check, Config, Plugin, SealConfig
from auditor.read.config import parse_config

pytestmark = pytest.mark.slow

PAGES = [
    "README.md",
    "STATUS.md",
    "CONTRIBUTING.md",
    *sorted(f"docs/{file.name}" for file in REPOSITORY.glob("docs/*.md")),
]
CHECK_PAGES = sorted(file.relative_to(REPOSITORY).as_posix() for file in REPOSITORY.glob("checks/**/README.md"))
LIST = "specs/001-login/tasks.md"


def page(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def blocks(name, language):
    return [textwrap.dedent(code) for code in re.findall(rf"```{language}\n(.*?) *```", page(name), re.DOTALL)]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The project that the examples speak of. Its main has a bug, which the work tree has fixed."""
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    shop = Sample(tmp_path / "shop")
    shop.git("init", "-q", "-b", "main")
    shop.tasks("- [ ] T001 Add login", "- [ ] T002 Lock out", "- [ ] T003 Read a badge", path=LIST)
    shop.write("specs/001-login/spec.md", "# Account lockout\n")
    shop.write(".gitignore", "__pycache__\n")
    shop.write("calc.py", BAD_CODE)
    shop.commit()
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    shop.write("calc.py", GOOD_CODE)
    shop.write("tests/test_add.py", "from calc import add\n\ndef test_add():\n    assert add(2, 2) == 4\n")
    return shop


def shell(sample, script):
    return subprocess.run(["sh", "-ec", script], cwd=sample.root, capture_output=True, text=True, check=False)


def test_the_readmes_first_try_writes_a_page(shop):
    shop.edit(LIST, "[ ] T001", "[x] T001")
    assert shell(shop, blocks("README.md", "sh")[1]).returncode == 0
    assert "T001 Add login" in shop.read("page.html")


def test_the_five_minute_path_ends_in_a_gate_that_passes_honest_work_only(shop):
    _, _, set_up, close, gate = blocks("README.md", "sh")
    shop.write("calc.py", BAD_CODE)
    assert shell(shop, set_up).returncode == 0
    shop.write("calc.py", GOOD_CODE)
    done = shell(shop, close + gate)
    assert done.returncode == 0, done
    assert done.stdout.splitlines()[-1] == "Gate: pass.", done
    assert shop.states() == {"T001": "closed", "T002": "open", "T003": "open"}
    shop.edit(LIST, "[ ] T002", "[x] T002")
    assert shell(shop, gate).returncode == 1


def with_a_review(shop):
    now = str(int(time.time()))
    payload, reply = (text.replace("1767225590", now) for text in blocks("docs/seals-and-compare.md", "json"))
    shop.write("payload.json", payload)
    shop.write("reply.json", reply.replace("…", hashlib.sha256(payload.encode()).hexdigest()))
    shop.write("reply.txt", "Done.")


@pytest.mark.parametrize(
    "script",
    [code for name in PAGES[2:] for code in blocks(name, "sh") if code.startswith("auditor")],
    ids=lambda code: " ".join(code.split()[1:3]),
)
def test_each_command_works(shop, script):
    shop.configure(more=blocks("docs/seals-and-compare.md", "toml")[0], tests=PYTEST)
    with_a_review(shop)
    for program, *args in (shlex.split(line, comments=True) for line in script.splitlines()):
        assert program == "auditor"
        if args[0] == "watch":
            Watcher(shop, *args[1:]).stop()
        else:
            done = shop.process(*args)  # the one test in which every command starts in a new Python
            assert done.returncode == 0, done
            assert done.stdout, done


@pytest.mark.parametrize("code", [code for name in PAGES for code in blocks(name, "toml")], ids=lambda code: code[:12])
def test_each_config_is_valid(code):
    assert parse_config(code.encode(), "auditor.toml", "the example") != Config()


def test_every_config_key_is_in_the_manual():
    keys = {key for table in (Config, Check, Plugin, SealConfig) for key in table._fields}
    assert keys - set(re.findall(r"\w+", " ".join(re.findall("`[^`\n]+`", page("docs/config.md"))))) == set()


def test_the_python_example_closes_its_task(shop):
    shop.write("example.py", *blocks("docs/formats.md", "python"))
    assert shell(shop, "python example.py").stdout == "True [[]]\n"


def test_the_sample_report_list_and_log_are_real_ones(folder):
    validate("report", json.loads(*blocks("docs/formats.md", "json")))
    folder.tasks(*blocks("docs/task-lists.md", "markdown"))
    folder.log(next(text for text in blocks("docs/formats.md", "text") if "finalize_ok" in text))
    assert folder.states() == {"T001": "closed", "Task 2": "open", "2.1": "open", "T003": "claimed"}
    assert folder.findings("L-1") == []


def test_the_sample_hook_payload_gets_the_answer_that_is_shown(shop):
    (payload,) = blocks("docs/agents.md", "json")
    (session,) = blocks("docs/agents.md", "console")
    command, answer = session.removeprefix("$ ").splitlines()
    shop.configure(tests=PYTEST)
    shop.write("stop.json", payload)
    assert shell(shop, command).stdout == "{}\n"
    shop.edit(LIST, "[ ] T001", "[x] T001")
    done = shell(shop, command)
    assert done.returncode == 0, done
    assert done.stdout.startswith(answer.partition("…")[0]), done


def recipe(text):
    return next(code for code in blocks("CONTRIBUTING.md", "python") if text in code)


def test_the_sample_kind_of_evidence_refuses_and_closes(project, monkeypatch):
    module = runpy.run_path(project.write("kind.py", recipe("class SuiteKind")))
    monkeypatch.setitem(KINDS, "test", module["SuiteKind"]())  # under a word that the list reader knows
    project.configure(tests=writes_report('<testcase classname="Login" name="works"/>'))
    project.tasks("- [ ] T1 In (test: Login)", "- [ ] T2 Out (test: Logout)")
    closed, refused = project.finish("T1", "T2").tasks
    assert closed.proof == "task"
    assert refused.reasons == ["(test: Logout): no test of that class passed"]


def test_the_architecture_names_real_files_and_every_package():
    text = page("CONTRIBUTING.md")
    folders = [REPOSITORY, REPOSITORY / "auditor", REPOSITORY / "checks"]
    for path in re.findall(r"`([\w/]+(?:\.py|/))`", text):
        assert any((folder / path).exists() for folder in folders), path
    for file in REPOSITORY.glob("auditor/*/__init__.py"):
        assert f"| `{file.parent.name}` |" in text


def test_the_sample_rule_works(folder, monkeypatch):
    module = runpy.run_path(folder.write("rule.py", recipe("RULE = Rule(")))
    monkeypatch.setattr(rulebook, "RULES", [module["RULE"]])
    folder.tasks("- [x] T1 TODO", "- [x] T2 Done")
    assert folder.verdicts("A-4") == {"T1": "unverified"}


@pytest.mark.parametrize("rule", [rule.id for rule in rulebook.RULES])
def test_the_rules_page_says_what_explain_does(folder, rule):
    assert " ".join(folder.cli("explain", rule).stdout.split()) in " ".join(page("docs/rules.md").split())


def test_the_picture_shows_what_the_auditor_prints(tmp_path):
    def words(svg):
        return re.findall(">([^<]+)</text>", svg)

    drawn = words(runpy.run_path(REPOSITORY / "docs/picture.py")["picture"](tmp_path / "page.html"))
    assert "contradicted" in drawn
    assert drawn == words(page("docs/prove.svg")), "run `make picture`"


@pytest.mark.parametrize("name", PAGES + CHECK_PAGES)
def test_links_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page(name)):
        file = os.path.join(os.path.dirname(name), path) if path else name
        assert (REPOSITORY / file).is_file(), path
        target = page(file) if anchor else ""
        headings = (re.sub(r"[^\w -]", "", line).lower() for line in re.findall("^#+ (.*)", target, re.MULTILINE))
        assert anchor in ("", *(heading.replace(" ", "-") for heading in headings)), path
