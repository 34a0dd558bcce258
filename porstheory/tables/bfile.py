"""Sequences in the b-file format of the OEIS."""

from collections.abc import Iterable, Iterator

from porstheory.common.digits import to_text


def bfile_lines(terms: Iterable[int], offset: int, comment: str) -> Iterator[str]:
    """Yield a comment line, and then a line "index term" for each term, from index `offset`.

    >>> print(*bfile_lines([2, 2, 6], 1, "Trees of n nodes."), sep="", end="")
    # Trees of n nodes.
    1 2
    2 2
    3 6
    """
    yield f"# {' '.join(comment.split())}\n"
    for index, term in enumerate(terms, offset):
        yield f"{to_text(index)} {to_text(int(term))}\n"
