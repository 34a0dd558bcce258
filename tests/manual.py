"""The examples in the pages of the manual."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    """Return the text of each code block of a language."""
    pattern = rf"code-block:: {language}\n((?:\n| +.*\n)+)"
    return re.findall(pattern, (ROOT / page).read_text("utf-8"))


def commands(page):
    """Yield each command of the console blocks, with the output shown below it."""
    for block in blocks(page, "console"):
        yield from re.findall(r"^ *\$ ((?:.*\\\n)*.*)\n((?: +[^$ ].*\n)*)", block, re.MULTILINE)


def script(page):
    """Return the Python blocks as one program."""
    found = blocks(page, "python")
    assert found
    return "".join(map(textwrap.dedent, found))
