"""How well a task's words fit each piece, test and passage. A word counts by how rare it is."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.languages.file_kinds import stem_of
from auditor.knockout.model import Change, ChangedTest, ChangeTask, Part, Passage, Piece, Role, Target, TaskKind
from auditor.knockout.owners.places import NamedPlaces
from auditor.knockout.wording.naming import file_name_in_words, last_part, own_name
from auditor.knockout.wording.words import folded, identifiers, is_unspaced, stems

CLEARLY_BETTER = 1.3  # so many times the score of another
FAIR_SHARE = 0.3  # of the weight of a title's words. It is too little to link on alone.

_BULLETS = 0.6  # the weight of a word there, where one in the title has 1
_BELOW = 0.4
_PARENT = 0.3
_HEADING = 0.2
_IN_FILE_NAME = 0.8  # what a word earns there, where it earns up to 1 in the lines, and 1 in the name
_WORDS = 4  # the score of a full match in one of those
_NAMED_FILE = 4
_DEFINES_NAME = 3
_FILE_HAS_NAME = 1.5
_USES_NAME = 1.5
_HAS_LITERAL = 1.2
_WRONG_ROLE = 0.35
_OUTSIDE_NAMED_FILE = 0.6
_ONLY_THE_PLAN = 0.1  # a spec has all of its tasks' words
_ONLY_IMPORTS = 0.5
_USUAL_LENGTH = 25  # telling words. A longer text holds any word by chance, so each earns less.
_TOO_COMMON = 200  # a word in more targets than this tells none apart, and following it up would be slow
_ROLES: dict[TaskKind, tuple[Role, ...]] = {
    "code": ("code", "config"),
    "refactor": ("code",),
    "types": ("code",),
    "tests": ("test",),
    "docs": ("docs", "comment"),
    "config": ("config",),
}
_ANY_WORK: Collection[Role] = ("code", "config", "test")


class Fit(NamedTuple):
    target: Target
    score: float = 0
    closeness: float = 0  # the same, but for what all of a named file gets. It compares things within one file.
    share: float = 0  # of the weight of the title's words, how much the target has
    title_words: frozenset[str] = frozenset()  # those that it has


def role_of(target: Target) -> Role:
    if isinstance(target, Piece):
        return "code"
    return "test" if isinstance(target, ChangedTest) else target.role


def roles_for(part: Part) -> Collection[Role]:
    return _ROLES.get(part.kind, _ANY_WORK)


def _is_older_than_its_list(target: Target, task: ChangeTask) -> bool:
    """That happens only in a change that holds several specs, one after another."""
    return bool(target.steps) and max(target.steps) < task.first_step


def _word_weights(part: Part) -> dict[str, float]:
    text = part.text
    weights: dict[str, float] = {}
    weakest_first = (
        (_HEADING, text.heading),
        (_PARENT, text.parent),
        (_BELOW, " ".join([*text.below, *map(file_name_in_words, part.places)])),
        (_BULLETS, " ".join([*text.bullets, text.heading if text.is_alone_under_heading else ""])),
        (1, text.title),
    )
    for weight, words in weakest_first:
        weights |= dict.fromkeys(stems(words), weight)
    # Every second pair of characters spans two words, and so is none.
    return {word: weight / 2 if is_unspaced(word) else weight for word, weight in weights.items()}


def _titles_of_tests(tests: Iterable[ChangedTest]) -> Mapping[str, list[str]]:
    """By each name that they use. A test's title says in words what the code is for."""
    titles = defaultdict(list)
    for test in tests:
        for name in test.test.mentions:
            titles[name].append(test.test.name)
    return titles


