"""The check of a table's sizes."""

from collections.abc import Sequence

from porstheory.common.checks import listed, whole


def checked_sizes(
    sizes: Sequence[int], largest: int, *, count: int | None = None, total: int | None = None
) -> list[int]:
    """Return 1 to `count` sizes, each at most `largest`, whose sum is at most `total`.

    By default there may be as many as `largest`.
    """
    given = listed(sizes, "sizes", 1, count or largest)
    checked = [whole(size, "size", 1, largest) for size in given]
    whole(sum(checked), "the sum of the sizes", 1, total)
    return checked
