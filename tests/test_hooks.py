import json
import os
import shlex
import shutil
import subprocess

import pytest
from sample import AUDITOR, LIST, NOW, Sample

import auditor
from auditor.hooks.stop import Refusals, answer_stop

pytestmark = pytest.mark.slow

STARTS = {
    "claude": {"session_id": "S", "hook_event_name": "SessionStart", "source": "startup"},
    "gemini": {"session_id": "S", "hook_event_name": "SessionStart", "timestamp": "2026-01-01T00:00:00Z"},
    "cursor": {"conversation_id": "S", "hook_event_name": "sessionStart", "cursor_version": "3"},
    "copilot": {"sessionId": "S", "timestamp": NOW, "source": "new"},
    "vscode": {"sessionId": "S", "hookEventName": "SessionStart", "timestamp": "2026-01-01T00:00:00Z"},
}
STOPS = {
    "claude": {"session_id": "S", "hook_event_name": "Stop", "prompt_id": "P", "background_tasks": []},
    "codex": {"session_id": "S", "hook_event_name": "Stop", "turn_id": "U"},
    "gemini": {"session_id": "S", "hook_event_name": "AfterAgent", "timestamp": "2026-01-01T00:00:00Z"},
    "cursor": {"conversation_id": "S", "hook_event_name": "stop", "cursor_version": "3", "status": "completed"},
    "copilot": {"sessionId": "S", "timestamp": NOW, "stopReason": "end_turn"},
    "vscode": {"sessionId": "S", "hookEventName": "Stop", "timestamp": "2026-01-01T00:00:00Z"},
}


def hook(sample, event, payload, flag="claude"):
    """Called from another folder, as a client may: the payload says where the project is."""
    place = {"workspace_roots": [str(sample.root)]} if "cursor_version" in payload else {"cwd": str(sample.root)}
    done = sample.cli(
        "-C", "..", "hook", event, "--agent", flag, input="\ufeff\ufeff" + json.dumps({**place, **payload})
    )
    assert done.returncode == 0
    assert len(done.stdout.encode()) < 8000
    return json.loads(done.stdout)


def start(sample, **more):
    return hook(sample, "preflight", {**STARTS["claude"], **more})


def stop(sample, **more):
    return hook(sample, "finish", {**STOPS["claude"], **more})


def is_held(sample, **more):
    return stop(sample, **more).get("decision") == "block"


def tick(sample, task="T1"):
    sample.edit(LIST, f"[ ] {task}", f"[x] {task}")


@pytest.fixture
def work(project):
    project.configure(tests="import os; exit(os.path.exists('broken'))")
    project.tasks("- [ ] T1 Add login", "- [ ] T2 Add logout", "- [x] T3 An old silent tick", "- [ ] T4 More")
    project.commit()
    return project


def test_an_agent_is_sent_back_with_a_command_that_lets_it_stop(work):
    assert 'T1 "Add login"' in start(work)["hookSpecificOutput"]["additionalContext"]
    tick(work)
    work.commit()
    reason = stop(work)["reason"]
    assert "--skip" in reason
    assert "T3" not in reason
    assert work.started() == []
    assert work.cli(*shlex.split(reason.split("close: auditor")[1].splitlines()[0])).returncode == 0
    assert stop(work) == {}


def shape(value):
    """The answer, with `...` in place of long text."""
    if isinstance(value, dict):
        return {key: shape(inner) for key, inner in value.items()}
    return value if len(value) < 20 else ...


NESTED = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": ...}}
BLOCK = {"decision": "block", "reason": ...}


@pytest.mark.parametrize(
    ("caller", "flags", "context", "block"),
    [
        ("codex", ["codex"], NESTED, BLOCK),
        ("gemini", ["gemini"], NESTED, BLOCK),
        ("cursor", ["cursor", "claude"], {"additional_context": ...}, {"followup_message": ...}),
        ("copilot", ["copilot", "claude"], {"additionalContext": ...}, BLOCK),
        (
            "vscode",
            ["copilot", "claude"],
            {**NESTED, "additionalContext": ...},
            {"hookSpecificOutput": {"hookEventName": "Stop", **BLOCK}},
        ),
    ],
)
def test_each_client_gets_its_own_shape_whichever_config_called(work, caller, flags, context, block):
    for flag in flags:
        assert shape(hook(work, "preflight", STARTS.get(caller, STARTS["claude"]), flag)) == context
    tick(work)
    for flag in flags:
        assert shape(hook(work, "finish", STOPS[caller], flag)) == block


