import pickle
import random
import re

import pytest

from porstheory import ParseError, Tree
from tests import oracles

WORDS = {
    "+": ["+", "add", "plus"],
    "Sto": ["sto", "store"],
    "1": ["1", "1.0", "one"],
    "Rcl": ["rcl", "recall"],
}


def spelt(tree, source):
    """Return the tokens of `tree` in a random mixture of the notations."""
    word = source.choice(WORDS[oracles.label(tree)])
    operands = [spelt(operand, source) for operand in oracles.operands(tree)]
    if not operands:
        return source.choice([[word], [word], ["(", word, ")"], [word, "(", ")"]])
    if source.random() < 0.5:
        return ["(", word, *(token for operand in operands for token in operand), ")"]
    return [word, "(", *[token for operand in operands for token in [",", *operand]][1:], ")"]


def read(tokens):
    """Take one tree from `tokens` by recursive descent, or raise LookupError."""

    def take(wanted):
        if tokens.pop(0) != wanted:
            raise LookupError

    lisp = tokens[0] == "(" and tokens.pop(0)
    label = {word: label for label in WORDS for word in WORDS[label]}[tokens.pop(0)]
    call = not lisp and (label in ("+", "Sto") or tokens[:2] == ["(", ")"])
    if call:
        take("(")
    operands = []
    for index in range({"+": 2, "Sto": 1}.get(label, 0)):
        if call and index:
            take(",")
        operands.append(read(tokens))
    if lisp or call:
        take(")")
    return (label, *operands) if operands else label


def test_any_spelling_case_and_spacing():
    source = random.Random(1)
    for tree in oracles.all_trees(7):
        tokens = [source.choice([str.upper, str.title, str])(t) for t in spelt(tree, source)]
        text = "".join(token + source.choice([" ", "\t", "\r\n", "  "]) for token in tokens)
        tight = re.sub(r"\s*([(),])\s*", r"\1", text)
        assert str(Tree.parse(text)) == str(Tree.parse(tight)) == oracles.text(tree)


def test_damaged_text_is_judged_as_by_an_independent_parser(deep):
    source, verdicts = random.Random(2), set()
    for _ in range(200_000 if deep else 4000):
        tokens = spelt(source.choice(oracles.all_trees(source.randint(1, 6))), source)
        for _ in range(source.randint(1, 2)):
            at = source.randrange(len(tokens) + 1)
            junk = source.choice(["(", ")", ",", "1", "rcl", "sto", "+", "2", "11", "\0", "é"])
            tokens[at : at + source.randint(0, 1)] = [junk] * source.randint(0, 1)
        text = " ".join(tokens)
        try:
            expected = oracles.text(read(tokens))
        except LookupError:
            expected = None
        valid = expected is not None and not tokens
        verdicts.add(valid)
        if valid:
            assert str(Tree.parse(text)) == expected
        else:
            with pytest.raises(ParseError) as caught:
                Tree.parse(text)
            assert 0 <= caught.value.position <= len(text)
    assert verdicts == {True, False}


def test_random_characters_give_one_short_line():
    source = random.Random(3)
    for _ in range(1000):
        text = "".join(source.choices("(+ 1),\n\0\u2028\udcff\u0661x", k=source.randint(0, 30)))
        with pytest.raises(ParseError) as caught:
            Tree.parse(text + "?")
        assert len(str(caught.value).splitlines()) == 1


@pytest.mark.parametrize(
    "marked",
    ["^", "  ^", "(+ 1 1^", "(+ 1^)", "(+ 1 1 ^1)", "(+ 1 1)^)", "1 ^1", "(+ 1 ^2)", "(+ ^11)",
     "(^* 1 1)", "add(1 ^1)", "sto ^1", "(+ 1^, 1)", "(+ 1 ^-1)", "(+ ^1.5 1)", "^()"],
)  # fmt: skip
def test_an_error_points_at_its_cause(marked):
    with pytest.raises(ParseError, match=f"at character {marked.index('^') + 1}$") as caught:
        Tree.parse(marked.replace("^", ""))
    assert pickle.loads(pickle.dumps(caught.value)).position == marked.index("^")
