import json
import random

import pytest
from sample import NOW

from auditor.read.globs import matcher


def test_globs_match_as_git_does(project):
    chance = random.Random(7)
    folders, names = ["a", "b c", "任务"], ["a.md", "ab.py", "x-1&#~.py", "任务.md"]
    pieces = [*folders, *names, "*", "**", "*.py", "a*", "?b.*", "[a-c]*", "[!a]*", "任*.md"]
    files = {"/".join([*chance.choices(folders, k=chance.randrange(4)), chance.choice(names)]) for _ in range(80)}
    for path in files:
        project.write(path, "")
    for _ in range(60):
        pattern = chance.choice(["", "/"]) + "/".join([*chance.choices([*folders, "**"], k=chance.randrange(3)), ""])
        pattern += chance.choice(pieces)
        ignored = project.git("ls-files", "-z", "--others", "--ignored", "--exclude", pattern).split("\0")[:-1]
        assert set(filter(matcher([pattern]), files)) == set(ignored), pattern


def test_the_last_match_decides_and_a_bad_pattern_spoils_no_other():
    test = matcher(["# note", "", "*.py", "[z-a]", "!keep.py"])
    assert [test(path) for path in ("a/b.py", "a/keep.py", "z", "\udcff.py")] == [True, False, False, True]


@pytest.mark.parametrize("glob", ["*a" * 30 + "b", "**/a*/" * 30 + "b"])
def test_a_glob_that_is_built_to_backtrack_gets_its_answer(folder, glob):
    folder.write("a/" * 60 + "a" * 200, "")
    folder.tasks(f"- [ ] T1 A (file: {glob})")
    assert "no file in the project matches" in folder.process("finish", "T1").stdout  # a process has a time limit
    folder.log({"v": 1, "id": "s", "ts": NOW, "event": "seal", "paths": [glob]})
    report = json.loads(folder.process("audit", "--format", "json").stdout)
    assert [seal["whole"] for seal in report["seals"]] == [True]


@pytest.mark.parametrize(
    ("globs", "sealed"),
    [
        (["tests/*"], ["tests/a.py", "tests/deep/b.py"]),
        (["tests/**", "!tests/deep"], ["tests/a.py"]),
        (["tests\\deep\\*.py"], ["tests/deep/b.py"]),
        (["tests\\*.py"], ["tests/a.py"]),
        (["app/[id]/*.tsx"], ["app/[id]/page.tsx"]),
        (["app/\\[id\\]/*.tsx"], ["app/[id]/page.tsx"]),
        (["**/[[...slug]]"], ["app/[[...slug]]/page.tsx"]),
        (["app/[h-j]/*"], ["app/i/page.tsx"]),
    ],
)
def test_globs_as_people_write_them(folder, globs, sealed):
    for path in ("tests/a.py", "tests/deep/b.py", "app/[id]/page.tsx", "app/i/page.tsx", "app/[[...slug]]/page.tsx"):
        folder.write(path, "")
    folder.tasks(f"- [ ] T1 A (file: {globs[0]})")
    folder.configure("", f"[seal]\npaths = {json.dumps(globs)}")
    folder.cli("seal")
    assert list(folder.entries("seal")[0]["files"]) == sealed
    assert folder.finish("T1").ok


def test_a_report_in_a_folder_with_brackets_is_found(folder):
    folder.tasks("- [ ] T1 A")
    folder.write("out/[id]/made", "<testsuite><testcase name='a'/></testsuite>")
    folder.configure(more='junit = "out/[id]/*.xml"', tests=["cp", "out/[id]/made", "out/[id]/r.xml"])
    assert folder.finish("T1").runs[0].counts == {"passed": 1, "failed": 0, "skipped": 0}
