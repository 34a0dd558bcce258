"""The checkers of the proofs for all n. The manual's page of proofs has the arguments.

Each checker takes the statement to be proved, by default in the package's own functions, and
returns the proof's outline or raises `porstheory.claims.survey.ProofGap`.
"""

from porstheory.common.lazy import exports

__getattr__, __dir__, __all__ = exports(
    __name__,
    {
        "counting": "counts_family",
        "description": "binary_bound logarithmic_bound",
        "maximum": "attained by_doubling by_remainder closed_form macros_only monotone "
        "optima_count recurrence stores_needed",
    },
)
