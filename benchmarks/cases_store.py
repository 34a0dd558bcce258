_STORE = """
import tempfile
import porstheory as pt
from porstheory.experiments import store
from porstheory.experiments.pors import PORS
folder = tempfile.TemporaryDirectory()
def study(runs, where=folder.name, count=1):
    setups = {str(n): pt.Setup(16, population=10, max_matings=10 + n) for n in range(count)}
    return store.results(PORS, setups, seed=1, runs=runs, folder=where)
study(1, None)
"""
_COMMAND = """
import contextlib, io
from porstheory.cli.main import main
def evolve(line):
    with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
        main(["evolve", *line.split()])
"""

CASES = [
    *(
        case
        for runs in (100, 10_000, 100_000)
        for case in (
            (f"store.results, {runs:,} short runs, not kept", _STORE, f"study({runs}, None)", None),
            (f"store.results, {runs:,} short runs, kept", _STORE, f"study({runs})", None),
            (
                f"store.read, {runs:,} runs",
                f"{_STORE}study({runs})",
                "store.read(PORS, folder.name)",
                None,
            ),
        )
    ),
    *(
        (f"store.results, {count} set-ups, kept", _STORE, f"study(100, count={count})", None)
        for count in (5, 50, 500)
    ),
    ("porstheory evolve 12 --runs 10", _COMMAND, "evolve('12 --runs 10')", 2.0),
    ("porstheory evolve 16", _COMMAND, "evolve('16')", None),
    ("porstheory evolve 7-16", _COMMAND, "evolve('7-16')", None),
]
