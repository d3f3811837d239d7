// Gromov-Wasserstein couplings, and matrices of their energies.
#ifndef PCGM_COUPLING_HPP
#define PCGM_COUPLING_HPP

#include <pcgm/solver.hpp>

namespace pcgm {

/// The coupling of the weighted nodes of `a` (n×n) and `b` (m×m) with the least loss that many starts
/// find. With the option `metric`, their rows are points.
inline Coupling gromov_wasserstein(const MatrixView &a, const MatrixView &b,
                                   const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  solver.set_affinities(a, b);
  return solver.gromov_wasserstein();
}

/// The symmetric matrix of what `options.job` gives for each two of a range of matrices. `of_nodes`
/// is empty, or has for each item the weights of its nodes or, if the job takes those, their labels.
template <class Items = std::vector<MatrixView>, class OfNodes = std::vector<MatrixView>>
Matrix<double> distance_matrix(const Items &items, const Options &options = {},
                               const OfNodes &of_nodes = {}) {
  if (!std::empty(of_nodes) && std::size(of_nodes) != std::size(items)) {
    throw Error(PCGM_INVALID, "there must be no weights or labels, or a list of them for each item");
  }
  // A view of an item may be a temporary, so this solver copies.
  Solver solver(options, detail::OneJob{false});
  const bool are_labels = options.job && *options.job != PairJob::gromov_wasserstein;
  const auto add = are_labels ? pcgm_solver_add_labelled_item : pcgm_solver_add_item;
  auto own = std::begin(of_nodes);
  for (const auto &item : items) {
    std::optional<MatrixView> view;
    if (own != std::end(of_nodes)) view.emplace(*own++);
    solver.call(add, MatrixView(item).get(), view ? view->get() : nullptr);
  }
  solver.call(pcgm_solver_distance_matrix);
  return detail::Reader(solver.get()).as<Matrix<double>>("distances");
}

Matrix<double> Coupling::coupling() const {
  Matrix<double> dense(source_mass.size(), target_mass.size());
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    const auto [i, j] = pairs[at];
    dense(static_cast<std::size_t>(i), static_cast<std::size_t>(j)) = mass[at];
  }
  return dense;
}

Matrix<double> Coupling::project(const MatrixView &values, Direction direction) const {
  Solver solver;
  solver.call(pcgm_solver_set_coupling, MatrixView(pairs).get(), MatrixView(mass).get(),
              source_mass.size(), target_mass.size());
  solver.call(pcgm_solver_project, values.get(), direction == Direction::reverse);
  return detail::Reader(solver.get()).as<Matrix<double>>("values");
}

} // namespace pcgm

#endif
