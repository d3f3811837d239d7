"""`edit_distance` on molecules and large graphs, `common_subgraph` beside RDKit, a .dd file."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdFMCS, rdRascalMCES
from scipy import sparse

import molecules as sets
import pcgm
from molecules import COSTS, Graph
from timing import duration, parser, print_table, timed

Rows = Iterator[list[object]]
PROOF_SECONDS, PEER_SECONDS = 10, 1


def ours(
    job: Callable[..., Any], source: Graph, target: Graph, **options: Any
) -> tuple[Any, float]:
    labels = {"source_labels": source.labels, "target_labels": target.labels}
    return timed(lambda: job(source.edges, target.edges, threads=1, **labels, **options))


def mean_time(runs: list[tuple[Any, float]]) -> str:
    return duration(sum(seconds for _, seconds in runs) / len(runs))


def distances(data: Path, quick: bool) -> Rows:
    every = sets.pairs(data)
    for limit, step in (None, 1), (PROOF_SECONDS, 6):
        for aside in False, True:
            pairs = [pair for pair in every if pair.is_set_aside == aside][
                :: step * (1 + 9 * quick)
            ]
            runs = [
                ours(pcgm.edit_distance, *pair[:2], edit_costs=COSTS, time_limit=limit)
                for pair in pairs
            ]
            optima = np.array([pair.optimum for pair in pairs])
            gaps = np.array([found.distance for found, _ in runs]) / optima - 1
            below = 1 - np.array([found.lower_bound for found, _ in runs]) / optima
            assert min(gaps.min(), below.min()) > -1e-9
            yield [
                f"{len(pairs)} {'held out' if aside else 'tuning'}",
                f"{limit} s" if limit else "default",
                f"{np.mean(gaps < 1e-9):.0%}",
                f"{gaps.mean():.2%}",
                f"{below.mean():.1%}; {below.max():.1%}",
                f"{np.mean([found.optimal for found, _ in runs]):.0%}",
                mean_time(runs),
            ]


def copies(data: Path) -> Rows:
    random, graphs = np.random.default_rng(0), list(sets.molecules(data).values())
    shuffled = [(whole.on(random.permutation(len(whole.labels))), whole) for whole in graphs * 4]
    pieces = [(sets.piece(whole, random), whole) for whole in graphs * 16]
    for name, pairs in ("shuffled copies", shuffled), ("connected pieces", pieces):
        runs = [ours(pcgm.edit_distance, *pair, edit_costs=COSTS) for pair in pairs]
        kept = [2 * len(found.common_edges) for found, _ in runs]
        is_whole = np.equal(kept, [np.count_nonzero(part.edges) for part, _ in pairs])
        exact = sum(ours(pcgm.match_graphs, *pair)[0].energy == 0 for pair in pairs)
        proven = sum(found.optimal for found, _ in runs)
        yield [
            f"{len(pairs)} {name}",
            is_whole.sum(),
            proven,
            mean_time(runs),
            exact,
        ]


def as_molecule(graph: Graph, kinds: list[float]) -> Any:
    """No hydrogen is among the elements, as RDKit treats it apart."""
    molecule = Chem.RWMol()
    for label in graph.labels:
        molecule.AddAtom(Chem.Atom(2 + kinds.index(label)))
    for i, k in np.argwhere(np.triu(graph.edges)).tolist():
        molecule.AddBond(i, k, Chem.BondType.values[int(graph.edges[i, k])])
    molecule.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(molecule)
    return molecule.GetMol()


def peer(source: Graph, target: Graph, connected: bool) -> tuple[int, float]:
    kinds = sorted({*source.labels, *target.labels})
    both = [as_molecule(graph, kinds) for graph in (source, target)]
    if connected:
        exact = rdFMCS.BondCompare.CompareOrderExact
        found, seconds = timed(
            lambda: rdFMCS.FindMCS(both, timeout=PEER_SECONDS, bondCompare=exact)
        )
        return found.numBonds, seconds
    options = rdRascalMCES.RascalOptions()
    options.similarityThreshold, options.timeout = 0, PEER_SECONDS
    options.completeAromaticRings, options.maxBondMatchPairs = False, 10**5
    results, seconds = timed(lambda: rdRascalMCES.FindMCES(*both, options))
    return len(results[0].bondMatches()) if results else 0, seconds


def subgraphs(data: Path, quick: bool) -> Rows:
    pairs = [pair[:2] for pair in sets.pairs(data) if pair.is_set_aside][:: 20 if quick else 5]
    for connected in False, True:
        runs = [ours(pcgm.common_subgraph, *pair, connected=connected) for pair in pairs]
        sizes, times = np.array([(len(found.common_edges), t) for found, t in runs]).T
        theirs, slower = np.array([peer(*pair, connected) for pair in pairs]).T
        yield [
            f"{len(pairs)}, {'connected; FMCS' if connected else 'in pieces; RASCAL'}",
            f"{sizes.mean():.1f}; {theirs.mean():.1f}",
            f"{(sizes > theirs).sum()}; {(sizes < theirs).sum()}",
            f"{np.mean([found.optimal for found, _ in runs]):.0%}",
            f"{duration(times.mean())}; {duration(slower.mean())}",
            f"{duration(times.max())}; {duration(slower.max())}",
        ]


def large(quick: bool) -> Rows:
    for degree in 2, 4, 8:
        for n in (1000, 10_000)[: 2 - quick]:
            source, target, planted = sets.planted(n, degree, np.random.default_rng(0))
            found, seconds = ours(pcgm.edit_distance, source, target)
            yield [n, degree, planted, found.distance, found.lower_bound, duration(seconds)]


def pairwise(data: Path) -> Rows:
    lines = [line.split() for line in (data / "dd/opengm1.dd").read_text().splitlines()]
    n, m = map(int, lines[0][1:3])
    a, e = (np.array([line[1:] for line in lines if line[0] == key], float) for key in "ae")
    i, j = a[:, 1:3].astype(int).T
    linear, variables = np.full((n, m), np.inf), (i + n * j)[e[:, :2].astype(int)]
    linear[i, j] = a[:, 3]
    M = sparse.csr_array((e[:, 2], tuple(variables.T)), (n * m, n * m))
    solve = partial(pcgm.solve_quadratic, M, (n, m), linear=linear, matching="partial", threads=1)
    runs = [timed(partial(solve, seed=seed)) for seed in range(20)]
    hits = sum(found.energy < -170.63 for found, _ in runs)
    yield [
        f"{hits} of 20",
        f"{runs[0][0].lower_bound:.0f}",
        mean_time(runs),
    ]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["distances", "copies", "subgraphs", "large", "dd"])
    given = arguments.parse_args()
    data, quick = given.data, given.quick
    tables = {
        "distances": (
            "Pairs|Time limit|Optimal|Mean gap|Bound below: mean; most|Proven|Time",
            distances(data, quick),
        ),
        "copies": ("Pairs|Found|Proven|Time|Found by match_graphs", copies(data)),
        "subgraphs": (
            "Pairs; peer|Edges|Larger; smaller|Proven|Mean time|Longest",
            subgraphs(data, quick),
        ),
        "large": ("Nodes|Mean degree|Planted|Distance|Lower bound|Time", large(quick)),
        "dd": ("Seeds at the optimum|Lower bound|Time", pairwise(data)),
    }
    for name, (header, rows) in tables.items():
        if given.only in (None, name):
            print_table(header.split("|"), rows)


if __name__ == "__main__":
    main()
