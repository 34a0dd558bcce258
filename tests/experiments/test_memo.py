import porstheory as pt
from porstheory.experiments import memo


def test_runs_are_those_of_evolve_and_none_is_done_twice(monkeypatch):
    asked, batches = [], memo.parallel.batches
    cases = [(9, 4, 71), (9, 7, 71), (9, 2, 71), (9, 2, 72), (10, 2, 71)]
    expected = [pt.evolve(n, population=9, runs=runs, rng=rng).matings for n, runs, rng in cases]
    monkeypatch.setattr(memo.parallel, "batches", lambda j, r: asked.append(r) or batches(j, r))
    for (size, runs, rng), matings in zip(cases, expected, strict=True):
        _, found = memo.outcome(pt.Setup(size, population=9), runs, rng)
        assert found.tolist() == matings.tolist()
        found[:] = -1
    assert asked == [range(4), range(4, 7), range(2), range(2)]
