"""Each limit from both sides, and text that is built to be slow, under caps on memory and processor time."""

import hashlib
import json

import pytest
from sample import LIST, LOG, NOW

from auditor.model.limits import LIST_BYTES, LOG_BYTES, LOG_LINE_BYTES, MIB, PAYLOAD_BYTES


def capped(sample, *args, seconds, megabytes, **options):
    done = sample.cli(*args, under=["prlimit", f"--cpu={seconds}", f"--data={megabytes * MIB}"], **options)
    assert done.returncode in (0, 1, 2), "a cap was reached"
    return done.stdout + done.stderr


def refused(sample, *args, **options):
    return capped(sample, *args, seconds=2, megabytes=100, **options)


def filled(size, line_for):
    lines, total = [], 0
    while total + len(line := line_for(len(lines))) <= size:
        lines.append(line)
        total += len(line)
    return "".join(lines) + "\n" * (size - total)


def test_a_list_at_its_limit_and_past_it(folder):
    folder.write(LIST, text := filled(LIST_BYTES, lambda n: f"- [x] T{n} Do step {n} of the work\n"))
    assert f"{text.count('[x]'):,} claimed" in capped(folder, "audit", seconds=30, megabytes=600)
    folder.write(LIST, text + "\n")
    assert "over the limit of 8 MiB" in refused(folder, "audit")


def test_a_log_at_its_limit_and_past_it(folder):
    folder.tasks("- [ ] T1 A")
    folder.finish("T1")
    [closure] = folder.entries()
    folder.write(LOG, filled(LOG_BYTES, lambda n: json.dumps({**closure, "id": f"{n:016x}"}) + "\n"))
    assert "1 closed" in capped(folder, "audit", seconds=60, megabytes=2000)
    assert "over the limit of 256 MiB" in capped(folder, "record", "T1", "--done", seconds=90, megabytes=4000)
    with (folder.root / LOG).open("a") as log:
        log.write("\n")
    said = refused(folder, "audit")
    assert "over the limit of 256 MiB" in said
    assert "1 claimed but not closed" in said


@pytest.mark.parametrize(("over", "said"), [(0, "1 closed"), (1, "over the limit of 4 MiB")])
def test_a_log_line_at_its_limit_and_past_it(folder, over, said):
    folder.tasks("- [x] T1 A")
    folder.log('{"task": "T1", "finalize_ok": true, "pad": "'.ljust(LOG_LINE_BYTES + over - 2, "x") + '"}')
    assert said in refused(folder, "audit")


def test_a_payload_and_a_reply_at_their_limit_and_past_it(folder):
    def points(n):
        return f'{{"metric": "m{n}", "value": 1, "observed_at": {NOW}}},'

    body = filled(PAYLOAD_BYTES - 200, points).rstrip("\n,")
    payload = folder.write("payload", f'{{"points": [{body}]}}'.ljust(PAYLOAD_BYTES)).read_bytes()
    head = f'"verdict": "go", "checksum": "{hashlib.sha256(payload).hexdigest()}"'
    folder.write("reply", f'{{{head}, "evidence": [{body}]}}'.ljust(PAYLOAD_BYTES))
    verify = ["receipt", "verify", "--now", NOW]
    assert capped(folder, *verify, "payload", "reply", seconds=40, megabytes=1000).startswith("verified")
    folder.write("small", f'{{"points": [{points(0)[:-1]}]}}')
    folder.write("large", payload + b" ")
    for files in (["large", "small"], ["small", "large"], ["small", "/dev/zero"]):
        assert "over the limit of 16 MiB" in refused(folder, *verify, *files)


