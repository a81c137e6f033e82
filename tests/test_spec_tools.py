"""OpenSpec's config, and the Spec Kit extension's hook. checks/integrations.py runs the real programs."""

import json
import os
import subprocess
import sys

import pytest
from sample import LIST, REPOSITORY

from auditor.clients.openspec import GUIDANCE
from auditor.commands.init import init, remove_hooks

CONFIG = "openspec/config.yaml"
STOP_HOOK = REPOSITORY / "integrations/spec-kit/scripts/stop_hook.py"
WITH_AUDITOR = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
APPLY = f'- "{GUIDANCE["apply"]}"'
ARCHIVE = f'- "{GUIDANCE["archive"]}"'


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "schema: spec-driven",
        "\ufeff---\nschema: spec-driven  # 规格\n\n# operations:\n#   apply:\n",
        "context: |\n  operations:\n    apply: no\nlist:\n- one\n",
        "operations:\nschema: spec-driven\n",
        '"operations":  # mine\n    archive:\n        guidance:\n        - >\n          Be brief\n\nschema: x\n',
    ],
)
def test_guidance_is_added_once_and_undo_gives_the_same_bytes(folder, text, line_end):
    before = text.replace("\n", line_end)
    folder.write(CONFIG, before)
    assert CONFIG in init(folder.root, agents=["claude", "codex"]).changed
    after = folder.read(CONFIG)
    assert after.count(APPLY) == 1
    assert after.count(ARCHIVE) == 1
    if "\r\n" in before:
        assert after.count("\n") == after.count("\r\n")
    assert init(folder.root, agents=["claude"]).changed == []
    remove_hooks(folder.root, agents=["claude"])
    assert folder.read(CONFIG) == after
    remove_hooks(folder.root, agents=["codex"])
    assert folder.read(CONFIG) == before


def test_guidance_joins_the_lists_that_are_there(folder):
    config = "operations:\n  apply:\n    guidance:\n{}    - Mine\n  archive:\n    guidance:\n{}        - Mine\n"
    folder.write(CONFIG, config.format("", ""))
    init(folder.root, agents=["claude"])
    assert folder.read(CONFIG) == config.format(f"    {APPLY}\n", f"        {ARCHIVE}\n")


def test_undo_keeps_what_was_added_or_reworded_since(folder):
    folder.write(CONFIG, "schema: x\n")
    init(folder.root, agents=["claude"])
    folder.edit(CONFIG, APPLY, "- >\n        Use auditor finish")
    assert init(folder.root, agents=["claude"]).changed == []
    undone = remove_hooks(folder.root, agents=["claude"])
    keys = [line.split()[0] for line in folder.read(CONFIG).splitlines()]
    assert keys == ["schema:", "operations:", "apply:", "guidance:", "-", "Use"]
    assert "remove those yourself" in undone.steps[0]


@pytest.mark.parametrize(
    "before",
    [
        b"{schema: x}\n",
        b"operations: {}\n",
        b"operations:\n  archive:\n    guidance: [Mine]\n",
        b"operations:\n  <<: *shared\n",
        b"operations:\n  apply:\n    guidance:\n      Mine\n",
        b"operations:\n- apply\n",
        b"schema: x\n...\n",
        "schema: x\n".encode("utf-16"),
    ],
)
def test_a_config_in_another_form_is_left_alone_and_named(folder, before):
    file = folder.write(CONFIG, before)
    steps = init(folder.root, agents=["claude"]).steps
    assert file.read_bytes() == before
    assert any(CONFIG in step and "left as it is" in step for step in steps)


@pytest.mark.parametrize("options", [{}, {"agents": ["claude"], "dry_run": True}])
def test_only_a_real_init_for_an_agent_edits_it(folder, options):
    folder.write(CONFIG, "schema: x\n")
    init(folder.root, **options)
    assert folder.read(CONFIG) == "schema: x\n"


STOPS = {
    "claude": {"hook_event_name": "Stop", "session_id": "one"},
    "codex": {"hook_event_name": "Stop", "session_id": "one", "turn_id": "1"},
    "copilot": {"sessionId": "one", "stopReason": "end_turn"},
}


def stop(sample, payload, programs=WITH_AUDITOR):
    done = subprocess.run(
        [sys.executable, STOP_HOOK],
        input=json.dumps(payload),
        cwd=sample.root,
        env={**os.environ, "PATH": programs},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout or "{}")


@pytest.mark.parametrize("agent", STOPS)
def test_the_extension_holds_a_client_until_that_client_has_its_own_hook(project, agent):
    project.tasks("- [ ] T1 Add login")
    init(project.root, agents=["claude" if agent == "codex" else "codex"])
    project.commit()
    project.edit(LIST, "[ ]", "[x]")
    assert "auditor finish login:T1" in stop(project, STOPS[agent])["reason"]
    init(project.root, agents=[agent])
    assert stop(project, STOPS[agent]) == {}


@pytest.mark.parametrize("payload", [STOPS["claude"], []])
def test_the_extension_lets_the_agent_go_when_it_cannot_check(folder, payload):
    answer = stop(folder, payload, programs=str(folder.root))
    assert list(answer) == ["systemMessage"]
