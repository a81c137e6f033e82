"""Each reason that the prover can give has a sentence, and each sentence has a reason."""

import ast
from string import Formatter

from sample import REPOSITORY

from auditor.model.reason import because
from auditor.render.reasons import SENTENCES, in_words


def reasons_given():
    for file in REPOSITORY.glob("auditor/knockout/**/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "because":
                yield ast.literal_eval(node.args[0]), frozenset(keyword.arg for keyword in node.keywords)


def gaps_in(sentence):
    return frozenset(name for _, name, _, _ in Formatter().parse(sentence) if name)


def test_the_reasons_and_the_sentences_fit_each_other():
    assert set(reasons_given()) == {(code, gaps_in(sentence)) for code, sentence in SENTENCES.items()}


def test_reasons_nest_and_count_and_list():
    reason = because("and_unnoticed", reason=because("so_many_functions", number=1200), places=list("abcde"))
    assert in_words(reason).startswith("1,200 functions;")
    assert in_words(reason).endswith("; no test notices a, b, c and 2 more")


def test_a_user_s_braces_stay_text():
    assert in_words(because("vouched", words="{0.__class__} {x}")) == "{0.__class__} {x}"
