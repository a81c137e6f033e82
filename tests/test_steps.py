"""preflight, record, show and handoff."""

import hashlib
from pathlib import Path

import pytest

import auditor


@pytest.fixture
def ready(project):
    project.configure(tests="import os; exit(os.path.exists('broken'))", lint="pass")
    project.tasks("- [ ] T1 Add login (test: test_login)", "- [x] T2 Add logout", "- [ ] T3 Later")
    project.write("specs/login/spec.md", "# Login\n\nUsers sign in.\n\n## Lockout\n\nFive failures lock the account.\n")
    project.write("specs/login/设计.md", "# 会话\n\n令牌一小时后过期。\n\n# 密码\n\n密码重置通过邮件完成。\n")
    return project


def test_preflight_only_reads(ready):
    before = ready.files()
    report = ready.json("preflight")
    assert report["ok"]
    assert report["config"] == "auditor.toml"
    assert [task["task"] for task in report["next"]] == ["T1", "T3"]
    assert report["unclosed"][0]["task"] == "T2"
    assert ready.files() == before
    assert ready.started() == []


def test_preflight_gives_every_reason(folder):
    folder.configure('require = ["tests", "lnt"]', tests=["no-such-program"], lint=["true"])
    done = folder.cli("preflight")
    assert done.returncode == 1
    assert all(reason in done.stdout for reason in ("no task list", "no-such-program", 'did you mean "lint"'))


def test_record_logs_the_hash_of_a_reply_and_not_its_words(ready):
    ready.write("reply.txt", "All done!")
    assert ready.cli("record", "T1", "--done", "--reply", "reply.txt").returncode == 0
    assert ready.entries("done")[0]["reply"] == hashlib.sha256(b"All done!").hexdigest()
    assert ready.states()["T1"] == "claimed"


@pytest.mark.parametrize("args", ["", "--done --stage load", "--stage nap", "--done --reply nowhere"])
def test_record_refuses_bad_usage(ready, args):
    assert ready.cli("record", "T1", *args.split()).returncode == 2
    assert ready.entries() == []


def test_show_goes_from_draft_to_candidate(ready):
    def status(task="T2"):
        return auditor.show(task, root=ready.root).checks[0].status

    assert status() == "draft"
    assert status("T3") == "open"
    auditor.run("lint", task="T2", root=ready.root)
    assert status() == "incomplete"
    for task in ("T2", "T3"):
        auditor.run("tests", task=task, root=ready.root)
    assert status() == "candidate"
    assert status("T3") == "incomplete"
    ready.write("broken", "")
    ready.finish("T2")
    assert status() == "incomplete"
    assert Path(ready.json("show", "T2")["entries"][-1]["output"]).exists()
    assert "run tests failed" in ready.cli("show", "T2").stdout


def test_pointers_pass_through_and_the_query_is_ignored(ready):
    auditor.record("T1", stage="execute", root=ready.root)
    passed = ready.json("handoff", "T1", "--pointer", "specs/login/spec.md:5", "--query", "密码")
    digest = hashlib.sha256(ready.read("specs/login/spec.md").encode()).hexdigest()
    assert passed["pointers"] == [{"path": "specs/login/spec.md", "sha256": digest, "line": 5}]
    assert passed["mode"] == "pointer"
    assert passed["stage"] == "execute"
    assert passed["owed"] == ["check tests", "test test_login", "closure"]
    assert "pointer: specs/login/spec.md:5" in ready.cli("handoff", "T1").stdout
    ready.write("specs/login/spec.md", "New.")
    assert "has changed" in auditor.handoff("T1", root=ready.root).notes[0]
    assert auditor.preflight(ready.root).pointers[0].path == "specs/login/spec.md"


@pytest.mark.parametrize(("query", "path"), [("locking accounts", "spec.md"), ("如何重置密码", "设计.md")])
def test_a_query_is_searched_once_while_the_documents_stay_the_same(ready, query, path):
    first = auditor.handoff("T1", query=query, root=ready.root)
    assert first.mode == "retrieve"
    assert first.pointers[0]["path"] == f"specs/login/{path}"
    assert first.pointers[0]["line"] == 5
    ready.finish("T3")
    again = auditor.handoff("T1", query=query, root=ready.root)
    assert again.mode == "pointer"
    assert again.pointers == first.pointers
    ready.write("specs/login/plan.md", "New.")
    assert auditor.handoff("T1", query=query, root=ready.root).mode == "retrieve"


@pytest.mark.parametrize(("pointer", "cause"), [("nowhere.md", "not a file"), (__file__, "outside the project")])
def test_a_bad_pointer_is_refused(ready, pointer, cause):
    with pytest.raises(auditor.UsageError, match=cause):
        auditor.handoff("T1", pointers=[pointer], root=ready.root)
