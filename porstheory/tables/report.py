"""The LaTeX document that gathers the tables and figures of a folder."""

from collections.abc import Mapping, Sequence

from porstheory.tables.latex import PACKAGES
from porstheory.tables.latex_text import paragraph
from porstheory.tables.registry import SECTIONS

REPORT = "report.tex"

_OPENING = r"""% Run pdflatex on this file twice, in its own folder.
\documentclass[a4paper]{article}
\usepackage[margin=2.4cm]{geometry}
\usepackage{PACKAGES}
% With no running text to float past, each table and figure stays in its place.
\makeatletter
\newenvironment{inplace}[1]
  {\par\addvspace{2\bigskipamount}\noindent\minipage{\linewidth}\def\@captype{#1}}
  {\endminipage\par\addvspace{2\bigskipamount}}
\makeatother
\renewenvironment{table}[1][]{\inplace{table}}{\endinplace}
\renewenvironment{figure}[1][]{\inplace{figure}}{\endinplace}
\setlength{\emergencystretch}{3em}
\renewcommand{\labelitemi}{$\bullet$} % the usual bullet may be a bitmap
\title{The PORS and MAX benchmarks, recomputed}
\author{}
\date{}
\begin{document}
\maketitle
\noindent This report was made by \texttt{python -m porstheory.tables}. It concerns two papers:
\begin{itemize}
\item D.~Ashlock and J.~Lathrop (1996), \emph{An Arithmetic Test Suite for Genetic Programming},
Iowa State University, TR96-02.
\item D.~C. Barton and R.~J. Pryor (2002), \emph{An Evaluation of the Convergence Properties of a
Parallel Genetic Programming Method}, Sandia National Laboratories, SAND-2002-3276.
\end{itemize}
A dagger ($\dagger$) marks a number that differs from the one in our copy of a paper. Those copies
are machine-extracted, so a wrong digit there may be the extraction's and not the authors'.
\tableofcontents
"""


def report_source(files: Mapping[str, Sequence[str]]) -> str:
    """Return the report, given the names of the LaTeX files of each section."""
    source = _OPENING.replace("PACKAGES", ",".join(PACKAGES))
    for section, title in SECTIONS.items():
        if files.get(section):
            source += f"\n\\clearpage\n\\section{{{paragraph(title)}}}\n"
            source += "".join(f"\\input{{{name}}}\n" for name in files[section])
    return source + "\\end{document}\n"
