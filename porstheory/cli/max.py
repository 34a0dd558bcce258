"""``porstheory max``: the parallel GP for MAX, on one set-up or a grid of them."""

import contextlib
from typing import Any

import click

from porstheory.cli import grid
from porstheory.cli.grid import Axis, chances, wholes
from porstheory.cli.study import MAX_STUDY_NODES, Study, study_options
from porstheory.common.checks import InputError

_AXES = [
    Axis("--depth", "D", wholes, "MAXTREEDEPTH, with the root at 0. It fixes ANSWER.  [8]"),
    Axis("--population", "N", wholes, "POPSIZE: the trees on each island.  [100]"),
    Axis("--islands", "N", wholes, "PROCESS, less one for the master.  [8]"),
    Axis("--min-init-depth", "D", wholes, "MININITDEPTH: a first tree's least depth.  [3]"),
    Axis("--max-init-depth", "D", wholes, "MAXINITDEPTH: its greatest depth.  [5]"),
    Axis("--max-nodes", "N", wholes, "MAXNODES: the most nodes in a child.  [2^(depth+1)]"),
    Axis("--tournament", "N", wholes, "SELECTNUM: the trees in a tournament.  [4]"),
    Axis("--mutate-below", "P", chances, "PROBMU: a draw below this mutates.  [0.5]"),
    Axis("--cross-below", "P", chances, "PROBCR: any other below this crosses over.  [0.9]"),
    Axis("--limb-rate", "P", chances, "PROBLB: the share of mutations that grow a limb.  [0.5]"),
    Axis("--node-rate", "P", chances, "PROBND: the others' chance to swap a node.  [0.2]"),
    Axis("--accept-after", "N", wholes, "USEGLOBALITER: islands accept only later.  [50]"),
    Axis("--send-rate", "P", chances, "PROBSND: the chance that a send reaches an island.  [0.5]"),
    Axis("--send-interval", "N", wholes, "SENDTIME, in generations.  [30]"),
    Axis("--send-seconds", "S", chances, "SENDTIME with --async; most runs end sooner.  [30]"),
    Axis("--max-generations", "N", wholes, "A run's budget.  [5000, tripled at each depth past 8]"),
]


class _Command(click.Command):
    """Under ``--mpi`` every rank reads the arguments, and only the master objects to them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        on_ranks = "--mpi" in args
        try:
            rest = super().parse_args(ctx, args)
            if on_ranks and (ctx.params["workers"], ctx.params["scheduler"]) != (None, None):
                raise InputError("--mpi takes no --workers or --scheduler: the ranks do the work")
        except (InputError, click.ClickException):
            from porstheory.maxproblem.messages import MASTER, world

            if on_ranks and world().Get_rank() != MASTER:
                ctx.exit()
            raise
        return rest


@click.command("max", cls=_Command)
@study_options(runs=20)
@click.option("--mpi", "on_ranks", is_flag=True, help="Run on MPI ranks, one more than islands.")
@click.option("--async", "timed", is_flag=True, help="With --mpi: no waiting; time in seconds.")
@grid.axis_options(_AXES)
def command(study: Study, on_ranks: bool, timed: bool, **values: list[Any]) -> None:
    """Run the parallel GP for MAX on a set-up or a grid of them.

    Each option from --depth on takes a list, such as 4,8 or 4-8, or may be repeated, and every
    combination is run. The names in capitals and the defaults, in brackets, are those of Barton
    and Pryor (2002).

    A seed fixes the result, which is the same with --mpi. With --async as well, the islands do not
    wait for each other, as in the report, and no seed repeats the result.

    \b
      porstheory max --depth 6 --tournament 4,10,40 --out runs --plot runs.pdf
      porstheory max --redraw runs --format latex
      mpiexec -n 9 porstheory max --mpi
      mpiexec -n 9 porstheory max --mpi --async --send-seconds 0.002
    """
    from porstheory.cli.max_subject import subject, timed_subject
    from porstheory.maxproblem import mpi

    if timed and not on_ranks and not study.redraw:
        raise InputError("--async needs --mpi, as in mpiexec -n 9 porstheory max --mpi --async")
    # An error on rank 0 ends the other ranks by SystemExit, and they have nothing to add.
    with (
        contextlib.suppress(SystemExit),
        mpi.master() if on_ranks else contextlib.nullcontext() as master,
    ):
        if master or not on_ranks:
            chosen = timed_subject(master) if timed else subject(master)
            study.carry_out(chosen, lambda: _setups(values, study.runs, master, timed))


def _setups(values: dict[str, list[Any]], runs: int, master: Any, timed: bool) -> list[Any]:
    from porstheory.maxproblem.setup import Setup
    from porstheory.maxproblem.timed import SEND_SECONDS, TimedSetup

    if values["send_interval" if timed else "send_seconds"]:
        raise InputError("SENDTIME is --send-seconds with --async, and otherwise --send-interval")

    def build(point: dict[str, Any]) -> Any:
        seconds = point.pop("send_seconds", SEND_SECONDS)
        setup = Setup(**{name: point.pop(name) for name in list(point)})
        if master:
            master.check(setup)
        return TimedSetup(setup, seconds) if timed else setup

    names = (axis.flag[2:].replace("-", "_") for axis in _AXES)
    found = grid.setups({name: values[name] for name in names}, build)
    if runs * sum(2 << setup.settings()["depth"] for setup in found) > MAX_STUDY_NODES:
        raise InputError(f"runs times 2^(depth+1) may be at most {MAX_STUDY_NODES:,} in all")
    return found
