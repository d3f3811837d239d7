// Carries data across a shape match.
#ifndef PCGM_CARRY_HPP
#define PCGM_CARRY_HPP

#include <pcgm/solver.hpp>

namespace pcgm {

namespace detail {
inline Solver carrying(const ShapeMatch &match, Direction direction, const MatrixView &values,
                       std::int32_t blend) {
  const bool is_reverse = direction == Direction::reverse;
  const VertexMap &along = is_reverse ? match.reverse : match;
  Solver solver;
  solver.set_shapes({match.source, match.target});
  solver.call(pcgm_solver_set_vertex_map, MatrixView(along.map).get(),
              MatrixView(along.faces).get(), MatrixView(along.barycentric).get(), is_reverse);
  solver.call(pcgm_solver_set_values, values.get(), blend);
  return solver;
}
} // namespace detail

Matrix<double> ShapeMatch::carry(const MatrixView &values, Direction direction,
                                 std::optional<bool> blend) const {
  Solver solver = detail::carrying(*this, direction, values, blend ? *blend : -1);
  solver.call(pcgm_solver_carry);
  return detail::Reader(solver.get()).as<Matrix<double>>("values");
}

template <class T>
std::vector<T> ShapeMatch::carry_labels(const std::vector<T> &labels,
                                        const typename std::vector<T>::value_type &fill,
                                        Direction direction) const {
  const bool is_reverse = direction == Direction::reverse;
  if (labels.size() != (is_reverse ? source : target).vertices.size()) {
    throw Error(PCGM_INVALID, is_reverse ? "there must be a label for each source vertex"
                                         : "there must be a label for each target vertex");
  }
  std::vector<T> carried;
  for (const Index image : is_reverse ? reverse.map : map) {
    carried.push_back(image == unmatched ? fill : labels.at(static_cast<std::size_t>(image)));
  }
  return carried;
}

std::vector<FaceUv> ShapeMatch::carry_uv(const MatrixView &uv, Direction direction) const {
  Solver solver = detail::carrying(*this, direction, uv, 1);
  solver.call(pcgm_solver_carry_uv);
  return detail::Reader(solver.get()).as<std::vector<FaceUv>>("uv");
}

} // namespace pcgm

#endif
