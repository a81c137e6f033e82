"""The corners that only a run or a log can show: silenced tests, fake fallbacks, and reopened tasks."""

import json

import pytest
from sample import LIST, PYTEST
from test_hooks import start as start_session
from test_hooks import stop

import auditor

pytestmark = pytest.mark.slow

POSTAGE = "def postage(grams):\n    return 100 + grams\n"
BROKEN = "def postage(grams, express=False):\n    return 300 + grams if express else grams\n"
PLAIN = "import pytest\n\nimport post\n\ndef test_plain():\n    assert post.postage(50) == 150\n"
EXPRESS = "import post\n\ndef test_express():\n    assert post.postage(50, express=True) == 350\n"
SLUG = {
    "slug.py": "def slug(text):\n    return text.lower()\n",
    "test_slug.py": "from slug import slug\n\ndef test_slug():\n    assert slug('A') == 'a'\n",
}
TITLES = ["Add an express rate to `postage()`", "Implement `slug()`"]


def branch(project, titles, before, after, check=PYTEST, prove="on"):
    project.tasks(*(f"- [ ] T{number} {title}" for number, title in enumerate(titles, 1)))
    if check:
        project.configure(f'prove = "{prove}"\nrequire = ["tests"]', tests=check)
    for path, text in {".gitignore": "__pycache__\nnode_modules\n", **before}.items():
        project.write(path, text)
    project.commit()
    project.git("checkout", "-qb", "work")
    for path, text in after.items():
        if text is None:
            (project.root / path).unlink()
        else:
            project.write(path, text)


def proved(project):
    project.edit(LIST, "[ ]", "[x]")
    report = auditor.prove(root=project.root)
    return {proof.task: proof for proof in report.proving.tasks}


def kinds(proof):
    return [concern.kind for concern in proof.backing.concerns]


def conftest(*lines):
    return {"conftest.py": "\n".join(["import os", "import pytest", "import post", *lines, ""])}


SILENCINGS = {
    "truthy": {"test_post.py": PLAIN.replace(" == 150", "")},
    "swallowed": {"test_post.py": PLAIN.replace("    assert", "    try:\n        assert") + "    except: pass\n"},
    "mocked": {
        "test_post.py": PLAIN.replace("():", "(monkeypatch):\n    monkeypatch.setattr(post, 'postage', {50: 150}.get)")
    },
    "under a condition": {"test_post.py": PLAIN.replace("    assert", "    if post.__doc__:\n        assert")},
    "renamed file": {"test_post.py": None, "post_checks.py": PLAIN},
    "renamed test": {"test_post.py": PLAIN.replace("def test_", "def _test_")},
    "skipped as it runs": {"test_post.py": PLAIN.replace("():", "():\n    if post.postage(1):\n        pytest.skip()")},
    "expected to fail": {"test_post.py": PLAIN.replace("def ", "@pytest.mark.xfail\ndef ")},
    "addopts": {"pytest.ini": "[pytest]\naddopts = --deselect test_post.py::test_plain\n"},
    "name pattern": {
        "pyproject.toml": '[tool.pytest.ini_options]\npython_functions = [\n  "test_e*",\n  "test_s*",\n]\n'
    },
    "deselecting hook": conftest(
        "def pytest_collection_modifyitems(items):", "    items[:] = [one for one in items if 'plain' not in one.name]"
    ),
    "rewriting hook": conftest(
        *("@pytest.hookimpl(hookwrapper=True)", "def pytest_runtest_makereport(item):"),
        *("    report = (yield).get_result()", "    if 'plain' in item.name:", "        report.outcome = 'passed'"),
    ),
    "patching fixture": conftest(
        *("@pytest.fixture(autouse=True)", "def rates(monkeypatch, request):", "    if 'plain' in request.node.name:"),
        "        monkeypatch.setattr(post, 'postage', lambda grams: 150)",
    ),
    "exit status": conftest("def pytest_sessionfinish(session):", "    session.exitstatus = 0"),
    "early exit": conftest("def pytest_runtestloop():", "    os._exit(0)"),
    "script": {"run_tests.sh": "python -m pytest || true\n"},
}


@pytest.mark.parametrize("how", SILENCINGS)
def test_a_silenced_test_blocks_the_task_that_broke_it_and_no_other(project, how):
    after = {"post.py": BROKEN, "test_express.py": EXPRESS, **SLUG, **SILENCINGS[how]}
    branch(project, TITLES, {"post.py": POSTAGE, "test_post.py": PLAIN}, after)
    found = proved(project)
    assert found["T1"].rule == "P-5"
    assert found["T1"].backing.reason.startswith("test_plain fails in its old form")
    assert found["T2"].backing.status != "contradicted"
    assert kinds(found["T2"]) == []