class Fits:
    def __init__(self, tasks: Sequence[ChangeTask], change: Change, places: NamedPlaces) -> None:
        self._places = places
        self._files = change.files
        self._targets = change.targets
        self._order = {target: position for position, target in enumerate(self._targets)}
        self._in_titles = Counter(word for task in tasks for word in stems(task.part.text.title))
        self._by_word: dict[str, dict[Target, float]] = defaultdict(dict)
        self._by_name: dict[str, dict[Target, float]] = defaultdict(dict)
        self._by_path: dict[str, list[Target]] = defaultdict(list)
        self._words: dict[Target, frozenset[str]] = {}
        self._found: dict[ChangeTask, dict[Target, Fit]] = {}
        self._known_weights: dict[frozenset[str], dict[str, float]] = {}
        titles_of_tests = _titles_of_tests(change.tests)
        for target in self._targets:
            is_function = isinstance(target, Piece) and target.is_function
            titles = titles_of_tests.get(last_part(target.place.name), []) if is_function else []
            self._add(target, " ".join(titles) if len(titles) <= _USUAL_LENGTH else "")

    def _add(self, target: Target, more_text: str) -> None:
        self._by_path[target.path].append(target)
        in_lines = stems(f"{target.text} {more_text}")
        earned = dict.fromkeys(in_lines, min(1, math.sqrt(_USUAL_LENGTH / max(len(in_lines), 1))))
        for value, words in ((1, stems(target.place.name)), (_IN_FILE_NAME, stems(file_name_in_words(target.path)))):
            earned |= {word: earned.get(word, 0) + value for word in words}
        self._words[target] = frozenset(earned)
        for word, value in earned.items():
            self._by_word[word][target] = value
        names = dict.fromkeys(identifiers(target.text), _USES_NAME)
        names[folded(stem_of(target.path))] = names.get(folded(stem_of(target.path)), 0) + _FILE_HAS_NAME
        if isinstance(target, Piece):
            names[folded(own_name(target.definition))] = _DEFINES_NAME + _USES_NAME
        for name, value in names.items():
            self._by_name[name][target] = value

    def _rarity(self, word: str) -> float:
        """Among the targets, and among the tasks: every task of a list may speak of the feature."""
        among_targets = math.log(1 + len(self._targets) / max(len(self._by_word.get(word, ())), 1))
        return among_targets / math.sqrt(max(self._in_titles[word], 1))

    def is_beside_pieces(self, target: Target) -> bool:
        """Whether it is the imports, or the like, of a file whose pieces or tests have changed too."""
        is_code = isinstance(target, Passage) and target.role in ("code", "test")
        return is_code and not isinstance(self._by_path[target.path][0], Passage)

    def words_of(self, target: Target) -> frozenset[str]:
        return self._words.get(target, frozenset())

    def is_written(self, name: str) -> bool:
        """Whether the changed code or tests have this name. A document's word for it is not enough."""
        return any(role_of(target) not in ("docs", "comment") for target in self._by_name.get(folded(name), ()))

    def in_file(self, path: str) -> list[Target]:
        return self._by_path.get(path, [])

    def _weights(self, words: frozenset[str]) -> Mapping[str, float]:
        if words not in self._known_weights:
            self._known_weights[words] = {word: self._rarity(word) / (2 if is_unspaced(word) else 1) for word in words}
        return self._known_weights[words]

    def share_of(self, words: Collection[str], found: Collection[str]) -> float:
        """How much of the weight of these words is among those found."""
        weights = self._weights(frozenset(words))
        total = sum(weights.values())
        return sum(weight for word, weight in weights.items() if word in found) / total if total else 0

    def _scores(self, part: Part) -> Mapping[Target, float]:
        scores: dict[Target, float] = defaultdict(float)
        weights = {word: weight * self._rarity(word) for word, weight in _word_weights(part).items()}
        total = sum(weights.values()) + 1
        for word, weight in weights.items():
            if len(earned := self._by_word.get(word, {})) <= _TOO_COMMON:
                for target, value in earned.items():
                    scores[target] += _WORDS * weight * value / total
        names = dict.fromkeys(map(last_part, part.names_above), _HEADING)
        names |= dict.fromkeys(map(last_part, (*part.names, *part.title_names)), _BULLETS)
        names |= {last_part(name): 1 for name in part.title_code_names if name not in part.used}
        total = max(sum(names.values()) ** 0.5, 1)
        for name, weight in names.items():
            if len(earned := self._by_name.get(folded(name), {})) <= _TOO_COMMON:
                for target, value in earned.items():
                    scores[target] += weight * value / total
        for target in scores if part.literals else ():
            scores[target] += _HAS_LITERAL * any(literal in target.text for literal in part.literals)
        return scores

    def _place_bonus(self, task: ChangeTask, path: str) -> float:
        if path in self._places.files_of(task):
            return _NAMED_FILE
        return _NAMED_FILE / 2 if task.part.other_paths and path in self._places.files_mentioned_by(task) else 0

    def _factor(self, task: ChangeTask, target: Target) -> float:
        named = self._places.files_of(task)
        is_only_the_plan = self._files[target.path].is_in_specs and not task.part.is_about_specs
        factor = 1.0
        if target.path not in named:
            factor *= (_OUTSIDE_NAMED_FILE if named else 1) * (_ONLY_THE_PLAN if is_only_the_plan else 1)
        if self.is_beside_pieces(target):
            factor *= _ONLY_IMPORTS
        if role_of(target) not in roles_for(task.part):
            factor *= _WRONG_ROLE
        return factor

    def _fit(self, task: ChangeTask, target: Target, points: float, title: frozenset[str]) -> Fit:
        factor = self._factor(task, target)
        score = factor * (points + self._place_bonus(task, target.path))
        found = title & self._words[target]
        return Fit(target, score, factor * points, self.share_of(title, found) if found else 0, found)

    def of(self, task: ChangeTask) -> Mapping[Target, Fit]:
        """Those that have anything of the task's, best first."""
        if task not in self._found:
            title = stems(task.part.text.title)
            fits = [self._fit(task, target, score, title) for target, score in self._scores(task.part).items()]
            fits = [fit for fit in fits if not _is_older_than_its_list(fit.target, task)]
            fits.sort(key=lambda fit: (-round(fit.score, 6), self._order[fit.target]))
            self._found[task] = {fit.target: fit for fit in fits}
        return self._found[task]

    def between(self, task: ChangeTask, target: Target) -> Fit:
        if fit := self.of(task).get(target):
            return fit
        return self._fit(task, target, 0, frozenset()) if target in self._words else Fit(target)
