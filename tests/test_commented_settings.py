import json
import random
import re

import pytest

import auditor
from auditor.clients.commented_json import Layout, edited_to, without_comments

SETTINGS = ".gemini/settings.json"
COMMENTED = """\
// 团队 settings
{
  "url": "https://example.invalid/*not a comment*/", // the "docs
  "hooks": {
    /* ours */
    "AfterAgent": [
      {"hooks": [{"command": "notify"}]} // keep
    ]
  }
  // the end
}
"""


@pytest.mark.parametrize(
    "text", [COMMENTED, COMMENTED.replace("\n", "\r\n"), "{\n  // none yet\n}\n", '{\n\t"ui": {} // last\n}\n']
)
def test_geminis_comments_outlive_init_and_undo(project, text):
    project.configure(tests="")
    project.write(SETTINGS, text)
    assert project.cli("init", "--agent", "gemini").returncode == 0
    assert auditor.health(project.root).hooks["gemini"] == "registered"
    assert project.cli("init", "--agent", "gemini", "--undo").returncode == 0
    assert project.read(SETTINGS) == text


def test_a_config_that_cannot_be_read_is_not_called_absent(project):
    project.configure(tests="")
    project.write(SETTINGS, '// one\n{"hooks": }')
    done = project.cli("health", "--format", "json")
    assert "gemini" not in json.loads(done.stdout)["hooks"]
    assert f"{SETTINGS} is not plain JSON: Expecting value: line 2" in done.stderr


def random_value(rng, depth):
    kind = rng.choice(["object", "list", "plain"]) if depth else "plain"
    if kind == "object":
        return random_object(rng, depth - 1)
    if kind == "list":
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return rng.choice([7, None, "//", '"/*\\'])


def random_object(rng, depth):
    return {name: random_value(rng, depth) for name in rng.sample("abcd", rng.randrange(4))}


def test_any_edit_gives_the_wanted_value_and_keeps_every_comment():
    rng = random.Random(1)
    for _ in range(300):
        text = ""
        for number, word in enumerate(json.dumps(random_object(rng, 3), indent=1, separators=(" ,", " : ")).split()):
            text += word + rng.choice(["", " ", "\n", f"// note{number},]\n", f"/* note{number} }} */"])
        wanted = random_object(rng, 3)
        edited = edited_to(text, wanted, Layout("  ", "\n"))
        assert json.loads(without_comments(edited)) == wanted
        assert re.findall(r"note\d+", edited) == re.findall(r"note\d+", text)
