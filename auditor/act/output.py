import hashlib
import re

from auditor.model.limits import MIB
from auditor.read.files import over_limit

_KEPT_BYTES = 2 * MIB  # of the start, and again of the end
_TAIL_LINES = 30
_TAIL_CHARACTERS = 8000
_TAIL_LINE_CHARACTERS = 300
_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]")


class Output:
    """A command's output of any size, in bounded memory: each stream's hash, and the start and end of both."""

    def __init__(self, whole_up_to: int = 0) -> None:
        """Each stream is also kept whole, if it has no more bytes than `whole_up_to`."""
        self._whole_up_to = whole_up_to
        self._whole = (bytearray(), bytearray())
        self.stdout = hashlib.sha256()
        self.stderr = hashlib.sha256()
        self._start = bytearray()
        self._end = bytearray()
        self._dropped = 0
        self.sinks = (self._take_stdout, self._take_stderr)

    def _take_stdout(self, chunk: bytes) -> None:
        self.stdout.update(chunk)
        self._keep_whole(self._whole[0], chunk)
        self._keep(chunk)

    def _take_stderr(self, chunk: bytes) -> None:
        self.stderr.update(chunk)
        self._keep_whole(self._whole[1], chunk)
        self._keep(chunk)

    def _keep_whole(self, stream: bytearray, chunk: bytes) -> None:
        if len(stream) <= self._whole_up_to:
            stream += chunk

    def whole_streams(self) -> list[str]:
        """The standard output, and then the standard error. Raises Unreadable."""
        if max(map(len, self._whole)) > self._whole_up_to:
            raise over_limit(self._whole_up_to)
        return [_COLOUR.sub("", stream.decode(errors="replace")) for stream in self._whole]

    def _keep(self, chunk: bytes) -> None:
        if len(self._start) < _KEPT_BYTES:
            self._start += chunk
            return
        self._end += chunk
        if (excess := len(self._end) - _KEPT_BYTES) > 0:
            self._dropped += excess
            del self._end[:excess]

    @property
    def kept(self) -> bytes:
        gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
        return bytes(self._start + gap + self._end)

    @property
    def text(self) -> str:
        return _COLOUR.sub("", self.kept.decode(errors="replace"))

    @property
    def tail(self) -> str:
        lines = self.text[-_TAIL_CHARACTERS:].rstrip().splitlines()
        return "\n".join(line[:_TAIL_LINE_CHARACTERS] for line in lines[-_TAIL_LINES:])
