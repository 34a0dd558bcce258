_LEDGER = "from porstheory import claims"
_MATHEMATICS = "[c.judge() for c in claims.all_claims() if c.kind == 'mathematics']"
_REWRITES = "from porstheory import Tree; from porstheory.claims import rewrites; "

CASES = [
    ("claims: list the ledger", "", f"{_LEDGER}; claims.all_claims()", 0.3),
    ("claims: one proof", _LEDGER, "claims.claim_named('theorem-1').judge()", None),
    ("claims: errata", _LEDGER, "claims.errata()", 1),
    ("claims: all mathematics", _LEDGER, _MATHEMATICS, 5),
    *(
        (
            f"claims: three rewrites, {2 * ones + 2} nodes",
            f"{_REWRITES}tree = Tree('+1' * {ones} + 'S1')",
            "rewrites.lift_store(tree, tree.size - 2); rewrites.move_store_left(tree); "
            "rewrites.rotate(tree)",
            None,
        )
        for ones in (7, 5_000, 50_000)
    ),
]
