"""What the jobs return."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._carry import as_array, blended, filled, uv_view
from ._handle import Handle
from ._library import CMatrix
from ._options import Model
from ._views import Sparse, view

Counts: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int32]
Reals: TypeAlias = NDArray[np.float64]
StopReason: TypeAlias = Literal["converged", "time_limit", "cancelled"]
Part: TypeAlias = Literal["neither", "source", "target", "both"]
EditKind: TypeAlias = Literal[
    "substitute_node", "delete_node", "insert_node", "substitute_edge", "delete_edge", "insert_edge"
]


@dataclass(frozen=True, eq=False)
class Match:
    # generated: Match
    """The answer of a matching job.

    Attributes:
        map: For each source node its target, or -1.
        energy: The energy of `map`, computed from the input in double precision.
        stop_reason: Why the job ended.
        scale: How many times larger the target is: for a partial matching, and for a part in other
            units.
        tolerance: For a partial matching, the difference at which two of the source's affinities
            stop agreeing.
        confidence: For each source node, the estimated probability that its match is right; 0 if it
            has none. Of the jobs on matrices, only `match_graphs` fills it.
        match_confidence: For `match_graphs`, the probability that most pairs are right. Maps that
            fit equally well share it.
        lower_bound: An energy that no map is below: for `solve_quadratic`, `linear_assignment`, and
            the energy `agreement`.
        optimal: Whether one of those has proven that `energy` is the least.
    """

    map: Indices
    energy: float
    stop_reason: StopReason
    scale: float
    tolerance: float
    confidence: Reals
    match_confidence: float
    lower_bound: float
    optimal: bool
    # end of generated


@dataclass(frozen=True, eq=False)
class PointMatch(Match):
    # generated: PointMatch
    """A map between two sets of points, and the motion that explains it.

    Attributes:
        map: For each source point its target, if it has one.
        confidence: For each source point, the probability that its match is right; 0 if it has
            none.
        match_confidence: The probability that the first group, as a whole, is the right match.
        model: The model of the first group.
        transform: The (d + 1)×(d + 1) matrix that takes a source point of the first group, as a
            homogeneous column, onto the target. For a smooth or epipolar model, it is the nearest
            plain one.
        groups: For each source point, the object that it moves with, if any. The surest comes
            first.
        transforms: The transform of each group.
        energy: The pair score of `map` on the distances, at `scale` and `tolerance`. Above 10,000
            pairs it is estimated from a sample.
        scale: How many times larger the target is.
        tolerance: The difference, in the source's units, at which two distances stop agreeing.
        mirrored: Whether the matched points are a mirror image.
        mirror_fits_better: Whether mirror images are forbidden, and one fits far better. The
            confidences are then low.
        lower_bound: As in `Match`. No bound is known for points.
        optimal: As in `Match`, and so false.
        stop_reason: Why the job ended.
        fundamental: For an epipolar model, the 3×3 matrix F with yᵀFx = 0 for each source x of the
            first group and its target y, as homogeneous columns. For any other model it is empty.
    """

    map: Indices
    confidence: Reals
    match_confidence: float
    model: Model
    transform: Reals
    groups: Indices
    transforms: Reals
    energy: float
    scale: float
    tolerance: float
    mirrored: bool
    mirror_fits_better: bool
    lower_bound: float
    optimal: bool
    stop_reason: StopReason
    fundamental: Reals
    # end of generated


@dataclass(frozen=True, eq=False)
class Labelling:
    # generated: Labelling
    """Labels that the nodes of many inputs have in common. Two nodes match if they have the same
    one.

    Attributes:
        labels: For each input, the label of each node, or -1. No input holds a label twice.
        confidence: For each input, the probability that each node's label is right; 0 if it has
            none.
        match_confidence: For each input, the probability that most of its labels are right.
        count: How many labels there are.
        sizes: The number of nodes of each input.
        stop_reason: Why the job ended.
    """

    labels: list[Indices]
    confidence: list[Reals]
    match_confidence: Reals
    count: int
    sizes: Counts
    stop_reason: StopReason
    # end of generated

    def map(self, source: int, target: int) -> Indices:
        """For each node of the input `source`, the node of `target` that has its label, or -1."""
        nodes = np.full(self.count + 1, -1, np.int32)
        nodes[self.labels[target]] = np.arange(len(self.labels[target]))
        nodes[-1] = -1
        return nodes[self.labels[source]]


@dataclass(frozen=True, eq=False)
class ScanPoses:
    # generated: ScanPoses
    """Many scans, each in the frame of the group that it belongs to.

    Attributes:
        transforms: For each scan, the 4×4 matrix that takes a point, as a homogeneous column, into
            the frame of the first scan of its group.
        groups: For each scan its group, or -1 if it stands alone. The largest comes first.
        confidence: For each scan, the probability that it lies right against the most of its group;
            0 if it stands alone.
        spacing: The distance to which the scans were thinned.
        stop_reason: Why the job ended.
    """

    transforms: Reals
    groups: Indices
    confidence: Reals
    spacing: float
    stop_reason: StopReason
    # end of generated


@dataclass(frozen=True, eq=False)
class Coupling:
    # generated: Coupling
    """How much of each source node's weight goes to each target node.

    Attributes:
        pairs: The source and the target of each entry that is not 0, in sorted order.
        mass: The mass of each of those.
        energy: The square loss, or with `linear` the fused one, computed from the input in double
            precision. It holds no entropy.
        map: For each source node the target that gets most of it, or -1 if none of it moves.
        source_mass: The mass that each source node sends.
        target_mass: The mass that each target node gets.
        confidence: The probability that the coupling lays the sides on each other the right way
            round, if any does. Couplings that fit equally well share it.
        stop_reason: Why the job ended.
    """

    pairs: Indices
    mass: Reals
    energy: float
    map: Indices
    source_mass: Reals
    target_mass: Reals
    confidence: float
    stop_reason: StopReason
    # end of generated

    @cached_property
    def coupling(self) -> Reals:
        """The n×m matrix, which is made when it is first asked for."""
        dense = np.zeros((len(self.source_mass), len(self.target_mass)))
        dense[self.pairs[:, 0], self.pairs[:, 1]] = self.mass
        return dense

    def project(self, values: ArrayLike | Sparse, reverse: bool = False) -> NDArray[Any]:
        """The barycentric projection of `values`, which have a row for each target node.

        Each source node gets the mean of its targets' rows, weighted by mass, or NaN if it sends
        none. With `reverse`, the sides change places.
        """
        shape = len(self.source_mass), len(self.target_mass)
        side = "source" if reverse else "target"
        array = as_array(values, shape[not reverse], side, "nodes")

        def projected(rows: CMatrix) -> Any:
            with Handle({}) as handle:
                entries = view(self.pairs, "pairs"), view(self.mass, "mass")
                handle.call("set_coupling", *entries, *shape)
                handle.call("project", rows, bool(reverse))
                return handle.result()["values"]

        return blended(array.astype(float) if array.dtype.kind in "biu" else array, projected)


@dataclass(frozen=True, eq=False)
class Edit:
    # generated: Edit
    """One step from the source graph to the target.

    Attributes:
        kind: What it does.
        source: The two ends of the source's edge, or its node twice. -1 for an insertion.
        target: The same in the target. -1 for a deletion.
        cost: What it costs.
    """

    kind: EditKind
    source: Indices
    target: Indices
    cost: float
    # end of generated


@dataclass(frozen=True, eq=False)
class EditPath:
    # generated: EditPath
    """How one labelled graph becomes another.

    Attributes:
        distance: What the edits cost. For a common subgraph, the number of edges that only one
            graph has.
        map: For each source node its target, or -1 if it is deleted.
        edits: In an order in which they can be carried out.
        common_edges: The source's edges that `map` takes onto edges with the same label.
        lower_bound: No map has a lower distance than this.
        optimal: Whether `distance` is proven to be the least.
        stop_reason: Why the job ended.
    """

    distance: float
    map: Indices
    edits: list[Edit]
    common_edges: Indices
    lower_bound: float
    optimal: bool
    stop_reason: StopReason
    # end of generated


@dataclass(frozen=True, eq=False)
class Alignment:
    # generated: Alignment
    """The rigid motion between two scans.

    Attributes:
        transform: The 4×4 matrix that takes a source point, as a homogeneous column, onto the
            target.
        scale: How many times larger the target is: 1, unless the option `scale` is remove.
        overlap: The share of the source that then lies within `spacing` of the target.
        rmse: The root mean square distance from that share to the nearest points of the target.
        confidence: The probability that the motion is right. It is low where the scans do not fix
            it.
        mirror_fits_better: Whether the source's mirror image would fit far better, as when one file
            has an axis reversed. That lowers the confidence.
        spacing: The distance to which the scans were thinned, in the target's units.
        stop_reason: Why the job ended.
    """

    transform: Reals
    scale: float
    overlap: float
    rmse: float
    confidence: float
    mirror_fits_better: bool
    spacing: float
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
        map: The target vertex of each source vertex. One outside the overlap, or one that is not
            finite and has no finite neighbour, is -1.
        faces: The target face that holds each source vertex's image. It is -1 on a point cloud.
        barycentric: The weights of that face's three corners.
        reverse: The same from the target to the source.
        sample_pairs: The source's matched samples, each with its entry of `map`.
        energy: The energy of `sample_pairs`, with the target scaled to area 1.
        stop_reason: Why the search ended.
        mirrored: Whether the map turns left into right.
        mirror_fits_better: Whether a mirror image, which the option `mirror` rules out, fits far
            better: the shapes are of opposite sides. `confidence` is then low.
        confidence: The estimated probability that the map is right. Maps that fit equally well
            share it.
        vertex_confidence: For each source vertex, the estimated probability that its image is
            within 0.05 of the truth, with the target scaled to area 1. It is 0 for one with no
            image.
        part: Which shapes were matched as parts, because the caller said so or because that fits.
        overlap: The share of the source's area that has an image.
        runners_up: The next best maps, the best first.
        source_report: What was repaired in the source.
        target_report: What was repaired in the target.
        images: The position of each source vertex's image, or NaN.
        source: The source, for `transfer`. A vertex that was set aside is where its stand-in is.
        target: The target, likewise.
    """

    map: Indices
    faces: Indices
    barycentric: Reals
    reverse: VertexMap
    sample_pairs: Indices
    energy: float
    stop_reason: StopReason
    mirrored: bool
    mirror_fits_better: bool
    confidence: float
    vertex_confidence: Reals
    part: Part
    overlap: float
    runners_up: list[RunnerUp]
    source_report: dict[str, int]
    target_report: dict[str, int]
    images: Reals
    source: Mesh
    target: Mesh
    # end of generated

    def transfer(self, points: ArrayLike) -> Reals:
        """Where the k×3 `points` of the source lie on the target's surface.

        A point off the source stands for the nearest one on it, and NaN stays NaN.
        """
        with Handle({}) as handle:
            self._set_meshes(handle)
            handle.call("set_images", view(self.images, "images"))
            handle.call("set_landmarks", 0, view(points, "points"))
            carried: Reals = handle.run("transfer")["points"]
        return carried

    def carry(
        self,
        values: ArrayLike | Sparse,
        *,
        reverse: bool = False,
        blend: bool | None = None,
        fill: object = None,
    ) -> NDArray[Any]:
        """A row for each source vertex, from `values` with one for each target vertex.

        The result has the type and the trailing shape of `values`.

        Args:
            reverse: Carry from the source to the target.
            blend: Interpolate over the face that holds each image, or else take the row of the
                nearest vertex. By default reals are blended, and integers, booleans and text are
                labels, which are not. Colours in bytes need `blend=True`, and are then rounded.
            fill: What a vertex with no image gets. By default it is NaN, -1, 0 if the type has no
                sign, False, "" or None.
        """
        along, giver = (self.reverse, self.source) if reverse else (self, self.target)
        array = as_array(values, len(giver.vertices), "source" if reverse else "target")
        if array.dtype.kind in "fc" if blend is None else blend:
            carried = blended(array, lambda rows: self._carry("carry", rows, reverse)["values"])
        else:
            carried = array[along.map]
        return filled(carried, along.map < 0, fill)

    def carry_uv(self, uv: ArrayLike, *, reverse: bool = False) -> Reals:
        """k×3×2 UVs for the corners of the source's faces, from those of the target.

        `uv` is for each corner too, or for each vertex. A face that lands on a seam stays on one
        side of it, and one with a corner that has no image gets NaN. With `reverse`, the source's
        UVs go to the target.
        """
        carried: Reals = self._carry("carry_uv", uv_view(uv), reverse)["uv"]
        return carried.reshape(-1, 3, 2)

    def _carry(self, job: str, values: CMatrix, reverse: bool) -> dict[str, Any]:
        along = self.reverse if reverse else self
        fields = (view(getattr(along, name), name) for name in ("map", "faces", "barycentric"))
        with Handle({}) as handle:
            self._set_meshes(handle)
            handle.call("set_vertex_map", *fields, bool(reverse))
            handle.call("set_values", values, 1)
            return handle.run(job)

    def _set_meshes(self, handle: Handle) -> None:
        for slot, (vertices, faces) in enumerate((self.source, self.target)):
            handle.call("set_mesh", slot, view(vertices, "V"), view(faces, "F"))