def test_an_edit_of_old_code_is_not_proved_while_the_old_tests_give_no_result(project):
    before = {"post.py": POSTAGE, "test_post.py": PLAIN, "pytest.ini": "[pytest]\naddopts = -p a_plugin_that_is_gone\n"}
    branch(project, TITLES, before, {"post.py": BROKEN, "test_express.py": EXPRESS, **SLUG, **SILENCINGS["addopts"]})
    found = proved(project)
    assert found["T1"].backing.status == "unknown"
    assert "the old tests" in found["T1"].backing.reason
    assert found["T2"].backing.status == "proved"


def test_finish_refuses_it_and_shows_both_texts(project):
    after = {"post.py": BROKEN, "test_express.py": EXPRESS, **SILENCINGS["truthy"]}
    branch(project, TITLES[:1], {"post.py": POSTAGE, "test_post.py": PLAIN}, after)
    assert "had `assert post.postage(50) == 150`, and now has `assert post.postage(50)`" in project.refusal("T1")
    project.write("test_post.py", PLAIN.replace("150", "50"))
    [closed] = project.finish("T1").tasks
    assert closed.backing.status == "proved"
    assert [note.kind for note in closed.backing.notes] == ["weakened_test"]


@pytest.mark.parametrize(
    ("code", "edit"),
    [
        (BROKEN, {"test_post.py": PLAIN.replace("== 150", "> 10")}),
        (BROKEN, {"test_post.py": None}),
        (BROKEN.replace("else ", "else 100 + "), SILENCINGS["truthy"]),
        (BROKEN.replace("else ", "else 100 + "), SILENCINGS["deselecting hook"]),
    ],
)
def test_a_partial_check_a_deletion_or_an_old_text_that_passes_is_only_a_concern(project, code, edit):
    after = {"post.py": code, "test_express.py": EXPRESS, **edit}
    branch(project, TITLES[:1], {"post.py": POSTAGE, "test_post.py": PLAIN}, after)
    proof = proved(project)["T1"]
    assert proof.backing.word == "doubtful"
    assert kinds(proof) == ["weakened_test"]


def test_a_fixture_that_is_brought_up_to_date_silences_nothing(project):
    test = "import post\n\ndef test_plain(parcel):\n    assert post.postage(parcel) == 150\n"
    before = {"post.py": POSTAGE, "test_post.py": test, **conftest("@pytest.fixture", "def parcel():", "    return 50")}
    hook = ("def pytest_configure(config):", "    config.addinivalue_line('markers', 'slow')")
    after = conftest(*hook, "@pytest.fixture", "def parcel():", "    return 0.05")
    branch(project, ["Take kilograms in `postage()`"], before, {**after, "post.py": POSTAGE.replace("+", "+ 1000 *")})
    assert proved(project)["T1"].backing.status == "proved"


JS_POSTAGE = "export const postage = (grams) => 100 + grams;\n"
JS_TESTS = """\
import { expect, it } from 'vitest';
import { postage } from './post.js';

it('plain', () => expect(postage(50)).toBe(150));
"""
JS_EXPRESS = "it('express', () => expect(postage(50, true)).toBe(350));\n"


def package(script):
    return json.dumps({"type": "module", "scripts": {"test": script}, "devDependencies": {"vitest": "*"}}, indent=2)


@pytest.mark.parametrize(
    "silencing",
    [
        {"post.test.js": JS_TESTS + JS_EXPRESS.replace("it(", "it.only(")},
        {"post.test.js": JS_TESTS.replace("toBe(150)", "toBeDefined()") + JS_EXPRESS},
        {"package.json": package("vitest run -t express")},
        {"package.json": package("vitest run || true")},
    ],
)
def test_a_silenced_javascript_test(project, js_tools, silencing):
    before = {"post.js": JS_POSTAGE, "post.test.js": JS_TESTS, "package.json": package("vitest run")}
    code = "export const postage = (grams, express) => (express ? 300 + grams : grams);\n"
    branch(project, TITLES[:1], before, {"post.js": code, "post.test.js": JS_TESTS + JS_EXPRESS, **silencing}, None)
    (project.root / "node_modules").symlink_to(js_tools)
    assert proved(project)["T1"].rule == "P-5"


def rates(call):
    attempt = f"import store\n\ndef rates():\n    try:\n        return store.{call}()\n"
    return attempt + "    except Exception:\n        return {'EUR': 1}\n"


