"""The ``limits`` directive: each limit, read from the constant that enforces it."""

import importlib
import re
from pathlib import Path

from sphinx.pycode import ModuleAnalyzer
from sphinx.util.docutils import SphinxDirective

import porstheory


class Limits(SphinxDirective):
    """List the documented ``MAX_`` and ``MIN_`` constants of one layer of the package."""

    required_arguments = 1

    def run(self):
        self.env.note_reread()  # the page depends on the package, which Sphinx does not watch
        layer = Path(porstheory.__file__).parent / self.arguments[0]
        lines = [".. list-table::", "   :widths: 35 20 45", ""]
        for path in sorted(layer.rglob("[!_]*.py")):
            place = ".".join(path.relative_to(layer).with_suffix("").parts)
            module = f"porstheory.{layer.name}.{place}"
            for (_, name), text in ModuleAnalyzer.for_module(module).find_attr_docs().items():
                if re.match("MAX_|MIN_", name):
                    value = getattr(importlib.import_module(module), name)
                    shown = f"{value:,}" if 1 <= value < 1e13 else f"{value:.3g}"
                    lines += [f"   * - ``{place}.{name}``", f"     - {shown}"]
                    lines += [f"     - {' '.join(text)}"]
        return self.parse_text_to_nodes("\n".join(lines))


def setup(app):
    """Register the directive."""
    app.add_directive("limits", Limits)
    return {"parallel_read_safe": True}
