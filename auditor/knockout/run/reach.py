"""Which tests get to which code, as one run with nothing taken out showed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from auditor.knockout.languages.shape import Removal
from auditor.knockout.run.questions import CodeQuestion, Question, TestQuestion
from auditor.knockout.run.suite import Suite, case_id
from auditor.knockout.run.workbench import Observation
from auditor.knockout.wording.naming import own_name
from auditor.model.run import Case

MOST_FUNCTIONS_FOR_A_TEST = 6


class Reach:
    def __init__(self, suite: Suite, files: Sequence[str], baseline: Observation, usable: Sequence[Case]) -> None:
        """`usable` are the cases of the `baseline`, a run of these `files`, that may serve as proof."""
        self._suite = suite
        self._files = files
        self._baseline = baseline
        self.usable = {case_id(case): case for case in usable}
        self.cases_by_key: dict[str, list[Case]] = defaultdict(list)
        for case in usable:
            self.cases_by_key[self._suite.runner.identify.key_of(case)].append(case)
        self.known_keys = {self._suite.runner.identify.key_of(case) for case in baseline.cases} - {""}

    def is_reached(self, removal: Removal) -> bool:
        return bool(self.keys_reaching(removal))

    def is_reached_unseen(self, removal: Removal) -> bool:
        """Whether it ran outside any test that we can name: as a file loaded, or in another program."""
        return not self.keys_reaching(removal) <= self.known_keys

    def keys_reaching(self, removal: Removal) -> set[str]:
        if removal.definition.kind != "function":
            return {""} if removal.path in self._baseline.loaded else set()
        # A function whose old text has no switch is still reached where its emptying switch is.
        reached = self._baseline.reached
        return reached.get(removal) or reached.get(removal._replace(old=None)) or set()

    def cases_reaching(self, removal: Removal) -> dict[str, Case]:
        """One usable case for each test that gets there, by that test's key."""
        keys = sorted(self.keys_reaching(removal) & self.known_keys)
        return {key: self.cases_by_key[key][0] for key in keys if key in self.cases_by_key}

    def files_reaching(self, removals: Sequence[Removal]) -> Sequence[str]:
        if any(map(self.is_reached_unseen, removals)):
            return self._files
        keys = {key for removal in removals for key in self.keys_reaching(removal)}
        return self._suite.files_holding(case for key in keys for case in self.cases_by_key.get(key, ())) or self._files

    @cached_property
    def _cases_by_test(self) -> Mapping[str, list[Case]]:
        by_test = defaultdict(list)
        for case in self.usable.values():
            for key in self._suite.keys_of(case):
                by_test[key].append(case)
        return by_test

    @cached_property
    def _emptied_by_key(self) -> Mapping[str, list[Removal]]:
        by_key = defaultdict(list)
        for removal, keys in self._baseline.reached.items():
            if removal.old is None and not removal.definition.stub:
                for key in keys:
                    by_key[key if key in self.known_keys else ""].append(removal)
        return by_key

    def removals_for(self, question: Question) -> list[Removal]:
        if isinstance(question, CodeQuestion):
            return [question.removal] if self.is_reached(question.removal) else []
        assert isinstance(question, TestQuestion)
        mentions = question.test.test.mentions
        keys = {self._suite.runner.identify.key_of(case) for case in self._cases_by_test.get(question.test.key, ())}
        if not keys:
            return []
        called = [removal for key in sorted(keys - {""}) for removal in self._emptied_by_key.get(key, ())]
        unseen = self._emptied_by_key.get("", [])
        called += [removal for removal in unseen if not called or own_name(removal.definition) in mentions]

        def likelihood(removal: Removal) -> tuple[bool, bool]:
            names = removal.definition.called_as
            return own_name(removal.definition) not in mentions, mentions.isdisjoint(names)

        return sorted(dict.fromkeys(called), key=likelihood)[:MOST_FUNCTIONS_FOR_A_TEST]