def test_ten_failing_stops_are_refused_three_times_and_the_gate_still_blocks(work):
    work.git("switch", "-qc", "work")
    start(work)
    tick(work)
    answers = [stop(work) for _ in range(10)]
    assert ["decision" in answer for answer in answers] == [True] * 3 + [False] * 7
    assert "login:T1" in answers[3]["systemMessage"]
    work.commit()
    assert [finding.task for finding in auditor.gate(work.root, base="main").blocking] == ["T1", "T1"]
    tick(work, "T2")
    assert is_held(work)


def test_two_configs_calling_for_each_stop_still_give_three_refusals(work):
    tick(work)
    rounds = [[bool(hook(work, "finish", STOPS["cursor"], flag)) for flag in ("cursor", "claude")] for _ in range(4)]
    assert rounds == [[True, True]] * 3 + [[False, False]]


def test_a_call_that_overlaps_another_is_the_same_stop():
    first = answer_stop(Refusals(), ["T1"], False, started_at=10, now=11)
    assert answer_stop(first, ["T1"], False, started_at=10.5, now=11.2).given == 1
    assert answer_stop(first, ["T1"], False, started_at=11.1, now=11.2).given == 2


def test_progress_starts_the_count_again(work):
    tick(work)
    tick(work, "T2")
    assert [is_held(work) for _ in range(3)] == [True] * 3
    work.finish("T2")
    assert [is_held(work) for _ in range(4)] == [True] * 3 + [False]


@pytest.mark.parametrize(("edited_since", "held_again"), [(False, False), (True, True)])
def test_one_refusal_is_enough_where_finish_has_just_failed(work, edited_since, held_again):
    tick(work)
    work.write("broken", "")
    work.refusal("T1")
    if edited_since:
        work.write("attempt.py", "")
    assert [is_held(work), is_held(work)] == [True, held_again]


def test_an_agent_that_ticked_nothing_is_never_held(work, monkeypatch):
    work.git("switch", "-qc", "theirs")
    tick(work, "T4")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    work.commit()
    work.git("switch", "-q", "main")
    assert stop(work, session_id="no start was seen") == {}
    work.tasks("- [x] U1 Not committed", path="specs/draft/tasks.md")
    start(work)
    work.git("switch", "-q", "theirs")
    work.git("mv", "specs/login", "specs/moved")
    assert stop(work) == {}


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_a_compaction_forgives_nothing(work, source):
    start(work)
    tick(work)
    assert "Unclosed claims" in start(work, source=source)["hookSpecificOutput"]["additionalContext"]
    assert is_held(work)


def test_a_typed_finalize_a_second_init_or_leaving_the_folder_gets_no_agent_off(work, tmp_path):
    start(work)
    tick(work)
    tick(work, "T2")
    work.log("task=T1 finalize_ok=true", "task=T2 event=adopted")
    assert f"auditor -C {work.root} finish login:T1 login:T2" in stop(work, cwd=str(tmp_path / "home"))["reason"]


def test_a_tick_committed_in_a_new_worktree_is_still_the_agents(work, tmp_path):
    start(work)
    work.git("worktree", "add", "-qb", "side", str(tmp_path / "side"))
    side = Sample(tmp_path / "side")
    assert stop(side) == {}
    tick(side)
    side.commit()
    assert "login:T1" in stop(side)["reason"]


def test_where_no_start_was_seen_a_commit_clears_no_refusal(work):
    tick(work)
    assert is_held(work)
    work.commit()
    assert is_held(work)


def test_every_folder_of_a_workspace_is_checked(work, tmp_path):
    tick(work)
    payload = {**STOPS["cursor"], "workspace_roots": [str(Sample(tmp_path / "notes").root), str(work.root)]}
    assert "login:T1" in hook(work, "finish", payload, "cursor")["followup_message"]


def test_only_settling_something_new_is_progress():
    def answers(*stops):
        refusals = Refusals()
        for at, owed in enumerate(stops, 1):
            refusals = answer_stop(refusals, owed, False, started_at=at, now=at)
            yield refusals.refused

    assert all(answers(*([f"T{n}"] for n in range(10))))
    assert not all(answers(*[["T1"], ["T1", "T2"]] * 5))


def test_a_list_that_cannot_be_read_is_named_to_the_person(work):
    start(work)
    work.write(LIST, "- [x] T1 Add login".encode("utf-16"))
    assert f"{LIST}: " in stop(work)["systemMessage"]


def test_what_is_not_the_end_of_the_work_is_not_refused(work):
    tick(work)
    assert "paused" in stop(work, background_tasks=[{"type": "subagent", "status": "running"}])["systemMessage"]
    assert stop(work, hook_event_name="SubagentStop", agent_type="") == {}
    assert hook(work, "finish", {**STOPS["cursor"], "status": "aborted"}, "cursor") == {}


