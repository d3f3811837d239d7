// What the jobs return.
#ifndef PCGM_RESULTS_HPP
#define PCGM_RESULTS_HPP

#include <pcgm/options.hpp>

#include <cmath>
#include <map>
#include <string>

namespace pcgm {

/// What a user should be told: each says which file was kept beside an output, or removed.
using Notices = std::vector<std::string>;

/// After a time limit or a cancel, a result is the best so far.
enum class StopReason {
  converged = PCGM_CONVERGED,
  time_limit = PCGM_TIME_LIMIT,
  cancelled = PCGM_CANCELLED
};
inline Names names(StopReason) { return {"converged", "time_limit", "cancelled"}; }

/// Which of two shapes show only a part of the surface.
enum class Part { neither, source, target, both };
inline Names names(Part) { return {"neither", "source", "target", "both"}; }

/// What an edit does.
enum class EditKind {
  substitute_node,
  delete_node,
  insert_node,
  substitute_edge,
  delete_edge,
  insert_edge
};
inline Names names(EditKind) {
  return {"substitute_node", "delete_node", "insert_node",
          "substitute_edge", "delete_edge", "insert_edge"};
}

/// A correspondence.
struct Match {
  // generated: Match
  /// For each source node its target, or -1.
  std::vector<Index> map{};
  /// The energy of `map`, computed from the input in double precision.
  double energy{};
  /// Why the job ended.
  StopReason stop_reason{};
  /// How many times larger the target is: for a partial matching, and for a part in other units.
  double scale{};
  /// For a partial matching, the difference at which two of the source's affinities stop agreeing.
  double tolerance{};
  /// For each source node, the estimated probability that its match is right; 0 if it has none. Of
  /// the jobs on matrices, only `match_graphs` fills it.
  std::vector<double> confidence{};
  /// For `match_graphs`, the probability that most pairs are right. Maps that fit equally well
  /// share it.
  double match_confidence{};
  /// An energy that no map is below: for `solve_quadratic`, `linear_assignment`, and the energy
  /// `agreement`.
  double lower_bound{};
  /// Whether one of those has proven that `energy` is the least.
  bool optimal{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("map", map);
    visit("energy", energy);
    visit("stop_reason", stop_reason);
    visit("scale", scale);
    visit("tolerance", tolerance);
    visit("confidence", confidence);
    visit("match_confidence", match_confidence);
    visit("lower_bound", lower_bound);
    visit("optimal", optimal);
  }
  // end of generated
};

/// One step from the source graph to the target.
struct Edit {
  // generated: Edit
  /// What it does.
  EditKind kind{};
  /// The two ends of the source's edge, or its node twice. -1 for an insertion.
  std::vector<Index> source{};
  /// The same in the target. -1 for a deletion.
  std::vector<Index> target{};
  /// What it costs.
  double cost{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("kind", kind);
    visit("source", source);
    visit("target", target);
    visit("cost", cost);
  }
  // end of generated
};

/// How one labelled graph becomes another.
struct EditPath {
  // generated: EditPath
  /// What the edits cost. For a common subgraph, the number of edges that only one graph has.
  double distance{};
  /// For each source node its target, or -1 if it is deleted.
  std::vector<Index> map{};
  /// In an order in which they can be carried out.
  std::vector<Edit> edits{};
  /// The source's edges that `map` takes onto edges with the same label.
  std::vector<std::array<Index, 2>> common_edges{};
  /// No map has a lower distance than this.
  double lower_bound{};
  /// Whether `distance` is proven to be the least.
  bool optimal{};
  /// Why the job ended.
  StopReason stop_reason{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("distance", distance);
    visit("map", map);
    visit("edits", edits);
    visit("common_edges", common_edges);
    visit("lower_bound", lower_bound);
    visit("optimal", optimal);
    visit("stop_reason", stop_reason);
  }
  // end of generated
};

/// The correspondence of two point sets.
struct PointMatch : Match {
  // generated: PointMatch beyond Match
  /// The model of the first group.
  Model model{};
  /// The (d + 1)×(d + 1) matrix that takes a source point of the first group, as a homogeneous
  /// column, onto the target. For a smooth or epipolar model, it is the nearest plain one.
  Matrix<double> transform{};
  /// For each source point, the object that it moves with, if any. The surest comes first.
  std::vector<Index> groups{};
  /// The transform of each group.
  std::vector<Matrix<double>> transforms{};
  /// Whether the matched points are a mirror image.
  bool mirrored{};
  /// Whether mirror images are forbidden, and one fits far better. The confidences are then low.
  bool mirror_fits_better{};
  /// For an epipolar model, the 3×3 matrix F with yᵀFx = 0 for each source x of the first group and
  /// its target y, as homogeneous columns. For any other model it is empty.
  Matrix<double> fundamental{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("map", map);
    visit("confidence", confidence);
    visit("match_confidence", match_confidence);
    visit("model", model);
    visit("transform", transform);
    visit("groups", groups);
    visit("transforms", transforms);
    visit("energy", energy);
    visit("scale", scale);
    visit("tolerance", tolerance);
    visit("mirrored", mirrored);
    visit("mirror_fits_better", mirror_fits_better);
    visit("lower_bound", lower_bound);
    visit("optimal", optimal);
    visit("stop_reason", stop_reason);
    visit("fundamental", fundamental);
  }
  // end of generated
};

/// The rigid motion between two scans.
struct Alignment {
  // generated: Alignment
  /// The 4×4 matrix that takes a source point, as a homogeneous column, onto the target.
  Matrix<double> transform{};
  /// How many times larger the target is: 1, unless the option `scale` is remove.
  double scale{};
  /// The share of the source that then lies within `spacing` of the target.
  double overlap{};
  /// The root mean square distance from that share to the nearest points of the target.
  double rmse{};
  /// The probability that the motion is right. It is low where the scans do not fix it.
  double confidence{};
  /// Whether the source's mirror image would fit far better, as when one file has an axis reversed.
  /// That lowers the confidence.
  bool mirror_fits_better{};
  /// The distance to which the scans were thinned, in the target's units.
  double spacing{};
  /// Why the job ended.
  StopReason stop_reason{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("transform", transform);
    visit("scale", scale);
    visit("overlap", overlap);
    visit("rmse", rmse);
    visit("confidence", confidence);
    visit("mirror_fits_better", mirror_fits_better);
    visit("spacing", spacing);
    visit("stop_reason", stop_reason);
  }
  // end of generated
};

/// Labels that the nodes of many inputs have in common. Two nodes match if they have the same one.
struct Labelling {
  // generated: Labelling
  /// For each input, the label of each node, or -1. No input holds a label twice.
  std::vector<std::vector<Index>> labels{};
  /// For each input, the probability that each node's label is right; 0 if it has none.
  std::vector<std::vector<double>> confidence{};
  /// For each input, the probability that most of its labels are right.
  std::vector<double> match_confidence{};
  /// How many labels there are.
  std::uint64_t count{};
  /// The number of nodes of each input.
  std::vector<std::uint64_t> sizes{};
  /// Why the job ended.
  StopReason stop_reason{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("labels", labels);
    visit("confidence", confidence);
    visit("match_confidence", match_confidence);
    visit("count", count);
    visit("sizes", sizes);
    visit("stop_reason", stop_reason);
  }
  // end of generated

