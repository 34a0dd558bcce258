import math
from fractions import Fraction

import numpy as np
import pytest

from porstheory.common.checks import (
    InputError,
    flag,
    instance,
    listed,
    one_of,
    probability,
    shown,
    whole,
)


def test_whole_takes_integers_of_any_kind_within_its_bounds():
    for value in (3, np.int8(3), np.uint64(3)):
        assert type(whole(value, "n", 3, 3)) is int
    for value in (2, 4, 3.0, "3", True, None, math.nan, [3], Fraction(3), 10**5000, -(10**5000)):
        with pytest.raises(
            InputError, match=r"^n must be a whole number from 3 to 3, not .{1,60}$"
        ):
            whole(value, "n", 3, 3)


def test_the_hint_is_only_for_a_number_that_is_too_large():
    for value, hinted in [(9, True), (0, False), ("9", False)]:
        with pytest.raises(InputError) as caught:
            whole(value, "n", 1, 5, "try less")
        assert str(caught.value).endswith("; try less") == hinted


def test_probability():
    assert [probability(p, "p") for p in (0, 1, Fraction(1, 4), np.float32(0.5))] == [
        0,
        1,
        0.25,
        0.5,
    ]
    for value in (-0.1, 1.1, math.nan, "0.5", True, None, 10**5000, 1j):
        with pytest.raises(InputError, match="from 0 to 1"):
            probability(value, "p")
    for value in (0, Fraction(1, 10**5000)):
        with pytest.raises(InputError, match="above 0"):
            probability(value, "p", zero=False)


def test_flag_and_instance():
    assert flag(np.True_, "f") is True
    assert instance("a", "x", str) == "a"
    for value in ("no", 0, None):
        with pytest.raises(InputError, match="True or False"):
            flag(value, "f")
    with pytest.raises(InputError, match="x must be a str, not 1"):
        instance(1, "x", str)


def test_odd_numpy_values_are_refused():
    with pytest.raises(InputError, match="whole number"):
        whole(np.timedelta64(3, "D"), "n")
    with pytest.raises(InputError, match="must be a list"):
        listed(np.array(3), "levels", 1, 5)


def test_one_of():
    assert one_of(" ts* ", "family", ["T", "Ts*"]) == "Ts*"
    with pytest.raises(InputError, match="unknown family None; choose from T, Ts"):
        one_of(None, "family", ["T", "Ts"])
    with pytest.raises(InputError, match="did you mean figure5"):
        one_of("figur5", "table", [f"figure{n}" for n in range(10)])


@pytest.mark.parametrize("value", ["a\nb" * 99, np.eye(9), Fraction(1, 10**5000)], ids=type)
def test_shown_is_one_short_line(value):
    assert len(shown(value)) <= 60
    assert "\n" not in shown(value)