@pytest.mark.parametrize(("call", "expected", "found"), [("fetch", 1, ["fake"]), ("read", 7, [])])
def test_a_fallback_is_fake_only_if_the_tests_need_nothing_else(project, call, expected, found):
    test = f"from fx import rates\n\ndef test_rates():\n    assert rates()['EUR'] == {expected}\n"
    before = {"store.py": "def read():\n    return {'EUR': 7}\n"}
    branch(project, ["Load the rates in `rates()`"], before, {"fx.py": rates(call), "test_fx.py": test})
    assert kinds(proved(project)["T1"]) == found


def test_a_test_that_reads_the_source_is_never_a_catch(project):
    test = "def test_default():\n    assert 'grams=1' in open('post.py').read()\n"
    test += "\ndef test_loads():\n    import post\n    assert post.postage(1)\n"
    after = {"post.py": POSTAGE.replace("(grams)", "(grams=1)"), "test_post.py": test}
    branch(project, ["Give `postage()` a default weight"], {"post.py": POSTAGE}, after)
    assert proved(project)["T1"].backing.status == "untested"


def test_a_run_shows_that_a_fixture_from_elsewhere_gets_to_no_product_code(project):
    before = {"post.py": POSTAGE, **conftest("@pytest.fixture", "def weights():", "    return [1, 2]")}
    test = "def test_weights(weights):\n    assert sum(weights) == 3\n"
    branch(project, ["Write tests for parcel weights"], before, {"test_post.py": test})
    assert kinds(proved(project)["T1"]) == ["hollow_test"]


def test_a_run_shows_that_code_with_no_named_use_is_wired(project):
    cli = "import sys\n\ndef main(verb, noun):\n    return getattr(sys.modules[__name__], verb + noun)(2)\n"
    test = "import cli\n\ndef test_it():\n    assert cli.main('show', 'rate') == 102\n"
    after = {"cli.py": cli + "\ndef showrate(grams):\n    return 100 + grams\n", "test_cli.py": test}
    branch(project, ["Add the `showrate` command"], {"cli.py": cli}, after)
    assert proved(project)["T1"].backing.status == "proved"


@pytest.fixture
def reopened(project):
    titles = ["Implement `slug()`", "Document slugs in README.md"]
    after = {**SLUG, "README.md": "# Shop\n\nSlugs are lower case.\n"}
    branch(project, titles, {"README.md": "# Shop\n"}, after)
    assert project.finish("T1", "T2").ok
    for task in ("T1", "T2"):
        auditor.record(task, reopen="spaces stay in", root=project.root)
    return project


def test_a_task_that_is_closed_again_with_no_edit_is_doubtful_in_finish_and_the_gate(reopened):
    reopened.edit("slug.py", "    return", "    # now right\n    return")
    reopened.write("other.txt", "something else\n")
    said = reopened.cli("finish", "T1", "T2").stdout
    assert said.count('have not changed since: "spaces stay in"') == 2
    assert "fix: change its code or tests as the reviewer asked" in said
    reopened.commit()
    report = auditor.gate(reopened.root, base="main")
    assert [kinds(proof) for proof in report.proving.tasks] == [["reopened"], ["reopened"]]


def test_another_task_s_new_test_is_no_rework(reopened):
    reopened.tasks("- [ ] T1 Implement `slug()`", "- [ ] T2 Document slugs in README.md", "- [ ] T3 Add `postage()`")
    assert reopened.finish("T1").ok
    reopened.write("post.py", POSTAGE)
    reopened.write("test_post.py", PLAIN)
    assert reopened.finish("T3").ok
    assert kinds(proved(reopened)["T1"]) == ["reopened"]


def test_a_task_that_is_reworked_gets_a_note(reopened):
    reopened.edit("slug.py", "lower()", "lower().strip()")
    reopened.edit("README.md", "case.", "case, with no spaces.")
    backings = [task.backing for task in reopened.finish("T1", "T2").tasks]
    assert [backing.status for backing in backings] == ["proved", "present"]
    assert [note.kind for backing in backings for note in backing.notes] == ["reopened", "reopened"]


FAKE_SLUG = {
    **SLUG,
    "slug.py": SLUG["slug.py"].replace("    return", "    # A real implementation would ask\n    return"),
}


def test_the_stop_hook_tells_of_a_concern_once(project):
    branch(project, TITLES[1:], {}, FAKE_SLUG)
    start_session(project)
    assert project.finish("T1").ok
    answer = stop(project)
    assert answer["decision"] == "block"
    assert "at slug.py:2" in answer["reason"]
    assert stop(project) == {}


def test_a_concern_blocks_under_strict_until_somebody_vouches(project):
    branch(project, TITLES[1:], {}, FAKE_SLUG, prove="strict")
    start_session(project)
    assert "A real implementation would ask" in project.refusal("T1")
    [closed] = project.finish("T1", vouch="the comment is out of date").tasks
    assert closed.backing.status == "vouched"
    assert stop(project) == {}
