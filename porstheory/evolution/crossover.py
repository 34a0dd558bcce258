"""The kinds of crossover, as settings (Ashlock and Lathrop 1996, sections 7 and 8)."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from porstheory.common import checks
from porstheory.evolution.layout import LEVELS, MAX_SIZE
from porstheory.evolution.sampler import Sampler, as_sampler
from porstheory.trees.tree import ARITY, PORS

#: The smallest binding strength. Edges are chosen by reciprocal strength, so 0 has no meaning.
MIN_STRENGTH = 1e-9

#: Each kind of edge, as its parent's and its child's names.
EDGES = tuple((PORS.names[parent], child) for parent in "+S" for child in PORS.names.values())

Edges = Mapping[tuple[str, str], float]


@dataclass(frozen=True)
class MarkovCrossover:
    """The crossover of section 7, which binding strengths steer.

    In each parent an edge is chosen in proportion to the reciprocal of its strength. Each subtree
    then binds in the other parent with the strength that it would have there; if it does not, a
    small new subtree takes that place. A parent of one node has no edge and is cut at its root.

    Parameters
    ----------
    binding : {"Ts", "Ts*"} or mapping
        One of the paper's two binding functions, or a table from ``(parent, child)``, such as
        ``("Sto", "Rcl")``, to a strength. Edges that the table leaves out have the strength
        `strong`.
    strong, weak, weakest : float
        For "Ts", an edge from ``Sto`` to ``Sto`` is `weak` and any other `strong`. For "Ts*", a
        tree in both Ts and T* is `strong`, one in just one of them `weak`, and any other `weakest`.
    new_size : int
        The size of a new subtree is uniform from 1 to this.
    generator : sampler or str, optional
        Grows new subtrees. By default it is the binding function's family, or T for a table.
    in_context : bool
        Whether a new subtree knows its place: that it is below a ``Sto``, or that one has finished.
    edges : {"tree", "local"}
        For "Ts*", what an edge is judged by when one is chosen. With "tree" it is the whole tree,
        so all edges are alike. With "local" an edge is `weak` if its own child breaks a rule.
    one_sided : bool
        For "Ts*", the reading of the paper's Figure 13: a subtree that holds its parent's first
        ``Sto`` to finish, and so has nodes on both sides of it, counts as leaving T*.
    """

    binding: str | Edges = "Ts"
    _: KW_ONLY
    strong: float = 0.95
    weak: float = 0.05
    weakest: float = 0.01
    new_size: int = 3
    generator: Sampler | str | None = None
    in_context: bool = False
    edges: str = "tree"
    one_sided: bool = False

    def __post_init__(self) -> None:
        binding: str | Edges
        if isinstance(self.binding, Mapping):
            binding, family = _table(self.binding), "T"
        else:
            binding = family = checks.one_of(self.binding, "binding function", ("Ts", "Ts*"))
        generator = family if self.generator is None else self.generator
        vars(self).update(
            {name: _strength(getattr(self, name), name) for name in ("strong", "weak", "weakest")},
            binding=binding,
            new_size=checks.whole(self.new_size, "new_size", 1, MAX_SIZE),
            generator=as_sampler(generator, "generator"),
            in_context=checks.flag(self.in_context, "in_context"),
            edges=checks.one_of(self.edges, "reading of edges", ("tree", "local")),
            one_sided=checks.flag(self.one_sided, "one_sided"),
        )
        if binding != "Ts*" and (self.edges != "tree" or self.one_sided):
            raise checks.InputError("edges and one_sided apply only to the binding function Ts*")

    def table(self) -> dict[tuple[str, str], float]:
        """Return the strength of each kind of edge, for any binding function but "Ts*"."""
        given = {("Sto", "Sto"): self.weak} if isinstance(self.binding, str) else self.binding
        return {edge: given.get(edge, self.strong) for edge in EDGES}

    def settings(self) -> dict[str, Any]:
        """Return the parameters as JSON holds them."""
        binding: object = self.binding
        if not isinstance(binding, str):
            binding = {" ".join(edge): strength for edge, strength in self.table().items()}
        generator = as_sampler(self.generator, "generator").settings()
        return {"kind": "markov", **vars(self), "binding": binding, "generator": generator}

    def __hash__(self) -> int:
        return hash(repr(self.settings()))


@dataclass(frozen=True, kw_only=True)
class InheritedCrossover:
    """The proposal of section 8: each edge carries a binding strength of its own.

    In each parent an edge is chosen in proportion to the reciprocal of its strength, and the two
    subtrees are exchanged, each with the edge above it. Every edge of a newly grown subtree, the
    one above it included, draws its strength uniformly from `levels`.

    Parameters
    ----------
    levels : sequence of float
        Up to 16 strengths. By default they are 16, evenly spaced from 0.05 to 0.95.
    redraw_rate : float
        The chance that one node of a child, chosen uniformly, draws its edge's strength afresh.
    neutral : bool
        A control: strengths are carried and mutated, but edges are chosen uniformly.
    """

    levels: Sequence[float] = tuple((5 + 6 * level) / 100 for level in range(LEVELS))
    redraw_rate: float = 0.5
    neutral: bool = False

    def __post_init__(self) -> None:
        levels = checks.listed(self.levels, "levels", 1, LEVELS)
        vars(self).update(
            levels=tuple(_strength(level, "a level") for level in levels),
            redraw_rate=checks.probability(self.redraw_rate, "redraw_rate"),
            neutral=checks.flag(self.neutral, "neutral"),
        )

    def settings(self) -> dict[str, Any]:
        """Return the parameters as JSON holds them."""
        return {"kind": "inherited", **vars(self), "levels": list(self.levels)}


Crossover = MarkovCrossover | InheritedCrossover | None


def as_crossover(crossover: object) -> Crossover:
    """Return `crossover`, or the one that it names. Plain crossover is None."""
    if isinstance(crossover, Crossover):
        return crossover
    name = checks.one_of(crossover, "crossover", ("plain", "Ts", "Ts*", "inherited"))
    if name == "plain":
        return None
    return InheritedCrossover() if name == "inherited" else MarkovCrossover(name)


def _strength(value: object, name: str) -> float:
    strength = checks.probability(value, f"a binding strength ({name})", zero=False)
    if strength < MIN_STRENGTH:
        raise checks.InputError(f"a binding strength ({name}) must be at least {MIN_STRENGTH}")
    return strength


def _table(given: Mapping[Any, object]) -> dict[tuple[str, str], float]:
    table = {}
    for key, strength in given.items():
        words = key if isinstance(key, tuple) and len(key) == 2 else ("", "")
        parent, child = (PORS.lookup(str(word).strip().lower()) for word in words)
        if parent is None or child is None or not ARITY[parent]:
            raise checks.InputError(
                f"an edge is a pair of a parent (+ or Sto) and a child (+, Sto, 1 or Rcl), "
                f"not {checks.shown(key)}"
            )
        edge = PORS.names[parent], PORS.names[child]
        if edge in table:
            raise checks.InputError(f"the edge {edge} is given twice")
        table[edge] = _strength(strength, " over ".join(edge))
    return table
