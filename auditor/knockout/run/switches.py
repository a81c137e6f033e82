"""The switches in a scratch copy: puts them in, sets them for a run, and reads which of them the tests passed.

A switch guards the top of a function. It is a probe too, since it notes each test that passes it.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from auditor.knockout.languages import can_switch, language_of, with_switches
from auditor.knockout.languages.shape import Knockout, Language
from auditor.knockout.measured import Hit


def _language(path: str) -> Language:
    language = language_of(path)
    assert language
    return language


class Switches:
    def __init__(self, control: Path, read: Callable[[str], bytes], write: Callable[[str, bytes], None]) -> None:
        """`read` gives a file as the user has it, and `write` puts one in the copy."""
        self._control = control
        self._read = read
        self._write = write
        self._unused_numbers = count()
        self._numbers: dict[Knockout, int] = {}
        self._file_numbers: dict[str, int] = {}
        self._functions: set[str] = set()  # the keys of those that should have a probe
        self.files: dict[str, bytes] = {}  # with their switches in
        self._index()

    def has_switch(self, knockout: Knockout) -> bool:
        return knockout in self._numbers

    def put_in(self, knockouts: Iterable[Knockout]) -> None:
        """A file whose knock-outs can have no switch still gets a probe that shows when it loads."""
        by_path: dict[str, list[Knockout]] = defaultdict(list)
        for knockout in dict.fromkeys(knockouts):
            by_path[knockout.path].append(knockout)
            if knockout.definition.kind == "function":
                self._functions.add(knockout.key)
        for path, wanted in by_path.items():
            self._file_numbers[path] = next(self._unused_numbers)
            source = self._read(path)
            numbers = {knockout: next(self._unused_numbers) for knockout in wanted if can_switch(source, knockout)}
            self._numbers |= numbers
            self._write_file(path, numbers)
        self._index()

    def _index(self) -> None:
        """So that reading a run's hits takes no longer in a large change."""
        self._probes = {number: knockout.key for knockout, number in self._numbers.items()}
        self._without_a_probe = [Hit(key, "") for key in sorted(self._functions - set(self._probes.values()))]
        self._paths = {number: path for path, number in self._file_numbers.items()}
        self._always_loaded = frozenset(path for path in self._file_numbers if not _language(path).reports_loading)

    @property
    def probed_functions(self) -> set[str]:
        return set(self._probes.values())

    def _write_file(self, path: str, knockouts: Iterable[Knockout]) -> None:
        by_number = {self._numbers[knockout]: knockout for knockout in knockouts}
        self.files[path] = with_switches(path, self._read(path), self._file_numbers[path], by_number, self._control)
        self._write(path, self.files[path])

    def drop_unsure(self, language: Language) -> bool:
        """Takes out those that may have broken the build. Gives whether there were any."""
        if language.may_not_build is None:
            return False
        ours = [knockout for knockout in self._numbers if knockout.path.endswith(language.endings)]
        unsure = [knockout for knockout in ours if language.may_not_build(self._read(knockout.path), knockout)]
        for knockout in unsure:
            del self._numbers[knockout]
        for path in {knockout.path for knockout in unsure}:
            self._write_file(path, [knockout for knockout in self._numbers if knockout.path == path])
        self._index()
        return bool(unsure)

    def notes(self) -> bytes:
        """What the probes have written since the last `turn_on`."""
        return (self._control / "reached.jsonl").read_bytes()

    def turn_on(self, knockouts: Iterable[Knockout], notes: bytes = b"") -> None:
        """All other switches go off. What earlier runs reached is forgotten, but for those `notes`."""
        numbers = [self._numbers[knockout] for knockout in knockouts]
        (self._control / "plan.json").write_text(json.dumps(numbers), encoding="utf-8")
        (self._control / "reached.jsonl").write_bytes(notes)

    def read_hits(self) -> tuple[list[Hit], frozenset[str]]:
        """With the files that were loaded. Any test may have got to a function that has no probe."""
        probes = self._probes
        hits = list(self._without_a_probe)
        passed = set()
        with (self._control / "reached.jsonl").open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                try:
                    number, test, *more = json.loads(line)
                except ValueError:
                    continue  # half a line, from a process that was ended
                passed.add(number)
                if number in probes:
                    is_set_up, caller = more or (False, -1)
                    hits.append(Hit(probes[number], test, is_set_up, probes.get(caller, "")))
        loaded = self._always_loaded | {self._paths[number] for number in passed if number in self._paths}
        return list(dict.fromkeys(hits)), loaded
