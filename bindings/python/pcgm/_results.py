"""What the jobs return."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Counts: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int32]
Reals: TypeAlias = NDArray[np.float64]
StopReason: TypeAlias = Literal["converged", "time_limit", "cancelled"]


@dataclass(frozen=True, eq=False)
class Match:
    # generated: Match
    """The answer of a matching job.

    Attributes:
        map: For each source node its target, or -1.
        energy: The energy of `map`, computed from the input in double precision.
        stop_reason: Why the job ended.
        scale: For a partial matching, how many times larger the target is.
        tolerance: For a partial matching, the difference at which two of the source's affinities
            stop agreeing.
    """

    map: Indices
    energy: float
    stop_reason: StopReason
    scale: float
    tolerance: float
    # end of generated


@dataclass(frozen=True, eq=False)
class PointMatch(Match):
    # generated: PointMatch
    """The answer of [`match_points`].

    Attributes:
        map: For each source point its target, or -1.
        confidence: For each source point, the estimated probability that its match is right; 0 if
            it has none.
        energy: The pair score of `map` on the distances, at `scale` and `tolerance`.
        scale: How many times larger the target is.
        tolerance: The difference, in the source's units, at which two distances stop agreeing.
        mirrored: Whether the matched points are a mirror image.
        stop_reason: Why the job ended.
    """

    map: Indices
    confidence: Reals
    energy: float
    scale: float
    tolerance: float
    mirrored: bool
    stop_reason: StopReason
    # end of generated


@dataclass(frozen=True)
class ConvexityBound:
    # generated: ConvexityBound
    """How unlikely an energy is to be convex on a random subspace of its polytope's linear space.

    Attributes:
        bound: Theorem 2's bound on that probability, for the dimension asked for.
        log_bound: Its natural logarithm, which stays finite where `bound` underflows.
        concave: Whether no eigenvalue is positive, which is the certificate of Theorem 1.
        t: The t that gives the least bound. It is 0 where the bound is 1, and infinite where it is
            0.
        epsilon: Definition 3's ε, which is the bound for dimension 1.
        probability: The probability itself that a random direction is convex.
        log_probability: Its natural logarithm.
        estimate: The share of `draws` random directions that were convex, if any were drawn.
        positive: The number of positive eigenvalues.
        negative: The number of negative eigenvalues.
        zero: The number of eigenvalues that are 0, to within rounding.
        stop_reason: Whether the job was stopped while it drew directions, in which case there is no
            estimate.
    """

    bound: float
    log_bound: float
    concave: bool
    t: float
    epsilon: float
    probability: float
    log_probability: float
    estimate: float
    positive: int
    negative: int
    zero: int
    stop_reason: StopReason
    # end of generated


class Mesh(NamedTuple):
    # generated: Mesh
    """A triangle mesh as the caller numbers it. With no faces it is a point cloud.

    Attributes:
        vertices: The position of each vertex.
        faces: The three vertices of each face, counted from 0.
    """

    vertices: Reals
    faces: Indices
    # end of generated


class Creature(NamedTuple):
    # generated: Creature
    """One creature in two poses, each a closed manifold mesh wound outwards.

    Attributes:
        source: Standing, with its head towards +x and its back towards +y. Left mirrors right.
        target: Leaping and turned, with fewer vertices, which are numbered at random.
        truth: For each source vertex, the target vertex nearest to the same point of the body.
    """

    source: Mesh
    target: Mesh
    truth: Indices
    # end of generated


class SampledKernel(NamedTuple):
    # generated: SampledKernel
    """The graph that stands for a shape.

    Attributes:
        matrix: The affinity of each two samples.
        vertices: The vertex of each sample, in the caller's numbering.
    """

    matrix: Reals
    vertices: Indices
    # end of generated


@dataclass(frozen=True, eq=False)
class VertexMap:
    # generated: VertexMap
    """Where each vertex of one shape goes on the other, in the caller's numbering.

    Attributes:
        map: The vertex nearest to each image, or -1 where there is none.
        faces: The face that holds each image. It is -1 on a point cloud.
        barycentric: The weights of that face's three corners.
    """

    map: Indices
    faces: Indices
    barycentric: Reals
    # end of generated


@dataclass(frozen=True, eq=False)
class RunnerUp:
    # generated: RunnerUp
    """A clearly different map that was not chosen.

    Attributes:
        map: A rough image of each source vertex. Pass it as the option `start` to have it refined.
        mirrored: Whether it turns left into right.
        misfit: How well it fits, as a multiple of the chosen map's misfit: 1 is as well, and more
            is worse.
    """

    map: Indices
    mirrored: bool
    misfit: float
    # end of generated


@dataclass(frozen=True, eq=False)
class ShapeMatch(VertexMap):
    # generated: ShapeMatch
    """The correspondence of two shapes.

    Attributes:
        map: The target vertex of each source vertex. Only a vertex that is not finite, and has no
            finite neighbour, is -1.
        faces: The target face that holds each source vertex's image. It is -1 on a point cloud.
        barycentric: The weights of that face's three corners.
        reverse: The same from the target to the source. What a part does not cover is -1.
        sample_pairs: The source's samples, each with its entry of `map`.
        energy: The energy of `sample_pairs`, with the target scaled to area 1.
        stop_reason: Why the search ended.
        mirrored: Whether the map turns left into right.
        confidence: The estimated probability that the map is right. Maps that fit equally well
            share it.
        runners_up: The next best maps, the best first.
        source_report: What was repaired in the source.
        target_report: What was repaired in the target.
    """

    map: Indices
    faces: Indices
    barycentric: Reals
    reverse: VertexMap
    sample_pairs: Indices
    energy: float
    stop_reason: StopReason
    mirrored: bool
    confidence: float
    runners_up: list[RunnerUp]
    source_report: dict[str, int]
    target_report: dict[str, int]
    # end of generated


@dataclass(frozen=True, eq=False)
class Collection:
    # generated: Collection
    """The shape space of k shapes, with s points that correspond across all of them.

    Attributes:
        dissimilarity: k×k, symmetric, with a zero diagonal. For rigid shapes it is the root mean
            square distance between the two aligned surfaces, each at area 1, or in the input's
            units if size is kept.
        embedding: k×2: the classical multidimensional scaling of `dissimilarity`, in its units.
        mirrored: Whether each shape is the mirror image of most others.
        doubtful: The pairs that disagree with the maps through their neighbours, even after
            mending.
        template_shape: The shape nearest to all others. Its samples are the corresponding points.
        correspondences: k×s: the vertex nearest to each corresponding point, in the caller's
            numbering.
        points: k×3s (k×s×3 in Python): the x, y and z of each corresponding point, in its shape's
            own coordinates.
        aligned_points: The same points moved onto the template, mirrored back, in the units of
            `dissimilarity`.
        motions: k×12k (k×k×3×4 in Python, 3×4×k×k in MATLAB): in row i, the 12 entries from 12j are
            the rows of the matrix that takes (x, y, z, 1) on shape i onto shape j.
        reports: What was repaired in each shape.
        computed: How many pairs were matched in this call. The others were known.
        mended: How many pairs were replaced by a map through their neighbours.
        stop_reason: Whether the job was cut short. Then the embedding is rough, and no pair may be
            listed as doubtful.
    """

    dissimilarity: Reals
    embedding: Reals
    mirrored: Flags
    doubtful: Indices
    template_shape: int
    correspondences: Indices
    points: Reals
    aligned_points: Reals
    motions: Reals
    reports: dict[str, Counts]
    computed: int
    mended: int
    stop_reason: StopReason
    # end of generated
