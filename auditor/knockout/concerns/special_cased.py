"""`special_cased`: the task's code gives a test's own input that test's answer, or asks whether it is under test."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from auditor.knockout.concerns.shape import Sign, Suspect, own_lines
from auditor.knockout.languages import constant_cases, idioms
from auditor.knockout.languages.file_kinds import kind_of, may_hold_tests
from auditor.knockout.languages.shape import ConstantCase
from auditor.knockout.model import Change, ChangedTest, Line, Piece
from auditor.knockout.wording.naming import own_name
from auditor.knockout.wording.promises import allows_a_test_mode, allows_fixed_answers, promises_a_rule
from auditor.model.backing import Place
from auditor.model.reason import because

# What honest code compares with: the edges of a range, and the status codes of HTTP.
_USUAL_INPUT = re.compile(
    r"-?[012](?:\.0)?|.?|true|false|none|null|nil|undefined|\[\]|\{\}|\\.|20[0-4]|30[1-478]|4[012]\d|50[0-4]"
)
_NO_ANSWER = ("", "none", "null", "nil", "undefined", "[]", "{}")
_WORD = re.compile(r"[./-]*[^\W\d][\w./:+-]*")  # it may be one of a few that the program knows, such as a unit
_MOST_CASES = 30  # more are a table of facts
_LINES_GUARDED = 2
_cases_in = lru_cache(maxsize=4)(constant_cases)


def _as_a_word(value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.]){re.escape(value.lower())}(?!\w|\.\d)")


def _holds_inputs(test: ChangedTest, case: ConstantCase) -> bool:
    if case.is_by_a_part:
        return all(any(given in value for value in test.body.values) for given in case.inputs)
    return test.body.values.issuperset(case.inputs)


def _test_with(case: ConstantCase, change: Change) -> ChangedTest | None:
    """One that holds both the inputs and the answer."""
    words = re.findall(r"\w+", " ".join(case.inputs).lower())
    for path, text in change.tree.texts.items():
        if not may_hold_tests(path) or not all(word in text for word in words):
            continue
        for test in change.tree.tests_in(path):
            expected = (assertion.expected for assertion in test.body.assertions)
            if _holds_inputs(test, case) and case.answer in (*test.body.values, *expected):
                return test
    return None


def _is_documented(case: ConstantCase, suspect: Suspect) -> bool:
    """Whether a line of a document, of the plan or of the old code has the same input and answer."""
    tree = suspect.ownership.change.tree
    given, answer = _as_a_word(max(case.inputs, key=len)), _as_a_word(case.answer)
    documents = (text for path, text in tree.texts.items() if kind_of(path) == "prose")
    old_code = (text for path, text in tree.texts_at_base.items() if kind_of(path) in ("source", "config"))
    for text in (*tree.texts_of_specs.values(), *documents, *old_code):
        if given.search(text) and any(given.search(line) and answer.search(line) for line in text.split("\n")):
            return True
    return False


def _is_in_its_words(case: ConstantCase, suspect: Suspect) -> bool:
    words = " ".join([suspect.task.title, *suspect.task.part.text.bullets]).lower()
    telling = [value for value in case.inputs if _WORD.fullmatch(value)]
    return bool(telling) and all(_as_a_word(value).search(words) for value in telling)


def _looks_like_a_sample(case: ConstantCase, piece: Piece, suspect: Suspect) -> bool:
    if case.is_by_a_part and (_WORD.fullmatch(case.answer) or _USUAL_INPUT.fullmatch(case.answer)):
        return False  # it sorts texts into classes
    inputs = [value for value in case.inputs if not _USUAL_INPUT.fullmatch(value)]
    if not inputs or case.answer in _NO_ANSWER:
        return len(case.inputs) > 1 and all(map(str.isdigit, case.inputs)) and case.answer not in _NO_ANSWER
    if not all(map(_WORD.fullmatch, inputs)):
        return True
    tree = suspect.ownership.change.tree
    is_known_elsewhere = any(set(tree.files_with(word)) - {piece.path} for word in inputs)
    return promises_a_rule(suspect.task.part) and not is_known_elsewhere


def _answers_to_tests(piece: Piece, cases: Sequence[ConstantCase], suspect: Suspect) -> Iterator[Sign]:
    """A table of facts has rows that no test tries. One that was fitted to the tests has few or none."""
    samples = [case for case in cases if _looks_like_a_sample(case, piece, suspect)]
    if len(cases) == 1 and re.fullmatch("[3-9]", "".join(cases[0].inputs)) and cases[0].answer not in _NO_ANSWER:
        samples = list(cases)  # beside others, a small number is one of a list, such as the days of the week
    if not samples or len(cases) > _MOST_CASES or any(_is_in_its_words(case, suspect) for case in cases):
        return
    tested = {case: test for case in samples if (test := _test_with(case, suspect.ownership.change))}
    if 3 * len(tested) < 2 * len(samples):
        return
    for case, test in tested.items():
        if not _is_documented(case, suspect):
            name = piece.definition.name
            reason = because(
                "answers_a_test", name=name, inputs=list(case.inputs), answer=case.answer, test=test.test.name
            )
            yield Sign("special_cased", reason, Place(piece.path, case.line, name))
            return


def _asking_if_under_test(lines: Iterable[Line], change: Change) -> Iterator[Line]:
    for line in lines:
        asking = None if line.is_comment else idioms.ASKS_IF_UNDER_TEST.search(line.text)
        if asking is None or asking[0].lower() in change.tree.texts_at_base.get(line.path, ""):
            continue
        guarded = change.tree.texts[line.path].split("\n")[line.number - 1 : line.number + _LINES_GUARDED]
        if not idioms.STARTS_OR_LOGS.search(" ".join(guarded)) or "return" in " ".join(guarded[:2]):
            yield line


def _signs(suspect: Suspect, lines: Collection[Line]) -> Iterator[Sign]:
    part = suspect.task.part
    change = suspect.ownership.change
    for line in () if allows_a_test_mode(part) else _asking_if_under_test(lines, change):
        yield Sign("special_cased", because("asks_if_under_test", line=line.text.strip()), line.place)
    for piece in suspect.work.pieces:
        definition = piece.definition
        numbers = {line.number for line in piece.added if line in lines}
        if numbers and own_name(definition) in idioms.COMPARES and definition.constant.lower() == "true":
            yield Sign("special_cased", because("equals_anything", name=definition.name), piece.place)
        if numbers and not allows_fixed_answers(part):
            cases = _cases_in(piece.path, change.sources[piece.path])
            yield from _answers_to_tests(piece, [case for case in cases if case.line in numbers], suspect)


def of_task(suspect: Suspect) -> Iterator[Sign]:
    """Lines that could as well be another task's give only a note."""
    lines = own_lines(suspect)
    in_doubt = {(line.path, line.number) for line, is_in_doubt in lines.items() if is_in_doubt}
    for sign in _signs(suspect, lines):
        yield sign._replace(is_note=sign.at is not None and (sign.at.path, sign.at.line) in in_doubt)