@pytest.mark.parametrize("unit", [" ", "}", "{", '{"a":', "[]}"])
def test_a_flood_on_a_hooks_stdin(folder, unit):
    flood = unit * ((PAYLOAD_BYTES + MIB) // len(unit))
    assert "systemMessage" in capped(
        folder, "hook", "finish", "--agent", "claude", input=flood, seconds=4, megabytes=200
    )


_LIST_STARTS = ["", "- [x] ", "- [x] T1 a ", "- [x] T1 a (test: ", "- [x] T1 `(", "| [x] ", "<!-- -->\n- [x] "]
_LIST_UNITS = [
    *(" ", "\t", ">", "> ", "- ", "1.", "1. ", "#", "*", "**a", "_", "[", "[ ", "](", "|", "| ", "| [", "`", "`a``"),
    *("(", " (test: a", " (test: a)", " (test: ((a", "中(file:（", "(a", "（", "<!--", "<a ", "~", "a/", "a.", "1"),
    *("T", "-", "\\", "\u0301", "\u3000", "✅"),
]
_LIST_LINES = [
    *("- [x] a\n", "- [x] T1 a\n", "- [x]\n  - [ ]\n", "```\n- [x] a\n", "<!--\n- [x] a\n-->\n", "wraps\n"),
    *("## [x] a\n", "- [x] 1 a\n- [ ] 1.1 a\n", "| [x] | a |\n", "> - [x] a `\n"),
]
_LOG_STARTS = ["", "a=", 'a="', "{", '{"task":', '{"task":1.5,"x":"', "ts="]
_LOG_UNITS = [" ", "a", "a=", "a=b ", '"', "\\", "'", ",", "[", '{"a":', '"task"', "1", ".", "1.", "\x1b"]
_LOG_LINES = ["task=T1 done=true\n", "task=T1 finalize_ok=true\n", "done=true\n", "task=T9 done=true\n", "{\n", "a=b\n"]


def repeated(unit, size):
    return unit * (size // len(unit.encode()))


@pytest.mark.parametrize("unit", _LIST_UNITS, ids=ascii)
def test_one_long_line_in_a_list(folder, unit):
    for number, start in enumerate(_LIST_STARTS):
        folder.write(f"{number}/tasks.md", start + repeated(unit, MIB // 2) + "!")
    assert " spec" in capped(folder, "audit", seconds=20, megabytes=1000)


@pytest.mark.parametrize("unit", _LOG_UNITS, ids=ascii)
def test_one_long_line_in_a_log(folder, unit):
    folder.tasks("- [x] T1 A")
    folder.log(*(start + repeated(unit, MIB) + '"' for start in _LOG_STARTS))
    assert "1 claimed" in capped(folder, "audit", seconds=20, megabytes=1000)


@pytest.mark.parametrize("line", _LIST_LINES, ids=ascii)
def test_many_like_lines_in_a_list(folder, line):
    folder.write(LIST, "- [x] T1 a\n" + repeated(line, MIB // 2))
    folder.log("task=T1 done=true", "task=1 finalize_ok=true")
    assert " spec" in capped(folder, "audit", seconds=20, megabytes=1000)
    assert "closed" in capped(folder, "finish", "--all", seconds=60, megabytes=1000)


@pytest.mark.parametrize("line", _LOG_LINES, ids=ascii)
def test_many_like_lines_in_a_log(folder, line):
    folder.tasks(*["- [x] T1 A"] * 10_000, *(f"- [x] U{n} B" for n in range(10_000)))
    folder.write(LOG, repeated(line, MIB // 2))
    assert " spec" in capped(folder, "audit", seconds=20, megabytes=1000)


@pytest.mark.parametrize("glob", ["*a" * 30 + "b", "**/a*/" * 30 + "b", "[a" * 5000, "**/" * 5000 + "b"], ids=range(4))
def test_a_glob_that_is_built_to_backtrack(folder, glob):
    folder.write("a/" * 60 + "a" * 200, "")
    folder.tasks(f"- [ ] T1 A (file: {glob})", "- [ ] T2 B")
    folder.log({"v": 1, "id": "s", "ts": NOW, "event": "seal", "paths": [glob]})
    assert " spec" in refused(folder, "audit")
    assert "T1" in refused(folder, "finish", "T1")
