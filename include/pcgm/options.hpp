// The options of every job. docs/options.md says which job reads which.
#ifndef PCGM_OPTIONS_HPP
#define PCGM_OPTIONS_HPP

#include <pcgm/indices.hpp>

#include <functional>
#include <optional>
#include <string_view>

namespace pcgm {

/// The library's name for each value of a choice, in order.
using Names = std::vector<const char *>;

// generated: choices
enum class Matching { bijective, injective, one_sided, partial };
inline Names names(Matching) {
  return {"bijective", "injective", "one_sided", "partial"};
}
enum class Energy { distortion, correlation, agreement };
inline Names names(Energy) {
  return {"distortion", "correlation", "agreement"};
}
enum class Strategy { race, path };
inline Names names(Strategy) {
  return {"race", "path"};
}
enum class Scale { keep, remove };
inline Names names(Scale) {
  return {"keep", "remove"};
}
enum class Model { rigid, similarity, affine, homography, smooth, epipolar };
inline Names names(Model) {
  return {"rigid", "similarity", "affine", "homography", "smooth", "epipolar"};
}
enum class Protocol { full, paper };
inline Names names(Protocol) {
  return {"full", "paper"};
}
enum class Metric { geodesic, euclidean, sqeuclidean };
inline Names names(Metric) {
  return {"geodesic", "euclidean", "sqeuclidean"};
}
enum class Kernel { distance, squared, multiquadric, gaussian, c30, c31, heat };
inline Names names(Kernel) {
  return {"distance", "squared", "multiquadric", "gaussian", "c30", "c31", "heat"};
}
enum class Mirror { forbid, allow, require };
inline Names names(Mirror) {
  return {"forbid", "allow", "require"};
}
enum class PairJob { gromov_wasserstein, edit_distance, common_subgraph };
inline Names names(PairJob) {
  return {"gromov_wasserstein", "edit_distance", "common_subgraph"};
}
// end of generated

/// A `std::vector<Pair>` that tells an empty list, which allows no pair, from none at all.
class Candidates : public std::vector<Pair> {
public:
  Candidates() = default;
  Candidates(std::vector<Pair> pairs) : vector(std::move(pairs)), assigned_(true) {}
  Candidates(std::initializer_list<Pair> pairs) : vector(pairs), assigned_(true) {}
  template <class Given, class = detail::IfOtherMatrix<Given, Pair>>
  Candidates(const Given &pairs) : Candidates(detail::indices_in<Pair>(pairs)) {}
  Candidates &operator=(std::initializer_list<Pair> pairs) { return *this = Candidates(pairs); }

  /// Leaves an empty list.
  void clear() { *this = std::vector<Pair>(); }
  /// Leaves none, so that all pairs are allowed.
  void reset() { *this = Candidates(); }
  bool has_value() const { return assigned_ || !empty(); }

  /// A row of targets for each source, as a k-nearest search gives them, padded with -1.
  static Candidates nearest(MatrixView table) {
    Candidates candidates;
    candidates.assigned_ = true;
    candidates.table_ = std::move(table);
    return candidates;
  }
  /// The table, or else the pairs.
  MatrixView view() const {
    return table_ ? *table_ : MatrixView(static_cast<const std::vector<Pair> &>(*this));
  }

private:
  std::optional<MatrixView> table_;
  bool assigned_ = false;
};

/// How far a job has come.
struct Progress {
  /// What is being done. It lasts until the callback returns.
  std::string_view stage;
  /// From 0 to 1.
  double fraction;
};

/// Called about 50 times a second on the caller's thread. If it returns false, the job gives its
/// best answer so far. If it throws, the job stops and the exception comes back to the caller.
class ProgressCallback : public std::function<bool(const Progress &)> {
public:
  ProgressCallback() = default;

