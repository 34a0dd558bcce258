"""Random bits, single instructions and lanes, against numpy and Python's integers."""

import numpy as np
import pytest

from porstheory.compiled import lanes
from porstheory.compiled.bits import bit_count, bit_length, lowest_bit, pick
from porstheory.compiled.jit import kernel
from porstheory.compiled.pointers import pointer, scratch, viewed
from porstheory.compiled.random import below, copy_state, happens, odds, word

WORDS = [0, 1, 2, 2**31, 2**32, 2**63 - 1, 2**63, 2**64 - 1]
WORDS += np.random.default_rng(1).integers(2**64, size=50, dtype=np.uint64).tolist()


@kernel
def draw(state, count, chance, words, choices, events):
    rng = scratch(4, np.uint64)
    copy_state(rng, pointer(state))
    for index in range(len(words)):
        words[index], choices[index] = word(rng), below(rng, count)
        events[index] = happens(rng, chance)
    copy_state(pointer(state), rng)


@pytest.mark.parametrize(("count", "chance"), [(1, 0), (3, 0.25), (500, 0.9), (2**62 + 1, 1)])
def test_the_generator_is_numpys_sfc64(count, chance):
    twin = np.random.SFC64(count)
    state = twin.state["state"]["state"].copy()
    words, choices, events = (np.zeros(1000, kind) for kind in (np.uint64, np.int64, bool))
    draw(state, count, odds(chance), words, choices, events)
    raw = twin.random_raw(3000).tolist()
    assert words.tolist() == raw[::3]
    assert choices.tolist() == [each * count >> 64 for each in raw[1::3]]
    assert events.tolist() == [each < chance * 2**64 for each in raw[2::3]]
    assert state.tolist() == twin.state["state"]["state"].tolist()


@kernel
def instructions(bits, count):
    return lowest_bit(bits), bit_length(bits), bit_count(bits), pick(bits, count)


@pytest.mark.parametrize("count", [1, 7, 2**63 - 1])
def test_instructions_on_words(count):
    for bits in WORDS:
        lowest = (bits & -bits).bit_length() - 1 if bits else 64
        expected = lowest, bits.bit_length(), bits.bit_count(), divmod(bits * count, 2**64)
        assert instructions(np.uint64(bits), count) == expected


@kernel
def on_integers(items, scalar, mask, out):
    a, b = lanes.load(pointer(items) + 1, 32), lanes.load(pointer(items) + 35 + -2, 32)
    results = (
        (a + b, a - b, a * b, a & b, a | b, a >> 7, a + scalar, a - scalar),
        (
            lanes.indices(32),
            lanes.where(a < b, a, b),
            lanes.where(a != b, a, scalar),
            lanes.where(lanes.from_bits(mask, 32), a, b),
            a * scalar,
            a & scalar,
            a | scalar,
            a >> (b & 15),
        ),
    )
    for row in range(16):
        lanes.store(pointer(out) + 32 * row, results[row // 8][row % 8])
    first_byte = viewed(pointer(items), np.uint8)[0]
    return lanes.to_bits(a < b), lanes.to_bits(a == b), lanes.to_bits(a < scalar), first_byte


@pytest.mark.parametrize("scalar", [0, 5, 40_000, -3])
def test_integer_lanes_are_unsigned_and_wrap(scalar):
    rng = np.random.default_rng(scalar % 7)
    for _ in range(20):
        items = rng.choice(np.array([0, 1, 5, 300, 2**15, 2**16 - 1, 54_321], np.uint16), 65)
        a, b, c = items[1:33], items[33:], np.uint16(scalar % 2**16)
        mask, out, places = int(rng.integers(2**40)), np.zeros((16, 32), np.uint16), np.arange(32)
        *masks, first_byte = on_integers(items, scalar, mask, out)
        expected = [a + b, a - b, a * b, a & b, a | b, a >> 7, a + c, a - c, places]
        expected += [np.minimum(a, b), np.where(a != b, a, c), np.where(mask >> places & 1, a, b)]
        expected += [a * c, a & c, a | c, a >> (b & 15)]
        assert np.array_equal(out, expected)
        assert masks == [(each << places).sum() for each in (a < b, a == b, a < c)]
        assert first_byte == items.view(np.uint8)[0]


@kernel
def on_floats(items, out):
    a, b = lanes.unzip(lanes.load(pointer(items), 16))
    results = a, b, a + b, a - b, a * b, lanes.where(a < b, a, 0.5)
    for row in range(6):
        lanes.store(pointer(out) + 8 * row, results[row])
    return lanes.where(items[0] < items[1], 1, 2.5)


def test_float_lanes():
    rng, out = np.random.default_rng(1), np.zeros((6, 8))
    for _ in range(20):
        items = rng.normal(size=16) * 2.0 ** rng.integers(-400, 400, 16)
        a, b = items[::2], items[1::2]
        assert on_floats(items, out) == (1 if a[0] < b[0] else 2.5)
        assert np.array_equal(out, [a, b, a + b, a - b, a * b, np.where(a < b, a, 0.5)])
