"""``porstheory sample``: random trees, all trees, and ranks."""

import sys
from collections.abc import Iterable

import click

from porstheory.cli import options
from porstheory.common.checks import InputError
from porstheory.trees.tree import Tree


@click.command()
@click.argument("size", type=options.POSITIVE, required=False)
@options.family_option()
@click.option("--count", type=options.WHOLE, help="How many trees.  [default: 1, or all of --all]")
@options.seed_option()
@click.option("--markov", is_flag=True, help="Use the paper's generator, which is not uniform.")
@click.option("--no-root-store", is_flag=True, help="With --markov: no Sto at the root.")
@click.option("--all", "every", is_flag=True, help="List the trees in order of rank.")
@click.option("--unrank", type=options.WHOLE, metavar="RANK", help="Show the tree of this rank.")
@click.option("--rank", metavar="TREE", help="Show this tree's rank, from 0. SIZE is optional.")
@click.option("--values", is_flag=True, help="Follow each tree by a tab and its value.")
def command(
    size: int | None,
    family: str,
    count: int | None,
    seed: int,
    markov: bool,
    no_root_store: bool,
    every: bool,
    unrank: int | None,
    rank: str | None,
    values: bool,
) -> None:
    """Draw, list or rank the trees of one size.

    By default the trees, of SIZE nodes, are independent and exactly uniform on the family. They
    are printed one to a line.

    \b
      porstheory sample 16 --family 'Ts*' --count 5 --seed 2
      porstheory sample 6 --all --values
      porstheory sample --rank '(+ (Sto (+ 1 1)) Rcl)'
    """
    from porstheory.common.digits import to_text
    from porstheory.theory.families import Trees

    if markov + every + (unrank is not None) + (rank is not None) > 1:
        raise InputError("give only one of --markov, --all, --unrank and --rank")
    if no_root_store and not markov:
        raise InputError("--no-root-store needs --markov")
    if count is not None and (unrank, rank) != (None, None):
        raise InputError("--count does not apply to --rank or --unrank")
    if rank is not None:
        if values:
            raise InputError("--values does not apply to --rank")
        tree = Tree.parse(rank)
        click.echo(to_text(Trees(size or tree.size, family).rank(tree)))
        return
    if size is None:
        raise InputError("give the trees' size, such as 16")
    trees, drawn = Trees(size, family), 1 if count is None else count
    chosen: Iterable[Tree]
    if every:
        chosen = trees if count is None else (t for _, t in zip(range(count), trees, strict=False))
    elif unrank is not None:
        chosen = [trees.unrank(unrank)]
    elif markov:
        from porstheory.evolution.sampler import MarkovSampler

        sampler = MarkovSampler(family, root_store=not no_root_store)
        chosen = sampler.sample(size, count=drawn, rng=seed)
    else:
        chosen = trees.sample(drawn, rng=seed)
    sys.stdout.writelines(f"{t}\t{to_text(t.value)}\n" if values else f"{t}\n" for t in chosen)
