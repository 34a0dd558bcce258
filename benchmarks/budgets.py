"""Time every public function and command: ``python benchmarks/budgets.py [WORD ...]``.

Each ``cases_*.py`` lists cases as (label, set-up source, timed source, budget in seconds or None).
A case runs in a fresh process in an empty folder, where ``run("count 16")`` runs the command.
The memory shown is the peak of that process, or of the largest that it started.
"""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = """
import shlex as _shlex, subprocess as _subprocess, sys as _sys, time as _time
def run(line):
    command = [_sys.executable, "-m", "porstheory", *_shlex.split(line)]
    _subprocess.run(command, check=True, stdout=_subprocess.DEVNULL)
{setup}
_start = _time.perf_counter()
{timed}
_took = _time.perf_counter() - _start
open("seconds", "w").write(str(_took))
"""


def measure(setup, timed):
    """Return the seconds and the peak megabytes of a case, or None if it fails."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", PROGRAM.format(setup=setup, timed=timed)]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return None if status else (float(Path(folder, "seconds").read_text()), peak)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", help="only cases whose file or label has one of these")
    words = parser.parse_args().words
    missed = 0
    for path in sorted(Path(__file__).parent.glob("cases_*.py")):
        for label, setup, timed, budget in runpy.run_path(str(path))["CASES"]:
            if words and not any(word in f"{path.stem} {label}" for word in words):
                continue
            seconds, peak = measure(setup, timed) or (float("inf"), 0)
            over = seconds > (budget or sys.float_info.max)
            missed += over
            verdict = "MISSED" if over else ""
            limit = f"of {budget:g} s" if budget else ""
            print(f"{seconds:9.3f} s {limit:10} {peak:6.0f} MB {verdict:6} {label}", flush=True)
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
