"""What our copy of Ashlock and Lathrop (1996) prints: data to compare with, never a source.

The copy is machine-extracted, so a wrong digit may be the extraction's and not the authors'.
"""

from porstheory.common.checks import whole

_FAMILIES = ("T", "T*", "Ts", "Ts*")

# fmt: off
_FIGURE_4_VALUES = (
    1, 1, 2, 2, 3, 4, 4, 6, 8,
    9, 12, 16, 18, 24, 32, 36, 48, 64,
    72, 96, 128, 144, 192, 256, 288, 384, 512,
)
# fmt: on

_FIGURE_5_ROWS = {
    1: ((2, 1, 2, 1), "0.500"),
    2: ((2, 1, 2, 1), "0.500"),
    3: ((6, 2, 4, 1), "0.167"),
    4: ((14, 4, 12, 3), "0.214"),
    5: ((42, 9, 28, 5), "0.119"),
    6: ((122, 21, 84, 11), "0.090"),
    7: ((384, 51, 240, 25), "0.065"),
    8: ((1206, 127, 720, 55), "0.046"),
    9: ((3922, 323, 2208, 129), "0.033"),
    10: ((12914, 835, 6848, 303), "0.023"),
    11: ((43190, 2188, 21616, 721), "0.017"),
    12: ((145950, 5798, 68880, 1743), "0.012"),
    13: ((498170, 15511, 221744, 4241), "0.009"),
    14: ((1714926, 41835, 719696, 10415), "0.006"),
    15: ((5940014, 113634, 2352384, 25761), "0.004"),
    16: ((20712646, 310572, 7737600, 64095), "0.003"),
}

_FIGURE_7_ROWS = {
    6: ((74, 0), (100, 0), (100, 0), (100, 0)),
    7: ((100, 0), (100, 0), (100, 0), (100, 0)),
    8: ((43, 0), (100, 0), (99, 0), (100, 0)),
    9: ((4, 0), (46, 0), (21, 0), (100, 0)),
    10: ((3, 0), (78, 0), (43, 0), (100, 0)),
    11: ((1, 0), (40, 0), (20, 0), (100, 0)),
    12: ((0, 5), (1, 2), (1, 6), (12, 7)),
    13: ((0, 0), (15, 0), (7, 0), (99, 0)),
    14: ((0, 0), (2, 0), (2, 0), (38, 0)),
    15: ((0, 29), (0, 32), (0, 50), (0, 58)),
    16: ((0, 0), (1, 0), (0, 0), (35, 0)),
}

#: f(n), by n.
FIGURE_4: dict[int, int] = dict(enumerate(_FIGURE_4_VALUES, 1))

#: The number of trees, by size and family.
FIGURE_5: dict[int, dict[str, int]] = {
    k: dict(zip(_FAMILIES, counts, strict=True)) for k, (counts, _) in _FIGURE_5_ROWS.items()
}

#: The last column of Figure 5, the count of Ts* over the count of T, by size.
FIGURE_5_RATIO: dict[int, str] = {k: ratio for k, (_, ratio) in _FIGURE_5_ROWS.items()}

#: Initial successes and final failures among 100 populations, by size and family.
FIGURE_7: dict[int, dict[str, tuple[int, int]]] = {
    k: dict(zip(_FAMILIES, cells, strict=True)) for k, cells in _FIGURE_7_ROWS.items()
}


def optima_count(size: int) -> int:
    """Return section 5's number of optimal trees, which it states for 9 nodes or more.

    It is 1 on 3n nodes, 2n(n - 1) on 3n + 1 nodes and 2n on 3n + 2 nodes.
    """
    n, remainder = divmod(whole(size, "size", 1), 3)
    return (1, 2 * n * (n - 1), 2 * n)[remainder]