@dataclass(frozen=True, eq=False)
class LandmarkTransfer:
    # generated: LandmarkTransfer
    """The k landmarks of some templates, on a target.

    Attributes:
        points: Each landmark, on the target's surface and in its frame. It is NaN if no template
            has it, or if the target lacks the part that it lies on.
        spread: For each landmark, the root mean square distance of the templates' own estimates
            from it, in the target's unit. From one template it is only how far the estimate lay off
            the surface.
        mirrored: For each template, whether the target is its mirror image.
        bent: For each template, whether it was matched as a shape that bends, and not as a bone.
        confidence: For each landmark, the estimated probability that it lies within a tenth of the
            root of the target's area of its true place. Places that fit equally well share it. It
            is 0 where `points` is NaN.
        mirror_fits_better: For each template, whether mirror images are forbidden and its mirror
            image fits the target far better. Its landmarks then have a low confidence.
    """

    points: Reals
    spread: Reals
    mirrored: Flags
    bent: Flags
    confidence: Reals
    mirror_fits_better: Flags
    # end of generated


@dataclass(frozen=True, eq=False)
class TransferBatch:
    """The k landmarks of t targets.

    Attributes:
        names: Each target's file name.
        labels: The landmarks' names, from the first template.
        points: t×k×3, and NaN for a target that failed.
        spread: t×k, as in `LandmarkTransfer`.
        confidence: t×k, likewise. It is NaN for a target that failed, or that a version with no
            confidence placed.
        mirror_fits_better: For each target, whether that holds of any template.
        errors: For each target, what was wrong with it, or "".
        computed: How many targets this call computed. An earlier one had done the others.
    """

    names: list[str]
    labels: list[str]
    points: Reals
    spread: Reals
    confidence: Reals
    mirror_fits_better: Flags
    errors: list[str]
    computed: int


