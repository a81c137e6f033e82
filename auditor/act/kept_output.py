"""`--keep DIR`: the one place where the output of a run in a scratch copy goes. It can hold secrets."""

import re
from pathlib import Path

from auditor.act.output import Output
from auditor.errors import UsageError

_OUR_FILE = re.compile(r"\d{3,}\.txt")
_MARK = b"# `auditor prove --keep` wrote this folder, and will write it again. It can hold secrets.\n*\n"


class KeptOutput:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "runs"
        self._count = 0
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            mark = self._folder / ".gitignore"
            is_ours = mark.is_file() and mark.read_bytes() == _MARK
            if any(self._folder.iterdir()) and not is_ours:
                raise UsageError(f"--keep would write in {self._folder}, which holds other files; name another folder")
            mark.write_bytes(_MARK)
            for earlier in self._folder.iterdir():
                if _OUR_FILE.fullmatch(earlier.name):
                    earlier.unlink()
        except OSError as error:
            raise UsageError(f"--keep cannot write in {folder}: {error.strerror}") from error

    def save(self, heading: str, output: Output) -> None:
        self._count += 1
        (self._folder / f"{self._count:03}.txt").write_bytes(f"# {heading}\n".encode(errors="replace") + output.kept)
