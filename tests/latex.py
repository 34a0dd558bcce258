"""Compiling LaTeX in tests."""

import re
import shutil
import subprocess

import pytest


def require(package="booktabs"):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    if subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
        pytest.skip(f"the LaTeX package {package} is not installed")


def compile_file(path, passes=2):
    """Run pdflatex, and return the log's complaints of overflow."""
    require()
    run = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
    done = subprocess.run(run, cwd=path.parent, capture_output=True, timeout=120)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    log = path.with_suffix(".log").read_text(errors="replace")
    if passes > 1 and "widths have changed" in log:
        return compile_file(path, passes - 1)
    return re.findall(
        r"^(?:Overfull|Missing character|LaTeX Warning: Float too large).*", log, re.M
    )


def compile_pasted(folder, sources, options=""):
    """Compile `sources` in an article that loads only the packages that their first lines name."""
    preamble = {re.fullmatch(r"% Needs (.*)", text.partition("\n")[0])[1] for text in sources}
    body = "\n\\clearpage\n".join(sources)
    path = folder / "paper.tex"
    path.write_text(
        f"\\documentclass[{options}]{{article}}{''.join(sorted(preamble))}\n"
        f"\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    return compile_file(path)
