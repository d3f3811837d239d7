// Many inputs at once: common labels for graphs or points, and common frames for scans.
#ifndef PCGM_MANY_HPP
#define PCGM_MANY_HPP

#include <pcgm/solver.hpp>

namespace pcgm {

/// The `index`-th of `count` shares of the pairs that such a job begins with, counted from 0.
struct Share {
  std::size_t index, count;
};

namespace detail {
template <class Items> Solver on_items(const Items &items, const Options &options) {
  // A view of an item may be a temporary, so this solver copies.
  Solver solver(options, OneJob{false});
  for (const auto &item : items) solver.call(pcgm_solver_add_item, MatrixView(item).get(), nullptr);
  return solver;
}

template <class Scans> Solver on_scans(const Scans &scans, const Options &options) {
  Solver solver = for_one_job(options);
  solver.set_shapes(scans);
  return solver;
}

template <class Result> Result knowing(Solver solver, const char *job, const PairResults &known) {
  solver.call(pcgm_solver_set_known, known.data(), known.size());
  return solver.run<Result>(pcgm_solver_run, job);
}

inline PairResults share_of(Solver solver, const std::string &job, Share share) {
  if (share.index >= share.count) throw Error(PCGM_INVALID, "a share's index must be below its count");
  solver.call(pcgm_solver_run, ("plan_" + job).c_str());
  const auto all = Reader(solver.get()).as<std::vector<Pair>>("pairs");
  std::vector<Pair> own;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (at % share.count == share.index) own.push_back(all[at]);
  }
  solver.call(pcgm_solver_set_pairs, MatrixView(own).get());
  solver.call(pcgm_solver_run, ("pairs_" + job).c_str());
  return Reader(solver.get()).as<PairResults>("results");
}
} // namespace detail

/// A label for each node of a range of square matrices, or -1, so that the maps between all of them
/// agree. `known` holds any results of `share_many_graphs`, one after another.
template <class Items = std::vector<MatrixView>>
Labelling match_many_graphs(const Items &graphs, const Options &options = {},
                            const PairResults &known = {}) {
  return detail::knowing<Labelling>(detail::on_items(graphs, options), "match_many_graphs", known);
}

/// The same for sets of points (n×d), whatever their position, turn and size.
template <class Items = std::vector<MatrixView>>
Labelling match_many_points(const Items &sets, const Options &options = {},
                            const PairResults &known = {}) {
  return detail::knowing<Labelling>(detail::on_items(sets, options), "match_many_points", known);
}

/// A rigid motion into a common frame for each of a range of meshes or n×3 points.
template <class Scans = std::vector<ShapeView>>
ScanPoses align_many_scans(const Scans &scans, const Options &options = {},
                           const PairResults &known = {}) {
  return detail::knowing<ScanPoses>(detail::on_scans(scans, options), "align_many_scans", known);
}

/// One share of the work of `match_many_graphs`, which may be done on another machine.
template <class Items = std::vector<MatrixView>>
PairResults share_many_graphs(const Items &graphs, Share share, const Options &options = {}) {
  return detail::share_of(detail::on_items(graphs, options), "match_many_graphs", share);
}

/// The same for `match_many_points`.
template <class Items = std::vector<MatrixView>>
PairResults share_many_points(const Items &sets, Share share, const Options &options = {}) {
  return detail::share_of(detail::on_items(sets, options), "match_many_points", share);
}

/// The same for `align_many_scans`.
template <class Scans = std::vector<ShapeView>>
PairResults share_many_scans(const Scans &scans, Share share, const Options &options = {}) {
  return detail::share_of(detail::on_scans(scans, options), "align_many_scans", share);
}

std::vector<Index> Labelling::map(std::size_t source, std::size_t target) const {
  std::vector<Index> nodes(count, -1), found;
  Index node = 0;
  for (const Index label : labels.at(target)) {
    if (label >= 0) nodes.at(static_cast<std::size_t>(label)) = node;
    ++node;
  }
  for (const Index label : labels.at(source)) {
    found.push_back(label < 0 ? -1 : nodes.at(static_cast<std::size_t>(label)));
  }
  return found;
}

} // namespace pcgm

#endif
