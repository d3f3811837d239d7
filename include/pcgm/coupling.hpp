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

/// The symmetric matrix of what `options.job` gives for each two of a range of matrices. `weights`
/// has none, or those of each item's nodes.
template <class Items = std::vector<MatrixView>, class Weights = std::vector<MatrixView>>
Matrix<double> distance_matrix(const Items &items, const Options &options = {},
                               const Weights &weights = {}) {
  if (!std::empty(weights) && std::size(weights) != std::size(items)) {
    throw Error(PCGM_INVALID, "there must be no weights, or a list of them for each item");
  }
  // A view of an item may be a temporary, so this solver copies.
  Solver solver(options, detail::OneJob{false});
  auto own = std::begin(weights);
  for (const auto &item : items) {
    std::optional<MatrixView> view;
    if (own != std::end(weights)) view.emplace(*own++);
    solver.call(pcgm_solver_add_item, MatrixView(item).get(), view ? view->get() : nullptr);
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