class Landmarks(NamedTuple):
    """The landmarks of one specimen.

    Attributes:
        points: k×3, in the frame LPS of 3D Slicer's mesh files. One that is not placed is NaN.
        labels: Their names. Where a file has none, they are the numbers from 1.
    """

    points: Reals
    labels: list[str]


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
            synchronisation.
        template_shape: The shape whose samples are the corresponding points. Unless one was chosen,
            it is the first of `suggested_templates`.
        suggested_templates: Up to five shapes with the least sum of dissimilarities, the best
            first, and none that is broken or a duplicate. They are the ones to landmark by hand.
        correspondences: k×s: the vertex nearest to each corresponding point, in the caller's
            numbering.
        points: k×3s (k×s×3 in Python): the x, y and z of each corresponding point, on its shape's
            surface and in its own coordinates.
        aligned_points: The same points, mirrored back and moved as their surfaces are aligned with
            the template's, in the units of `dissimilarity`. For statistics use `procrustes`.
        procrustes: The same points after a generalised Procrustes analysis: mirrored back, centred,
            turned onto their mean and, unless size is kept, scaled to centroid size 1.
        mean_shape: s×3: the mean of `procrustes`.
        components: c×3s (c×s×3 in Python): the leading principal components of `procrustes`, each
            of length 1. There are ten, or fewer than the shapes.
        scores: k×c: each shape's score on each component.
        variance_shares: The share of the variance that each component explains.
        sizes: The centroid size of each shape's points, in its own unit.
        misfits: For each shape, the root mean square gap to the fitted template, at area 1. For
            shapes that bend it is their dissimilarity.
        broken: Whether each shape's misfit is far above the others', as when a part is missing.
        confidence: For each shape, the estimated probability that its corresponding points lie, on
            average, within a tenth of the root of its area of where the template's belong.
            Alignments that fit equally well share it. The template has that of the surest other
            shape.
        mirror_fits_better: For each shape, whether mirror images are forbidden and its mirror image
            fits the template far better. Its confidence is then low.
        duplicate_of: For each shape, an earlier one that it repeats, or -1.
        other_unit: Whether each shape's size is so far from the others' that its unit must differ.
        motions: k×12k (k×k×3×4 in Python, 3×4×k×k in MATLAB): in row i, the 12 entries from 12j are
            the rows of the matrix that takes (x, y, z, 1) on shape i onto shape j.
        reports: What was repaired in each shape.
        computed: How many pairs were matched in this call. The others were known.
        mended: How many pairs were replaced by a map through their neighbours.
        stop_reason: Whether the job was cut short. Then the embedding and the points are rough,
            every confidence is 0, and no pair or shape may be listed as doubtful or broken.
    """

    dissimilarity: Reals
    embedding: Reals
    mirrored: Flags
    doubtful: Indices
    template_shape: int
    suggested_templates: Indices
    correspondences: Indices
    points: Reals
    aligned_points: Reals
    procrustes: Reals
    mean_shape: Reals
    components: Reals
    scores: Reals
    variance_shares: Reals
    sizes: Reals
    misfits: Reals
    broken: Flags
    confidence: Reals
    mirror_fits_better: Flags
    duplicate_of: Indices
    other_unit: Flags
    motions: Reals
    reports: dict[str, Counts]
    computed: int
    mended: int
    stop_reason: StopReason
    # end of generated