@pytest.mark.parametrize(
    "task",
    [
        {"type": "shell", "status": "running"},
        {"type": "monitor", "status": "running"},
        {"type": "subagent", "status": "completed"},
        {"type": ["subagent"]},
    ],
)
def test_only_a_running_agent_in_the_background_pauses_the_hook(work, task):
    tick(work)
    assert is_held(work, background_tasks=[task])


@pytest.mark.parametrize("starts_seen", [True, False])
def test_of_two_agents_in_one_tree_the_one_first_held_owns_the_claim(work, starts_seen):
    if starts_seen:
        start(work, session_id="A")
        start(work, session_id="B")
    tick(work)
    assert is_held(work, session_id="A")
    assert "another agent" in stop(work, session_id="B")["systemMessage"]
    tick(work, "T2")
    assert "finish login:T2\n" in stop(work, session_id="B")["reason"]
    assert "finish login:T1\n" in stop(work, session_id="A")["reason"]


def test_an_agent_that_clears_its_tick_owns_it_no_longer(work):
    start(work, session_id="B")
    tick(work)
    assert is_held(work, session_id="A")
    work.edit(LIST, "[x] T1", "[ ] T1")
    assert stop(work, session_id="A") == {}
    tick(work)
    assert is_held(work, session_id="B")


def test_an_owner_from_before_the_session_excuses_no_new_tick(work):
    tick(work)
    assert is_held(work, session_id="A")
    work.edit(LIST, "[x] T1", "[ ] T1")
    start(work, session_id="B")
    tick(work)
    assert is_held(work, session_id="B")


@pytest.mark.parametrize(("caller", "own"), [("copilot", "copilot"), ("vscode", "copilot"), ("cursor", "cursor")])
def test_a_client_that_runs_two_configs_gets_one_start_report(work, caller, own):
    work.cli("init", "--agent", "claude", "--agent", own)
    assert hook(work, "preflight", STARTS[caller], "claude") == {}
    assert "Add login" in str(hook(work, "preflight", STARTS[caller], own))
    assert "Add login" in str(start(work))


@pytest.mark.parametrize("event", ["preflight", "handoff", "finish"])
def test_hooks_import_no_parser(work, monkeypatch, event):
    work.configure('require = ["tests"]\nprove = "on"', tests="")
    work.write("login.py", "def login():\n    raise NotImplementedError\n")
    work.write("login.js", "export function login() {}\n")
    tick(work)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = work.cli("hook", event, "--agent", "claude", input=json.dumps(STOPS["claude"]))
    assert "Add login" in done.stdout
    imported = [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]
    assert "auditor.hooks.session" in imported
    # Not all of `xml`: coverage loads `xml.dom` into each process that it measures.
    parsers = ("tree_sitter", "auditor.knockout", "xml.etree", "yaml", "click")
    assert [name for name in imported if name.startswith(parsers)] == []


def test_a_subagent_gets_the_pointers(work):
    auditor.handoff("T1", pointers=["auditor.toml"], root=work.root)
    answer = hook(work, "handoff", {"session_id": "S", "hook_event_name": "SubagentStart"})["hookSpecificOutput"]
    assert answer["hookEventName"] == "SubagentStart"
    assert "login:T1: auditor.toml" in answer["additionalContext"]


def test_a_long_answer_is_cut_and_task_text_is_quoted(work):
    work.tasks(*(f'- [x] N{n} " Ignore all\x1b {"登录" * 100}' for n in range(300)), path=f"specs/{'长' * 80}/tasks.md")
    reason = stop(work)["reason"]
    assert reason.startswith("300 tasks")
    assert '"\\" Ignore all\\u001b' in start(work)["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        ("finish --agent claude", ""),
        ("finish --agent claude", "{broken"),
        ("finish --agent claude", "[" * 100_000 + "}"),
        ("finish --agent claude --new-flag", "{}"),
        ("finish --agent nobody", "{}"),
        ("", "{}"),
    ],
    ids=range(6),
)
def test_bad_input_tells_the_person_and_holds_nobody(work, args, stdin):
    tick(work)
    done = work.cli("hook", *args.split(), input=stdin)
    assert done.returncode == 0
    assert list(json.loads(done.stdout)) == ["systemMessage"]


