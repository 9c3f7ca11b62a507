import math
import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pegwright.trees import Blackboard, NodeError
from pegwright.trees.script import Program, ScriptError

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

# Sign: how tightly it binds, and what Python makes of it.
OPERATORS = {
    "||": (1, lambda a, b: bool(a) or bool(b)),
    "&&": (2, lambda a, b: bool(a) and bool(b)),
    "|": (3, operator.or_),
    "^": (3, operator.xor),
    "&": (4, operator.and_),
    "+": (5, operator.add),
    "-": (5, operator.sub),
    "*": (6, operator.mul),
}
PREFIXES = {"-": operator.neg, "!": operator.not_, "~": lambda a: -a - 1}


def bracketed(expression, tightness):
    return expression[0] if expression[1] >= tightness else f"({expression[0]})"


def binary(left, sign, right, space):
    tightness, operate = OPERATORS[sign]
    text = space.join([bracketed(left, tightness), sign, bracketed(right, tightness + 1)])
    return text, tightness, int(operate(left[2], right[2]))


def unary(sign, operand):
    return sign + bracketed(operand, 7), 7, int(PREFIXES[sign](operand[2]))


expressions = st.recursive(  # as (text with the fewest brackets, tightness, value)
    st.integers(0, 20).map(lambda number: (str(number), 8, number)) | st.just(("x", 8, 6)),
    lambda inner: (
        st.builds(
            binary, inner, st.sampled_from(list(OPERATORS)), inner, st.sampled_from(["", " "])
        )
        | st.builds(unary, st.sampled_from(list(PREFIXES)), inner)
    ),
    max_leaves=10,
)


def run(source, **values):
    blackboard = Blackboard()
    blackboard.update(values)
    return Program(source).run(blackboard)


@seeded
@given(expressions)
def test_an_expression_has_the_value_that_python_gives_it(expression):
    text, _, value = expression
    assert run(text, x=6) == value


@seeded
@given(st.lists(st.sampled_from([*"x1()'\"+-*/!~<>=?:;.&|@é \n", ":=", "..", "0x", "1e999"])))
def test_any_text_runs_or_is_explained(pieces):
    try:
        result = run("".join(pieces), x=2)
    except ValueError as error:
        assert str(error).startswith(("the script ", "in "))
    else:
        assert isinstance(result, int | float | str)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1..2", "12"),
        ("\"it's\" + ' ok'", "it's ok"),
        ("1 / 0", math.inf),
        ("a := b := 3; a + b", 6),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("größe := 2; größe *= 2", 4),
        (" || ".join(["0"] * 500 + ["1"]), 1),
    ],
)
def test_known_results(source, expected):
    assert run(source) == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("__import__('os')", "Scripts have no functions"),
        ("x.__class__", "Scripts have no attributes"),
        ("a and b", "Write '&&'"),
        ("not done", "Write '!'"),
        ("{x} > 1", "a key has no braces"),
        ("x > ", "ends too soon"),
        ("x == 'a", "never closed"),
        ("1 = x", "'==' compares"),
        ("!" * 60 + "x", "deeper than 50"),
        ("1+" * 6000 + "1", "longer than 10,000"),
    ],
)
def test_a_bad_script_is_explained(source, message):
    with pytest.raises(ValueError, match=message):
        Program(source)


def test_scripts_cannot_reach_into_python_objects():
    class Trap:
        def __add__(self, other):
            raise AssertionError("a script called a method")

    with pytest.raises(ScriptError, match="is not a number"):
        run("trap + 1", trap=Trap())


def test_text_cannot_double_for_ever():
    with pytest.raises(ScriptError, match="grown past"):
        run("s += s;" * 40, s="ab")


def test_a_script_that_fails_names_its_node_and_line(tree_of):
    tree = tree_of('<Sequence>\n<AlwaysSuccess _skipIf="speed > 1"/></Sequence>')
    with pytest.raises(NodeError, match=r"t.xml:2: AlwaysSuccess .* the key 'speed' has no value"):
        tree.tick()
