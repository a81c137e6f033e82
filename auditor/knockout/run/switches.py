"""The switches in a scratch copy: puts them in, sets them for a run, and reads which of them the tests passed."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

from auditor.knockout.languages import language_of
from auditor.knockout.languages.shape import Language, Removal
from auditor.knockout.wording.naming import own_name


def _language(path: str) -> Language:
    language = language_of(path)
    assert language
    return language


class Switchboard:
    def __init__(self, control: Path, read: Callable[[str], bytes], write: Callable[[str, bytes], None]) -> None:
        """`read` gives a file as the user has it, and `write` puts one in the copy."""
        self._control = control
        self._read = read
        self._write = write
        self._unused_numbers = count()
        self._numbers: dict[Removal, int] = {}
        self._file_numbers: dict[str, int] = {}
        self._unswitched: set[Removal] = set()  # functions that cannot have a switch, so nothing shows who calls them
        self.instrumented: dict[str, bytes] = {}
        self.names: set[str] = set()  # of all that may be taken out

    def has_switch(self, removal: Removal) -> bool:
        return removal in self._numbers

    def instrument(self, removals: Iterable[Removal]) -> None:
        by_path: dict[str, list[Removal]] = defaultdict(list)
        for removal in dict.fromkeys(removals):
            by_path[removal.path].append(removal)
            self.names.add(own_name(removal.definition))
        for path, wanted in by_path.items():
            self._file_numbers[path] = next(self._unused_numbers)
            source = self._read(path)
            switches = {}
            for removal in wanted:
                if _language(path).can_switch(source, removal):
                    self._numbers[removal] = next(self._unused_numbers)
                    switches[self._numbers[removal]] = removal
                else:
                    self._note_unswitched(removal)
            self._put_in(path, switches)

    def _put_in(self, path: str, switches: Mapping[int, Removal]) -> None:
        data = _language(path).instrument(path, self._read(path), self._file_numbers[path], switches, self._control)
        self.instrumented[path] = data
        self._write(path, data)

    def _note_unswitched(self, removal: Removal) -> None:
        if removal.definition.kind == "function" and removal.old is None:
            self._unswitched.add(removal)

    def drop_unsure_switches(self, language: Language) -> bool:
        """Takes out those that may have broken the build. Gives whether there were any."""
        if language.may_not_build is None:
            return False
        ours = [removal for removal in self._numbers if removal.path.endswith(language.endings)]
        unsure = [removal for removal in ours if language.may_not_build(self._read(removal.path), removal)]
        for removal in unsure:
            del self._numbers[removal]
            self._note_unswitched(removal)
        for path in {removal.path for removal in unsure}:
            self._put_in(path, {number: removal for removal, number in self._numbers.items() if removal.path == path})
        return bool(unsure)

    def turn_on(self, everywhere: Sequence[Removal], by_test: Mapping[str, Removal]) -> None:
        """All other switches go off, and what earlier runs reached is forgotten."""
        plan = {
            "everywhere": [self._numbers[removal] for removal in everywhere],
            "by_test": {key: self._numbers[removal] for key, removal in by_test.items()},
        }
        (self._control / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
        (self._control / "reached.jsonl").write_bytes(b"")

    def read_reach(self) -> tuple[dict[Removal, set[str]], frozenset[str]]:
        """The keys of the tests that passed each switch, and the files that were loaded."""
        keys: dict[int, set[str]] = defaultdict(set)
        with (self._control / "reached.jsonl").open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                try:
                    number, key = json.loads(line)
                except ValueError:
                    continue  # half a line, from a process that was ended
                keys[number].add(key)
        reached = {removal: keys[number] for removal, number in self._numbers.items() if number in keys}
        reached |= {removal: {""} for removal in self._unswitched}
        loaded = []
        for path, number in self._file_numbers.items():
            if number in keys or not _language(path).reports_loading:
                loaded.append(path)
        return reached, frozenset(loaded)