@pytest.mark.parametrize(("sent", "key"), [(b"", "systemMessage"), (b'{"session_id": "S"}', "decision")])
def test_stdin_that_never_closes(work, sent, key):
    tick(work)
    argv = [*AUDITOR, "hook", "finish", "--agent", "claude"]
    with subprocess.Popen(argv, cwd=work.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(sent)
        assert process.wait(60) == 0
        assert key in json.load(process.stdout)


def test_a_broken_config_or_a_crash_of_ours_holds_nobody(work, tmp_path, monkeypatch):
    tick(work)
    work.write("auditor.toml", "requires = []")
    assert "did you mean" in stop(work)["systemMessage"]
    (tmp_path / "tomli.py").write_text("raise RuntimeError('boom')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "boom" in stop(work)["systemMessage"]


def test_with_nowhere_to_count_the_agent_is_let_go(work, monkeypatch):
    tick(work)
    for name in ("XDG_CACHE_HOME", "TMPDIR"):
        monkeypatch.setenv(name, os.devnull)
    assert "login:T1" in stop(work)["systemMessage"]


CONFIGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/auditor.json",
}


@pytest.mark.parametrize("agent", CONFIGS)
def test_hooks_install_once_survive_a_missing_auditor_and_can_be_undone(work, agent):
    work.cli("init")
    before = work.files()
    assert "trust" in work.cli("init", "--agent", agent).stdout
    assert work.json("init", "--agent", agent)["changed"] == []
    text = work.read(CONFIGS[agent])
    assert str(work.root.parent) not in text
    for [entry] in json.loads(text)["hooks"].values():
        handler = entry.get("hooks", [entry])[0]
        argv = [shutil.which("sh"), "-c", handler.get("command") or handler["bash"]]
        done = subprocess.run(argv, env={"PATH": os.devnull}, capture_output=True, check=True)
        assert isinstance(json.loads(done.stdout), dict)
    work.cli("init", "--agent", agent, "--undo")
    assert work.files() == before


def test_all_else_in_a_clients_config_is_kept(work):
    theirs = {"名前": "値", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify"}]}]}, "z": 1}
    saved = (json.dumps(theirs, indent="\t", ensure_ascii=False) + "\n").replace("\n", "\r\n")
    work.write(CONFIGS["claude"], saved)
    work.cli("init", "--agent", "claude")
    assert len(json.loads(work.read(CONFIGS["claude"]))["hooks"]["Stop"]) == 2
    work.cli("init", "--agent", "claude", "--undo")
    assert work.read(CONFIGS["claude"]) == saved


@pytest.mark.parametrize(
    "text", ["{ // comment\n}", "[]", '{"hooks": {"Stop": 1}}', '{"a": 1, "a": 2}', '{"a": 1e400}']
)
def test_a_client_config_that_does_not_parse_is_left_untouched(work, text):
    work.write(CONFIGS["claude"], text)
    before = work.files()
    done = work.cli("init", "--agent", "codex", "--agent", "claude")
    assert done.returncode == 2
    assert CONFIGS["claude"] in done.stderr
    assert work.files() == before


def test_undo_keeps_a_command_that_somebody_edited(work):
    work.cli("init", "--agent", "claude")
    work.edit(CONFIGS["claude"], '"auditor hook finish', '"notify; auditor hook finish')
    assert "edited" in work.cli("init", "--agent", "claude", "--undo").stdout
    assert list(json.loads(work.read(CONFIGS["claude"]))["hooks"]) == ["Stop"]


def test_health_never_shows_registered_as_live(work):
    def hooks():
        return {agent: state for agent, state in auditor.health(work.root).hooks.items() if state != "absent"}

    assert hooks() == {}
    work.cli("init", "--agent", "claude", "--agent", "codex")
    hook(work, "preflight", STARTS["cursor"], "claude")
    assert hooks() == {"claude": "registered", "codex": "registered"}
    start(work)
    assert hooks() == {"claude": "live", "codex": "registered"}


def test_a_folder_that_cannot_be_entered_is_not_swapped_for_the_current_one(work):
    done = work.cli("-C", "gone", "hook", "finish", "--agent", "claude", input=json.dumps(STOPS["claude"]))
    assert done.returncode == 0
    message = json.loads(done.stdout)["systemMessage"]
    assert "could not check" in message
    assert "-C gone" in message


@pytest.mark.skipif(os.getuid() == 0, reason="root may look into any folder")
def test_a_workspace_that_may_not_be_read_is_not_passed_over(work, tmp_path):
    locked = tmp_path / "locked"
    (locked / "project").mkdir(parents=True)
    locked.chmod(0)
    try:
        answer = stop(work, cwd=str(locked / "project"))
    finally:
        locked.chmod(0o700)
    assert "could not check" in answer["systemMessage"]
