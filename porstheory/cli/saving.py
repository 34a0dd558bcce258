"""Writing the one file that a user names, without destroying what is there."""

import os
from pathlib import Path

import click

from porstheory.common.checks import InputError
from porstheory.common.figures import picture_format
from porstheory.common.files import write_atomically

force_option = click.option("--force", is_flag=True, help="Replace a picture's file if it differs.")


def check_plot(path: Path | None, force: bool, coming: Path | None = None) -> None:
    """Refuse, before any work, a ``--plot`` that cannot be written. `coming` is yet to be made."""
    if path is None:
        if force:
            raise InputError("--force needs --plot")
        return
    picture_format(path)
    folder = path.parent
    made = coming and coming.absolute() == folder.absolute()
    if path.is_dir() or not (made or (folder.is_dir() and os.access(folder, os.W_OK))):
        raise InputError(f"--plot must name a file in a writable folder, not {path}")


def save(path: Path, data: bytes, force: bool) -> None:
    """Write `data` to `path`. Unless `force`, a file that is there must hold `data` already."""
    if force or not os.path.lexists(path):
        write_atomically(path, data)
    elif not path.is_file() or path.stat().st_size != len(data) or path.read_bytes() != data:
        raise InputError(f"{path} exists; --force replaces it")
