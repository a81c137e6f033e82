"""`--keep DIR`: a proof's report, its diffs and the output of its runs. That output can hold secrets."""

import difflib
import io
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from auditor.act.check_process import ProcessResult
from auditor.errors import UsageError
from auditor.system.confinement.walls import Mechanism

_MARK = b"# `auditor prove --keep` wrote this folder, and will write it again. It can hold secrets.\n*\n"
_OUR_FILES = ("report.txt", "report.json", "runs/[0-9][0-9][0-9]*.txt", "diffs/[0-9][0-9][0-9]*.diff")
_LONGEST_NAME = 80


class Kept:
    def __init__(self, folder: Path) -> None:
        """Git ignores the folder, so that it is no part of the next change."""
        self._folder = folder
        self._counts: Counter[str] = Counter()
        mark = folder / ".gitignore"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(folder.iterdir()) and not (mark.is_file() and mark.read_bytes() == _MARK):
                raise UsageError(f"--keep would write in {folder}, which holds other files; name a new folder")
            mark.write_bytes(_MARK)
            for pattern in _OUR_FILES:
                for earlier in folder.glob(pattern):
                    earlier.unlink()
            for inner in ("runs", "diffs"):
                (folder / inner).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise UsageError(f"--keep cannot write in {folder}: {error.strerror}") from error

    def _next_file(self, inner: str, ending: str) -> Path:
        self._counts[inner] += 1
        return self._folder / inner / f"{self._counts[inner]:03}{ending}"

    def save_run(
        self, result: ProcessResult, is_altered: bool, taken_out: Sequence[str], mechanism: Mechanism | None
    ) -> None:
        code = "with nothing taken out" if is_altered else "in an unaltered copy"
        if taken_out:
            code = f"without {', '.join(taken_out)}"
        how = f"confined by {mechanism}" if mechanism else "unconfined"
        heading = f"# {code}; {how}; exit code {result.exit_code}\n"
        self._next_file("runs", ".txt").write_bytes(heading.encode(errors="replace") + result.output.kept)

    def save_diff(self, knockout_id: str, path: str, before: bytes, after: bytes | None) -> None:
        """`git apply` takes it, so the knock-out can be tried by hand."""
        name = os.fsencode(path)
        old_lines = io.BytesIO(before).readlines()
        new_lines = io.BytesIO(after or b"").readlines()
        new_name = b"/dev/null" if after is None else b"b/" + name
        lines = difflib.diff_bytes(difflib.unified_diff, old_lines, new_lines, b"a/" + name, new_name)
        diff = b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
        label = re.sub(r"[^A-Za-z0-9]+", "-", knockout_id)[-_LONGEST_NAME:].strip("-")
        heading = f"# {knockout_id}\n".encode(errors="replace")
        self._next_file("diffs", f"-{label}.diff").write_bytes(heading + diff)

    def save_report(self, text: str, json: str) -> None:
        (self._folder / "report.txt").write_text(f"{text}\n", encoding="utf-8")
        (self._folder / "report.json").write_text(f"{json}\n", encoding="utf-8")
