"""Every example in the README, the manual and the docstrings is run."""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import porstheory

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.rst", *sorted((ROOT / "docs").glob("*.rst"))]
PACKAGE = Path(porstheory.__file__).parent
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def holding(pattern, paths):
    return [path for path in paths if re.search(pattern, path.read_text("utf-8"), re.MULTILINE)]


def sessions(text):
    """Yield each command of the console blocks, with the output shown below it."""
    for block in re.findall(r"code-block:: console\n((?:\n| +.*\n)+)", text):
        for command, shown in re.findall(r"^ *\$ ((?:.*\\\n)*.*)\n((?: +[^$ ].*\n)*)", block, re.M):
            yield command, shown


@pytest.mark.parametrize("page", holding(">>> ", PAGES), ids=lambda page: page.name)
def test_python_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(page), module_relative=False, optionflags=FLAGS, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize(
    "path", holding(">>> ", sorted(PACKAGE.rglob("*.py"))), ids=lambda p: p.stem
)
def test_examples_of_a_module(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    result = doctest.testmod(importlib.import_module(name), optionflags=FLAGS)
    assert result.attempted
    assert not result.failed


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", holding("code-block:: console", PAGES), ids=lambda page: page.name)
def test_commands_of_a_page(page, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    examples = list(sessions(page.read_text("utf-8")))
    assert examples
    for command, shown in examples:
        done = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        if shown:
            wanted = f"{shown.strip()} ..."
            assert doctest.OutputChecker().check_output(wanted, f"{done.stdout} end", FLAGS), (
                command
            )
