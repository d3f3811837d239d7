"""The options, for type checkers and for people."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._library import COption, check, library
from ._views import MatrixLike

CostTable: TypeAlias = ArrayLike | Mapping[tuple[Any, Any], float]

# generated: choices
Matching: TypeAlias = Literal["auto", "bijective", "injective", "one_sided", "partial"]
EnergyKind: TypeAlias = Literal["distortion", "correlation", "agreement"]
Strategy: TypeAlias = Literal["auto", "race", "path"]
Scale: TypeAlias = Literal["auto", "keep", "remove"]
Model: TypeAlias = Literal[
    "auto",
    "rigid",
    "similarity",
    "affine",
    "homography",
    "smooth",
    "epipolar",
]
Protocol: TypeAlias = Literal["full", "paper"]
Metric: TypeAlias = Literal["auto", "geodesic", "euclidean", "sqeuclidean"]
Kernel: TypeAlias = Literal[
    "auto",
    "distance",
    "squared",
    "multiquadric",
    "gaussian",
    "c30",
    "c31",
    "heat",
]
Mirror: TypeAlias = Literal["auto", "forbid", "allow", "require"]
PairJob: TypeAlias = Literal["gromov_wasserstein", "edit_distance", "common_subgraph"]
# end of generated


class CommonOptions(TypedDict, total=False):
    """The keywords that every job takes. `None` stands for the default.

    `describe_options` says what each does, except `progress(stage, fraction)`. That is called about
    50 times a second on the caller's thread. If it returns False, the job gives its best answer so
    far. If it raises, the job stops and the exception comes back to the caller.
    """

    progress: Callable[[str, float], object] | None
    # generated: options of every job
    seed: int | None
    threads: int | None
    time_limit: float | None
    memory_limit: float | None
    # end of generated


class Options(CommonOptions, total=False):
    """The keywords of all jobs together, as a `Solver` takes them."""

    # generated: all other options
    matching: Matching | None
    energy: EnergyKind | None
    linear: MatrixLike | None
    fixed: ArrayLike | None
    start: ArrayLike | None
    strategy: Strategy | None
    starts: int | None
    start_size: int | None
    tolerance: float | None
    candidates: ArrayLike | Sequence[object] | None
    candidate_costs: MatrixLike | None
    scale: Scale | None
    model: Model | None
    max_turn: float | None
    protocol: Protocol | None
    metric: Metric | None
    kernel: Kernel | str | None
    samples: int | None
    spacing: float | None
    mirror: Mirror | None
    landmarks: ArrayLike | None
    part_to_whole: bool | None
    source_descriptors: MatrixLike | None
    target_descriptors: MatrixLike | None
    draws: int | None
    source_weights: MatrixLike | None
    target_weights: MatrixLike | None
    alpha: float | None
    mass: float | None
    epsilon: float | None
    source_labels: ArrayLike | Sequence[object] | None
    target_labels: ArrayLike | Sequence[object] | None
    edit_costs: MatrixLike | None
    node_costs: CostTable | None
    edge_costs: CostTable | None
    directed: bool | None
    connected: bool | None
    at_most: float | None
    job: PairJob | None
    # end of generated


# generated: options of each job
class MatchGraphsOptions(CommonOptions, total=False):
    matching: Matching | None
    energy: EnergyKind | None
    linear: MatrixLike | None
    fixed: ArrayLike | None
    start: ArrayLike | None
    strategy: Strategy | None
    starts: int | None
    start_size: int | None
    tolerance: float | None
    candidates: ArrayLike | Sequence[object] | None
    scale: Scale | None
    source_descriptors: MatrixLike | None
    target_descriptors: MatrixLike | None
    source_labels: ArrayLike | Sequence[object] | None
    target_labels: ArrayLike | Sequence[object] | None


class FrankWolfeOptions(CommonOptions, total=False):
    matching: Matching | None
    energy: EnergyKind | None
    linear: MatrixLike | None
    fixed: ArrayLike | None


class ConcaveSearchOptions(CommonOptions, total=False):
    matching: Matching | None
    energy: EnergyKind | None
    linear: MatrixLike | None
    fixed: ArrayLike | None


class SolveQapOptions(CommonOptions, total=False):
    matching: Matching | None
    linear: MatrixLike | None
    fixed: ArrayLike | None
    start: ArrayLike | None
    strategy: Strategy | None
    starts: int | None


class SolveQuadraticOptions(CommonOptions, total=False):
    matching: Matching | None
    linear: MatrixLike | None
    fixed: ArrayLike | None
    start: ArrayLike | None
    starts: int | None


class LinearAssignmentOptions(CommonOptions, total=False):
    matching: Matching | None
    fixed: ArrayLike | None


class ConvexityBoundOptions(CommonOptions, total=False):
    matching: Matching | None
    energy: EnergyKind | None
    draws: int | None
    source_weights: MatrixLike | None
    target_weights: MatrixLike | None
    mass: float | None


class MatchPointsOptions(CommonOptions, total=False):
    matching: Matching | None
    linear: MatrixLike | None
    fixed: ArrayLike | None
    start: ArrayLike | None
    starts: int | None
    tolerance: float | None
    candidates: ArrayLike | Sequence[object] | None
    candidate_costs: MatrixLike | None
    scale: Scale | None
    model: Model | None
    max_turn: float | None
    mirror: Mirror | None
    source_descriptors: MatrixLike | None
    target_descriptors: MatrixLike | None


class MatchShapesOptions(CommonOptions, total=False):
    matching: Matching | None
    energy: EnergyKind | None
    start: ArrayLike | None
    starts: int | None
    start_size: int | None
    scale: Scale | None
    protocol: Protocol | None
    metric: Metric | None
    kernel: Kernel | str | None
    samples: int | None
    mirror: Mirror | None
    landmarks: ArrayLike | None
    part_to_whole: bool | None
    source_descriptors: MatrixLike | None
    target_descriptors: MatrixLike | None


class SampleKernelOptions(CommonOptions, total=False):
    metric: Metric | None
    kernel: Kernel | str | None
    samples: int | None


class MatchCollectionOptions(CommonOptions, total=False):
    starts: int | None
    start_size: int | None
    scale: Scale | None
    protocol: Protocol | None
    metric: Metric | None
    kernel: Kernel | str | None
    samples: int | None
    mirror: Mirror | None


class TransferLandmarksOptions(CommonOptions, total=False):
    metric: Metric | None
    mirror: Mirror | None


class AlignScansOptions(CommonOptions, total=False):
    scale: Scale | None
    max_turn: float | None
    samples: int | None


class MatchManyGraphsOptions(CommonOptions, total=False):
    scale: Scale | None


class MatchManyPointsOptions(CommonOptions, total=False):
    scale: Scale | None
    max_turn: float | None
    mirror: Mirror | None


class AlignManyScansOptions(CommonOptions, total=False):
    max_turn: float | None
    samples: int | None
    spacing: float | None


class EditDistanceOptions(CommonOptions, total=False):
    linear: MatrixLike | None
    fixed: ArrayLike | None
    start: ArrayLike | None
    source_labels: ArrayLike | Sequence[object] | None
    target_labels: ArrayLike | Sequence[object] | None
    edit_costs: MatrixLike | None
    node_costs: CostTable | None
    edge_costs: CostTable | None
    directed: bool | None
    at_most: float | None


class CommonSubgraphOptions(CommonOptions, total=False):
    fixed: ArrayLike | None
    start: ArrayLike | None
    source_labels: ArrayLike | Sequence[object] | None
    target_labels: ArrayLike | Sequence[object] | None
    directed: bool | None
    connected: bool | None
    at_most: float | None


class GromovWassersteinOptions(CommonOptions, total=False):
    linear: MatrixLike | None
    fixed: ArrayLike | None
    start: ArrayLike | None
    starts: int | None
    metric: Metric | None
    source_weights: MatrixLike | None
    target_weights: MatrixLike | None
    alpha: float | None
    mass: float | None
    epsilon: float | None


class DistanceMatrixOptions(CommonOptions, total=False):
    starts: int | None
    metric: Metric | None
    mass: float | None
    epsilon: float | None
    edit_costs: MatrixLike | None
    node_costs: CostTable | None
    edge_costs: CostTable | None
    directed: bool | None
    connected: bool | None
    at_most: float | None
    job: PairJob | None


# end of generated


class OptionHelp(NamedTuple):
    """What an option takes, its default and what it does, all in words."""

    takes: str
    default: str
    help: str


def describe_options() -> dict[str, OptionHelp]:
    """Every option of the library, by name."""
    table, option = {}, COption(ctypes.sizeof(COption))
    for index in range(library.pcgm_option_count()):
        check(library.pcgm_describe_option(index, option))
        texts = (option.takes, option.default_value, option.help)
        table[option.name.decode()] = OptionHelp(*(text.decode() for text in texts))
    return table
