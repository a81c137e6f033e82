"""Starts a Go test binary for `go test -exec`, and gives every test a result.

A panic or an `os.Exit` ends the whole binary. The tests that this leaves with no result are run in new processes.
This file runs on its own, with only the standard library.
"""

import re
import subprocess
import sys
import tempfile

_MARK = b"\x16"  # since Go 1.20, before each line that is the testing package's own
_STARTED = re.compile(rb"(?:^|\x16)=== RUN +([^\s/]+)$", re.MULTILINE)
_FINISHED = re.compile(rb"(?:^|\x16)--- (?:PASS|FAIL|SKIP): ([^\s/]+) ", re.MULTILINE)
_LAST_LINE = re.compile(rb"(?:^|\x16)(?:PASS|FAIL)$", re.MULTILINE)
_LISTED = re.compile(rb"^(?:Test|Example|Fuzz)\S*$", re.MULTILINE)


def _run(command: list[str]) -> tuple[int, bytes]:
    with tempfile.TemporaryFile() as file:  # a pipe would stay open for as long as any child of a test lives
        code = subprocess.call(command, stdout=file, stderr=file)
        file.seek(0)
        return code, file.read()


def _show(output: bytes) -> None:
    sys.stdout.buffer.write(output if output.endswith(b"\n") else output + b"\n")
    sys.stdout.buffer.flush()


def _with_flag(command: list[str], flag: str) -> list[str]:
    """In place of any `-test.run`. It comes early, since a binary reads no flag after a plain argument."""
    kept = [word for word in command if not word.startswith("-test.run=")]
    first = next(number for number, word in enumerate(kept) if word.startswith("-test."))
    return [*kept[:first], flag, *kept[first:]]


def _run_the_rest(command: list[str], output: bytes) -> None:
    patterns = [word.removeprefix("-test.run=") for word in command if word.startswith("-test.run=")]
    of_tests, slash, of_subtests = "".join(patterns[-1:]).partition("/")
    mark = _MARK if "-test.v=test2json" in command else b""

    def run_only(names: list[bytes]) -> tuple[int, bytes]:
        pattern = f"^({b'|'.join(names).decode()})${slash}{of_subtests}"
        code, printed = _run(_with_flag(command, f"-test.run={pattern}"))
        _show(printed)
        return code, printed

    waiting = _LISTED.findall(_run(_with_flag(command, f"-test.list={of_tests or '.'}"))[1])
    while started := set(_STARTED.findall(output)).intersection(waiting):
        # Any of these may have ended the binary. Only a run of its own tells.
        for name in sorted(started.difference(_FINISHED.findall(output))):
            code, printed = run_only([name])
            if name not in _FINISHED.findall(printed):
                _show(b"%s--- %s: %s (0.00s)" % (mark, b"FAIL" if code else b"PASS", name))
        waiting = [name for name in waiting if name not in started]
        if waiting:
            _, output = run_only(waiting)


def main(command: list[str]) -> int:
    code, output = _run(command)
    _show(output)
    unfinished = set(_STARTED.findall(output)).difference(_FINISHED.findall(output))
    if unfinished or not _LAST_LINE.search(output):
        _run_the_rest(command, output)
    return 1 if code else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