  /// For each node of the input `source`, the node of `target` that has its label, or -1.
  inline std::vector<Index> map(std::size_t source, std::size_t target) const;
};

/// Many scans, each in the frame of the group that it belongs to.
struct ScanPoses {
  // generated: ScanPoses
  /// For each scan, the 4×4 matrix that takes a point, as a homogeneous column, into the frame of
  /// the first scan of its group.
  std::vector<Matrix<double>> transforms{};
  /// For each scan its group, or -1 if it stands alone. The largest comes first.
  std::vector<Index> groups{};
  /// For each scan, the probability that it lies right against the most of its group; 0 if it
  /// stands alone.
  std::vector<double> confidence{};
  /// The distance to which the scans were thinned.
  double spacing{};
  /// Why the job ended.
  StopReason stop_reason{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("transforms", transforms);
    visit("groups", groups);
    visit("confidence", confidence);
    visit("spacing", spacing);
    visit("stop_reason", stop_reason);
  }
  // end of generated
};

/// How unlikely an energy is to be convex on a random subspace.
struct ConvexityBound {
  // generated: ConvexityBound
  /// Theorem 2's bound on that probability, for the dimension asked for.
  double bound{};
  /// Its natural logarithm, which stays finite where `bound` underflows.
  double log_bound{};
  /// Whether no eigenvalue is positive, which is the certificate of Theorem 1.
  bool concave{};
  /// The t that gives the least bound. It is 0 where the bound is 1, and infinite where it is 0.
  double t{};
  /// Definition 3's ε, which is the bound for dimension 1.
  double epsilon{};
  /// The probability itself that a random direction is convex.
  double probability{};
  /// Its natural logarithm.
  double log_probability{};
  /// The share of `draws` random directions that were convex, if any were drawn.
  double estimate{};
  /// The number of positive eigenvalues.
  std::uint64_t positive{};
  /// The number of negative eigenvalues.
  std::uint64_t negative{};
  /// The number of eigenvalues that are 0, to within rounding.
  std::uint64_t zero{};
  /// Whether the job was stopped while it drew directions, in which case there is no estimate.
  StopReason stop_reason{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("bound", bound);
    visit("log_bound", log_bound);
    visit("concave", concave);
    visit("t", t);
    visit("epsilon", epsilon);
    visit("probability", probability);
    visit("log_probability", log_probability);
    visit("estimate", estimate);
    visit("positive", positive);
    visit("negative", negative);
    visit("zero", zero);
    visit("stop_reason", stop_reason);
  }
  // end of generated
};

/// A point cloud has no faces.
struct Mesh {
  // generated: Mesh
  /// The position of each vertex.
  std::vector<std::array<double, 3>> vertices{};
  /// The three vertices of each face, counted from 0.
  std::vector<std::array<Index, 3>> faces{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("vertices", vertices);
    visit("faces", faces);
  }
  // end of generated
};

/// One creature in two poses.
struct Creature {
  // generated: Creature
  /// Standing, with its head towards +x and its back towards +y. Left mirrors right.
  Mesh source{};
  /// Leaping and turned, with fewer vertices, which are numbered at random.
  Mesh target{};
  /// For each source vertex, the target vertex nearest to the same point of the body.
  std::vector<Index> truth{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("source", source);
    visit("target", target);
    visit("truth", truth);
  }
  // end of generated
};

/// The graph that stands for a shape.
struct SampledKernel {
  // generated: SampledKernel
  /// The affinity of each two samples.
  Matrix<double> matrix{};
  /// The vertex of each sample, in the caller's numbering.
  std::vector<Index> vertices{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("matrix", matrix);
    visit("vertices", vertices);
  }
  // end of generated
};

/// How many faults of each kind were repaired in a mesh.
using RepairReport = std::map<std::string, std::uint64_t>;

/// Where each vertex of one shape goes on the other.
struct VertexMap {
  // generated: VertexMap
  /// The vertex nearest to each image, or -1 where there is none.
  std::vector<Index> map{};
  /// The face that holds each image. It is -1 on a point cloud.
  std::vector<Index> faces{};
  /// The weights of that face's three corners.
  std::vector<std::array<double, 3>> barycentric{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("map", map);
    visit("faces", faces);
    visit("barycentric", barycentric);
  }
  // end of generated
};

/// A clearly different map that was not chosen.
struct RunnerUp {
  // generated: RunnerUp
  /// A rough image of each source vertex. Pass it as the option `start` to have it refined.
  std::vector<Index> map{};
  /// Whether it turns left into right.
  bool mirrored{};
  /// How well it fits, as a multiple of the chosen map's misfit: 1 is as well, and more is worse.
  double misfit{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("map", map);
    visit("mirrored", mirrored);
    visit("misfit", misfit);
  }
  // end of generated
};

/// The u and v at each of a face's three corners.
using FaceUv = std::array<double, 6>;

/// What a mesh file holds beside the geometry. Each member is empty if it has none.
struct Appearance {
  /// The red, green and blue of each vertex, from 0 to 1, or NaN.
  std::vector<std::array<double, 3>> colours{};
  /// Those of each face, or NaN.
  std::vector<FaceUv> uv{};
  /// The path of the image that the UVs refer to, if there is exactly one.
  std::string texture{};
};

/// Data go from the target to the source, or in reverse from the source to the target.
enum class Direction { forward, reverse };

/// The correspondence of two shapes.
struct ShapeMatch : VertexMap {
  // generated: ShapeMatch beyond VertexMap
  /// The same from the target to the source.
  VertexMap reverse{};
  /// The source's matched samples, each with its entry of `map`.
  std::vector<std::array<Index, 2>> sample_pairs{};
  /// The energy of `sample_pairs`, with the target scaled to area 1.
  double energy{};
  /// Why the search ended.
  StopReason stop_reason{};
  /// Whether the map turns left into right.
  bool mirrored{};
  /// Whether a mirror image, which the option `mirror` rules out, fits far better: the shapes are
  /// of opposite sides. `confidence` is then low.
  bool mirror_fits_better{};
  /// The estimated probability that the map is right. Maps that fit equally well share it.
  double confidence{};
  /// For each source vertex, the estimated probability that its image is within 0.05 of the truth,
  /// with the target scaled to area 1. It is 0 for one with no image.
  std::vector<double> vertex_confidence{};
  /// Which shapes were matched as parts, because the caller said so or because that fits.
  Part part{};
  /// The share of the source's area that has an image.
  double overlap{};
  /// The next best maps, the best first.
  std::vector<RunnerUp> runners_up{};
  /// What was repaired in the source.
  RepairReport source_report{};
  /// What was repaired in the target.
  RepairReport target_report{};
  /// The position of each source vertex's image, or NaN.
  std::vector<std::array<double, 3>> images{};
  /// The source, for `transfer`. A vertex that was set aside is where its stand-in is.
  Mesh source{};
  /// The target, likewise.
  Mesh target{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("map", map);
    visit("faces", faces);
    visit("barycentric", barycentric);
    visit("reverse", reverse);
    visit("sample_pairs", sample_pairs);
    visit("energy", energy);
    visit("stop_reason", stop_reason);
    visit("mirrored", mirrored);
    visit("mirror_fits_better", mirror_fits_better);
    visit("confidence", confidence);
    visit("vertex_confidence", vertex_confidence);
    visit("part", part);
    visit("overlap", overlap);
    visit("runners_up", runners_up);
    visit("source_report", source_report);
    visit("target_report", target_report);
    visit("images", images);
    visit("source", source);
    visit("target", target);
  }
  // end of generated

