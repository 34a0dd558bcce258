"""Writing a file so that it is either whole or untouched."""

import os
import secrets
from pathlib import Path

#: The ending of a file that is still being written. One is left behind only by a kill.
PARTIAL = ".partial"


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` by `data` in one step, once the data is on the disk."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}{PARTIAL}")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()
