"""Sphinx settings: ``sphinx-build -W docs docs/_build``."""

import sys
from importlib import metadata
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "_ext"))

project = "porstheory"
release = metadata.version(project)
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon", "errata", "limits"]
exclude_patterns = ["_build"]
default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
html_show_copyright = False