  /// Where the k×3 `points` of the source lie on the target's surface. NaN stays NaN.
  inline std::vector<std::array<double, 3>> transfer(const MatrixView &points) const;

  /// A row for each source vertex, from one for each target vertex, or NaN where there is no image.
  /// Reals are interpolated, and integers come from the nearest vertex, unless `blend` is given.
  inline Matrix<double> carry(const MatrixView &values, Direction direction = Direction::forward,
                              std::optional<bool> blend = {}) const;

  /// The label of the vertex nearest to each image, or `fill` where there is none.
  template <class T>
  std::vector<T> carry_labels(const std::vector<T> &labels,
                              const typename std::vector<T>::value_type &fill = {},
                              Direction direction = Direction::forward) const;

  /// UVs for the source's faces, from the target's, which are k×6 or n×2. No face crosses a seam.
  inline std::vector<FaceUv> carry_uv(const MatrixView &uv,
                                      Direction direction = Direction::forward) const;
};

/// The landmarks of some templates, on a target.
struct LandmarkTransfer {
  // generated: LandmarkTransfer
  /// Each landmark, on the target's surface and in its frame. It is NaN if no template has it, or
  /// if the target lacks the part that it lies on.
  std::vector<std::array<double, 3>> points{};
  /// For each landmark, the root mean square distance of the templates' own estimates from it, in
  /// the target's unit. From one template it is only how far the estimate lay off the surface.
  std::vector<double> spread{};
  /// For each template, whether the target is its mirror image.
  std::vector<bool> mirrored{};
  /// For each template, whether it was matched as a shape that bends, and not as a bone.
  std::vector<bool> bent{};
  /// For each landmark, the estimated probability that it lies within a tenth of the root of the
  /// target's area of its true place. Places that fit equally well share it. It is 0 where `points`
  /// is NaN.
  std::vector<double> confidence{};
  /// For each template, whether mirror images are forbidden and its mirror image fits the target
  /// far better. Its landmarks then have a low confidence.
  std::vector<bool> mirror_fits_better{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("points", points);
    visit("spread", spread);
    visit("mirrored", mirrored);
    visit("bent", bent);
    visit("confidence", confidence);
    visit("mirror_fits_better", mirror_fits_better);
  }
  // end of generated
};

/// The k landmarks of t targets.
struct TransferBatch {
  /// Each target's file name, what was wrong with it or nothing, and the landmarks' names.
  std::vector<std::string> names, errors, labels;
  /// t×3k, t×k and t×k, as in LandmarkTransfer. A target that failed has NaN, and so has the
  /// confidence of one that a version with no confidence placed.
  Matrix<double> points, spread, confidence;
  /// For each target, whether that holds of any template.
  std::vector<bool> mirror_fits_better;
  /// How many targets this call computed. An earlier one had done the others.
  std::size_t computed{};
  /// About the files in the folder `out`.
  Notices notices{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("names", names);
    visit("errors", errors);
    visit("labels", labels);
    visit("points", points);
    visit("spread", spread);
    visit("confidence", confidence);
    visit("mirror_fits_better", mirror_fits_better);
    visit("computed", computed);
  }
};

/// The landmarks of one specimen.
struct Landmarks {
  /// In the frame LPS of 3D Slicer's mesh files. One that is not placed is NaN.
  std::vector<std::array<double, 3>> points;
  std::vector<std::string> labels;
};

/// The shape space of k shapes, with s points that correspond across all of them.
struct Collection {
  // generated: Collection
  /// k×k, symmetric, with a zero diagonal. For rigid shapes it is the root mean square distance
  /// between the two aligned surfaces, each at area 1, or in the input's units if size is kept.
  Matrix<double> dissimilarity{};
  /// k×2: the classical multidimensional scaling of `dissimilarity`, in its units.
  Matrix<double> embedding{};
  /// Whether each shape is the mirror image of most others.
  std::vector<bool> mirrored{};
  /// The pairs that disagree with the maps through their neighbours, even after synchronisation.
  std::vector<std::array<Index, 2>> doubtful{};
  /// The shape whose samples are the corresponding points. Unless one was chosen, it is the first
  /// of `suggested_templates`.
  Index template_shape{};
  /// Up to five shapes with the least sum of dissimilarities, the best first, and none that is
  /// broken or a duplicate. They are the ones to landmark by hand.
  std::vector<Index> suggested_templates{};
  /// k×s: the vertex nearest to each corresponding point, in the caller's numbering.
  Matrix<Index> correspondences{};
  /// k×3s (k×s×3 in Python): the x, y and z of each corresponding point, on its shape's surface and
  /// in its own coordinates.
  Matrix<double> points{};
  /// The same points, mirrored back and moved as their surfaces are aligned with the template's, in
  /// the units of `dissimilarity`. For statistics use `procrustes`.
  Matrix<double> aligned_points{};
  /// The same points after a generalised Procrustes analysis: mirrored back, centred, turned onto
  /// their mean and, unless size is kept, scaled to centroid size 1.
  Matrix<double> procrustes{};
  /// s×3: the mean of `procrustes`.
  std::vector<std::array<double, 3>> mean_shape{};
  /// c×3s (c×s×3 in Python): the leading principal components of `procrustes`, each of length 1.
  /// There are ten, or fewer than the shapes.
  Matrix<double> components{};
  /// k×c: each shape's score on each component.
  Matrix<double> scores{};
  /// The share of the variance that each component explains.
  std::vector<double> variance_shares{};
  /// The centroid size of each shape's points, in its own unit.
  std::vector<double> sizes{};
  /// For each shape, the root mean square gap to the fitted template, at area 1. For shapes that
  /// bend it is their dissimilarity.
  std::vector<double> misfits{};
  /// Whether each shape's misfit is far above the others', as when a part is missing.
  std::vector<bool> broken{};
  /// For each shape, the estimated probability that its corresponding points lie, on average,
  /// within a tenth of the root of its area of where the template's belong. Alignments that fit
  /// equally well share it. The template has that of the surest other shape.
  std::vector<double> confidence{};
  /// For each shape, whether mirror images are forbidden and its mirror image fits the template far
  /// better. Its confidence is then low.
  std::vector<bool> mirror_fits_better{};
  /// For each shape, an earlier one that it repeats, or -1.
  std::vector<Index> duplicate_of{};
  /// Whether each shape's size is so far from the others' that its unit must differ.
  std::vector<bool> other_unit{};
  /// k×12k (k×k×3×4 in Python, 3×4×k×k in MATLAB): in row i, the 12 entries from 12j are the rows
  /// of the matrix that takes (x, y, z, 1) on shape i onto shape j.
  Matrix<double> motions{};
  /// What was repaired in each shape.
  std::vector<RepairReport> reports{};
  /// How many pairs were matched in this call. The others were known.
  std::uint64_t computed{};
  /// How many pairs were replaced by a map through their neighbours.
  std::uint64_t mended{};
  /// Whether the job was cut short. Then the embedding and the points are rough, every confidence
  /// is 0, and no pair or shape may be listed as doubtful or broken.
  StopReason stop_reason{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("dissimilarity", dissimilarity);
    visit("embedding", embedding);
    visit("mirrored", mirrored);
    visit("doubtful", doubtful);
    visit("template_shape", template_shape);
    visit("suggested_templates", suggested_templates);
    visit("correspondences", correspondences);
    visit("points", points);
    visit("aligned_points", aligned_points);
    visit("procrustes", procrustes);
    visit("mean_shape", mean_shape);
    visit("components", components);
    visit("scores", scores);
    visit("variance_shares", variance_shares);
    visit("sizes", sizes);
    visit("misfits", misfits);
    visit("broken", broken);
    visit("confidence", confidence);
    visit("mirror_fits_better", mirror_fits_better);
    visit("duplicate_of", duplicate_of);
    visit("other_unit", other_unit);
    visit("motions", motions);
    visit("reports", reports);
    visit("computed", computed);
    visit("mended", mended);
    visit("stop_reason", stop_reason);
  }
  // end of generated