  template <class F, class Answer = std::invoke_result_t<F &, const Progress &>>
  ProgressCallback(F callback)
      : function([callback = std::move(callback)](const Progress &progress) mutable -> bool {
          if constexpr (std::is_void_v<Answer>) {
            callback(progress);
            return true;
          } else {
            return callback(progress);
          }
        }) {}
};

/// Whatever is left empty has its default.
struct Options {
  // generated: options
  /// Which maps are allowed. For graphs, auto is bijective for equal sizes, else injective. For
  /// shapes, partial means that both are incomplete and in the same units. Default: auto.
  std::optional<Matching> matching;
  /// How the affinities of matched pairs are compared. For agreement, they are labels. Default:
  /// distortion.
  std::optional<Energy> energy;
  /// The n×m cost of sending each source node to each target. +infinity forbids the pair. Default:
  /// none.
  std::optional<MatrixView> linear;
  /// k×2 pairs of nodes or points that the map must hold. Default: none.
  Indices<Pair> fixed;
  /// A map to start from, which may leave nodes unmatched or share targets. Default: none.
  Indices<Index> start;
  /// How the search starts: sampled starts in a race, or the convex-to-concave path. Default: auto.
  std::optional<Strategy> strategy;
  /// How many starts are tried. Default: auto.
  std::optional<std::int64_t> starts;
  /// How many nodes the first round of the race has. Default: auto.
  std::optional<std::int64_t> start_size;
  /// The seed of the random starts. One seed gives one result at any thread count. Default: 0.
  std::optional<std::uint64_t> seed;
  /// The most threads that work at once. With 1, none is started. Default: one for each core.
  std::optional<std::int64_t> threads;
  /// Seconds after which the best answer so far comes back. Default: none.
  std::optional<double> time_limit;
  /// Bytes above which a job is refused. Default: what the process may use.
  std::optional<double> memory_limit;
  /// For a partial matching: the difference of affinities at which two pairs stop agreeing.
  /// Default: from the data.
  std::optional<double> tolerance;
  /// The only pairs that may be matched: k×2 pairs, or a row of targets for each source, padded
  /// with the index of no point. An empty list allows none. Default: all pairs.
  Candidates candidates;
  /// The descriptor distance of each candidate. Default: none.
  std::optional<MatrixView> candidate_costs;
  /// Whether a difference in size counts. auto removes it, except from part to whole and between
  /// scans. Default: auto.
  std::optional<Scale> scale;
  /// How the points moved. auto is the simplest that explains the matches. Default: auto.
  std::optional<Model> model;
  /// The most degrees by which the target may be turned against the source. Default: any.
  std::optional<double> max_turn;
  /// The full method for shapes, or the paper's plain one. Default: full.
  std::optional<Protocol> protocol;
  /// How distance on a shape is measured. auto is geodesic for a pair and euclidean for a
  /// collection. For landmarks it is whichever suits each template and target. For a coupling it
  /// says that the input is points, at euclidean or sqeuclidean distances. Default: auto.
  std::optional<Metric> metric;
  /// The affinity of two samples as a function of their distance. Default: auto.
  std::optional<Kernel> kernel;
  /// How many points of each shape the concave solver matches, or about how many a scan is thinned
  /// to. Default: auto.
  std::optional<std::int64_t> samples;
  /// The distance to which many scans are thinned, in their units. Default: what leaves about
  /// `samples` points.
  std::optional<double> spacing;
  /// Whether the map may be a mirror image. auto forbids it for a pair of shapes but sheets, and
  /// allows it for points, in a collection, and for landmarks on shapes that do not bend. Default:
  /// auto.
  std::optional<Mirror> mirror;
  /// k×2 pairs of vertices known to correspond. Default: none.
  Indices<Pair> landmarks;
  /// The source is a part of the target, in the same units. Without it, that is noticed from the
  /// fit. Default: false.
  std::optional<bool> part_to_whole;
  /// A row of features for each source node, vertex or point. Default: none.
  std::optional<MatrixView> source_descriptors;
  /// A row of features for each target node, vertex or point. Default: none.
  std::optional<MatrixView> target_descriptors;
  /// How many random directions the sampled estimate of convexity draws. Default: 0.
  std::optional<std::int64_t> draws;
  /// The weight of each source node. They are scaled to sum to 1. Default: equal.
  std::optional<MatrixView> source_weights;
  /// The weight of each target node. Default: equal.
  std::optional<MatrixView> target_weights;
  /// With `linear`, the energy of a coupling is alpha times its loss plus 1 − alpha times its cost.
  /// Default: 0.5.
  std::optional<double> alpha;
  /// The share of the mass that a coupling moves. Default: 1.
  std::optional<double> mass;
  /// The weight of the entropy that smooths a coupling, in the units of its energy. Default: 0.
  std::optional<double> epsilon;
  /// A number for each source node. Nodes with equal ones are of one kind. Default: all 1.
  std::optional<MatrixView> source_labels;
  /// A number for each target node. Default: all 1.
  std::optional<MatrixView> target_labels;
  /// What it costs to substitute a node, to insert or delete a node, to substitute an edge, and to
  /// insert or delete an edge. Default: 1, 1, 1, 1.
  std::optional<MatrixView> edit_costs;
  /// In place of the first two, the cost from the label of each row to that of each column. The
  /// labels are 1, 2 and so on, and the first row and column stand for nothing. Default: none.
  std::optional<MatrixView> node_costs;
  /// The same table for edges. Default: none.
  std::optional<MatrixView> edge_costs;
  /// The edges there and back are two, even if all matrices are symmetric. Default: false.
  std::optional<bool> directed;
  /// The common subgraph must be in one piece. Default: false.
  std::optional<bool> connected;
  /// A search ends as soon as its lower bound is above this distance. Default: none.
  std::optional<double> at_most;
  /// The job that compares each two items of a distance matrix. Default: gromov_wasserstein.
  std::optional<PairJob> job;
  // end of generated
  ProgressCallback progress;
};

/// Calls `visit(name, member)` for each of the library's options. `memory_limit` comes first, as it
/// guards the copies of the others.
template <class AnyOptions, class Visitor>
void for_each_option(AnyOptions &options, Visitor visit) {
  // generated: visits
  visit("memory_limit", options.memory_limit);
  visit("matching", options.matching);
  visit("energy", options.energy);
  visit("linear", options.linear);
  visit("fixed", options.fixed);
  visit("start", options.start);
  visit("strategy", options.strategy);
  visit("starts", options.starts);
  visit("start_size", options.start_size);
  visit("seed", options.seed);
  visit("threads", options.threads);
  visit("time_limit", options.time_limit);
  visit("tolerance", options.tolerance);
  visit("candidates", options.candidates);
  visit("candidate_costs", options.candidate_costs);
  visit("scale", options.scale);
  visit("model", options.model);
  visit("max_turn", options.max_turn);
  visit("protocol", options.protocol);
  visit("metric", options.metric);
  visit("kernel", options.kernel);
  visit("samples", options.samples);
  visit("spacing", options.spacing);
  visit("mirror", options.mirror);
  visit("landmarks", options.landmarks);
  visit("part_to_whole", options.part_to_whole);
  visit("source_descriptors", options.source_descriptors);
  visit("target_descriptors", options.target_descriptors);
  visit("draws", options.draws);
  visit("source_weights", options.source_weights);
  visit("target_weights", options.target_weights);
  visit("alpha", options.alpha);
  visit("mass", options.mass);
  visit("epsilon", options.epsilon);
  visit("source_labels", options.source_labels);
  visit("target_labels", options.target_labels);
  visit("edit_costs", options.edit_costs);
  visit("node_costs", options.node_costs);
  visit("edge_costs", options.edge_costs);
  visit("directed", options.directed);
  visit("connected", options.connected);
  visit("at_most", options.at_most);
  visit("job", options.job);
  // end of generated
}

} // namespace pcgm

#endif
