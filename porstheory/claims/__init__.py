"""What the papers print and state, and the check of each."""

from porstheory.common.lazy import exports

__getattr__, __dir__, __all__ = exports(
    __name__, {"ledger": "Claim Finding all_claims claim claim_named errata"}
)