  /// About the files in the folder `out`.
  Notices notices{};
};

/// The raw results of some pairs of a collection. Joining two merges them.
using PairResults = std::vector<std::uint8_t>;

/// A coupling of weighted nodes.
struct Coupling {
  // generated: Coupling
  /// The source and the target of each entry that is not 0, in sorted order.
  std::vector<std::array<Index, 2>> pairs{};
  /// The mass of each of those.
  std::vector<double> mass{};
  /// The square loss, or with `linear` the fused one, computed from the input in double precision.
  /// It holds no entropy.
  double energy{};
  /// For each source node the target that gets most of it, or -1 if none of it moves.
  std::vector<Index> map{};
  /// The mass that each source node sends.
  std::vector<double> source_mass{};
  /// The mass that each target node gets.
  std::vector<double> target_mass{};
  /// The probability that the coupling lays the sides on each other the right way round, if any
  /// does. Couplings that fit equally well share it.
  double confidence{};
  /// Why the job ended.
  StopReason stop_reason{};

  template <class Visitor> void for_each_field(Visitor visit) {
    visit("pairs", pairs);
    visit("mass", mass);
    visit("energy", energy);
    visit("map", map);
    visit("source_mass", source_mass);
    visit("target_mass", target_mass);
    visit("confidence", confidence);
    visit("stop_reason", stop_reason);
  }
  // end of generated

  /// The n×m matrix.
  inline Matrix<double> coupling() const;
  /// The barycentric projection: for each source node, the mean of the rows of `values` at its
  /// targets, weighted by mass. It is NaN for a node that sends none.
  inline Matrix<double> project(const MatrixView &values,
                                Direction direction = Direction::forward) const;
};

} // namespace pcgm

#endif
