// Every kind of Eigen matrix is read as it should be.
#include <pcgm/eigen.hpp>

#include "check.hpp"

int main() {
  Eigen::MatrixXd costs(5, 7), padded = Eigen::MatrixXd::Constant(20, 20, NAN);
  for (int k = 0; k < 35; ++k) costs(k / 7, k % 7) = cost(k / 7, k % 7);
  padded.block(3, 2, 5, 7) = costs;
  const Eigen::MatrixXd turned = costs.transpose();
  const Eigen::Matrix<float, 5, 7, Eigen::RowMajor> floats = costs.cast<float>();
  CHECK(is_costs(costs) && is_costs(floats) && is_costs(turned.transpose()));
  CHECK(is_costs(padded.block(3, 2, 5, 7)) && is_costs(costs.array()));
  CHECK(is_costs(Eigen::Ref<const Eigen::MatrixXd>(padded.block(3, 2, 5, 7))));
  CHECK(is_costs(Eigen::MatrixXd::Map(costs.data(), 5, 7)));
  CHECK(is_costs(costs.cast<int>()) && is_costs(costs * Eigen::MatrixXd::Identity(7, 7)));
  CHECK(!is_costs(costs.reverse()));
#if EIGEN_VERSION_AT_LEAST(3, 4, 0)
  Eigen::MatrixXd spread = Eigen::MatrixXd::Constant(10, 14, NAN);
  spread(Eigen::seq(0, 8, 2), Eigen::seq(13, 1, -2)) = costs;
  CHECK(is_costs(spread(Eigen::seq(0, 8, 2), Eigen::seq(13, 1, -2))));
  CHECK(is_costs(padded(Eigen::seq(3, 7), Eigen::seqN(2, 7))));
  CHECK(is_costs(padded(std::vector<int>{3, 4, 5, 6, 7}, Eigen::seq(2, 8))));
#endif

  Eigen::SparseMatrix<double> sparse = costs.sparseView();
  CHECK(is_costs(sparse) &&
        is_costs(Eigen::SparseMatrix<float, Eigen::RowMajor>(sparse.cast<float>())));
  CHECK(is_costs(turned.sparseView().transpose()));
  sparse.reserve(Eigen::VectorXi::Constant(7, 3));
  CHECK(!sparse.isCompressed() && is_costs(sparse));

  // A row of a matrix that is stored by columns has gaps.
  CHECK(pcgm::convexity_bound_from_eigenvalues(costs.row(1)).positive ==
        static_cast<std::uint64_t>((costs.row(1).array() > 0).count()));

  Eigen::MatrixXi pairs(2, 2);
  pairs << 0, 3, 4, 1;
  const std::vector<pcgm::Pair> listed{{0, 3}, {4, 1}};
  pcgm::Options options;
  options.landmarks = pairs;
  options.fixed = pairs.transpose().cast<double>().transpose();
  options.candidates = pairs.topRows(1);
  options.start = pairs.row(1);
  CHECK(options.landmarks == listed && options.fixed == listed);
  CHECK(options.candidates.size() == 1 && options.start == std::vector<pcgm::Index>({4, 1}));
  options = {};
  options.fixed = pairs;
  const std::vector<pcgm::Index> held = pcgm::linear_assignment(costs, options).map;
  CHECK(held[0] == 3 && held[4] == 1);
  CHECK(refuses(PCGM_INVALID, "5 by 7", [&] { options.landmarks = costs; }));
  CHECK(refuses(PCGM_INVALID, "(0, 1) is 1.5", [&] { options.fixed = pairs.cast<float>() / 2; }));

  const pcgm::Creature pair = pcgm::creature(1400);
  const Eigen::MatrixXd v1 = pcgm::to_eigen(pair.source.vertices),
                        v2 = pcgm::to_eigen(pair.target.vertices);
  const Eigen::MatrixXi f1 = pcgm::to_eigen(pair.source.faces),
                        f2 = pcgm::to_eigen(pair.target.faces);
  const Eigen::VectorXi map = pcgm::to_eigen(pcgm::match_shapes(v1, f1, v2, f2).map);
  CHECK(map == pcgm::to_eigen(pcgm::match_shapes(pair.source, pair.target).map));
  const pcgm::Matrix<> kernel = pcgm::sample_kernel({v1, f1}).matrix;
  CHECK(pcgm::to_eigen(kernel)(2, 5) == kernel(2, 5));
}
