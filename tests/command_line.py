"""Running the command line in this process, as a user sees it."""

import contextlib
import io
import sys
from typing import NamedTuple
from unittest import mock

import pytest

from porstheory.cli.main import main


class Done(NamedTuple):
    status: int
    out: str
    err: str


def run(*args, stdin=b"", **settings):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), "utf-8")),
        pytest.raises(SystemExit) as stop,
    ):
        main(list(map(str, args)), **settings)
    return Done(stop.value.code, out.buffer.getvalue().decode(errors="replace"), err.getvalue())


def refusal(*args, **settings):
    """Return the one line with which the arguments are refused."""
    status, out, err = run(*args, **settings)
    assert (status, out, err.count("\n")) == (2, "", 1), err
    return err


def lines(command, *more):
    """Return the lines of a command that succeeds. Spaces part `command`, but none of `more`."""
    status, out, err = run(*command.split(), *more)
    assert status == 0, err
    return out.splitlines()
