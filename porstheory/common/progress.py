"""Progress bars. The library is silent until the command line, or a user, turns them on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_shown: ContextVar[bool] = ContextVar("progress", default=False)


@contextmanager
def show_progress() -> Iterator[None]:
    """Within this block, work that lasts over a second shows a bar if stderr is a terminal."""
    token = _shown.set(True)
    try:
        yield
    finally:
        _shown.reset(token)


@contextmanager
def progress(total: int, unit: str, label: str = "") -> Iterator[Callable[[int], object]]:
    """Yield a function to call with the number of further units done."""
    if not _shown.get():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, desc=label, delay=1, leave=False, disable=None) as bar:
        yield bar.update
