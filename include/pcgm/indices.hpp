// Lists of nodes and of pairs, which any matrix of whole numbers can be assigned to.
#ifndef PCGM_INDICES_HPP
#define PCGM_INDICES_HPP

#include <pcgm/error.hpp>
#include <pcgm/view.hpp>

#include <cmath>
#include <limits>
#include <string>

namespace pcgm {

namespace detail {
inline double entry(const pcgm_matrix &matrix, std::size_t i, std::size_t j) {
  const std::ptrdiff_t at = static_cast<std::ptrdiff_t>(i) * matrix.row_stride +
                            static_cast<std::ptrdiff_t>(j) * matrix.col_stride;
  const auto read = [&](auto type) {
    return static_cast<double>(static_cast<const decltype(type) *>(matrix.data)[at]);
  };
  switch (matrix.type) {
  case PCGM_FLOAT64: return read(double{});
  case PCGM_FLOAT32: return read(float{});
  case PCGM_INT8: return read(std::int8_t{});
  case PCGM_UINT8: return read(std::uint8_t{});
  case PCGM_INT16: return read(std::int16_t{});
  case PCGM_UINT16: return read(std::uint16_t{});
  case PCGM_INT32: return read(std::int32_t{});
  case PCGM_UINT32: return read(std::uint32_t{});
  case PCGM_INT64: return read(std::int64_t{});
  case PCGM_UINT64: return read(std::uint64_t{});
  default: throw Error(PCGM_INVALID, "a matrix of indices has an unknown type");
  }
}

inline Index index_at(const pcgm_matrix &matrix, std::size_t i, std::size_t j) {
  const double value = entry(matrix, i, j);
  if (value != std::floor(value) || std::abs(value) > std::numeric_limits<Index>::max()) {
    const std::string place = "entry (" + std::to_string(i) + ", " + std::to_string(j) + ")";
    throw Error(PCGM_INVALID, (place + " is " + std::to_string(value) + ", not an index").c_str());
  }
  return static_cast<Index>(value);
}

template <class T> std::vector<T> indices_in(const MatrixView &view) {
  constexpr bool are_pairs = std::is_same_v<T, Pair>;
  const pcgm_matrix &matrix = *view.get();
  const std::size_t rows = matrix.rows, cols = matrix.cols;
  const bool fits = rows * cols == 0 || (are_pairs ? cols == 2 : rows == 1 || cols == 1);
  if (!fits || matrix.layout != PCGM_DENSE) {
    const std::string size = std::to_string(rows) + " by " + std::to_string(cols);
    const char *kind = are_pairs ? "pairs must be a dense matrix of 2 columns, but this is "
                                 : "a map must be a dense row or column, but this is ";
    throw Error(PCGM_INVALID, (kind + size).c_str());
  }
  std::vector<T> all(rows * cols / (are_pairs ? 2 : 1));
  for (std::size_t at = 0; at < all.size(); ++at) {
    if constexpr (are_pairs) {
      all[at] = {index_at(matrix, at, 0), index_at(matrix, at, 1)};
    } else {
      all[at] = index_at(matrix, at / cols, at % cols);
    }
  }
  return all;
}

template <class Given, class T>
using IfOtherMatrix = std::enable_if_t<std::is_convertible_v<const Given &, MatrixView> &&
                                       !std::is_base_of_v<std::vector<T>, Given>>;
} // namespace detail

/// A `std::vector` of `Index` or of `Pair`. It also copies any matrix of whole numbers that is a row
/// or a column, or for pairs k×2.
template <class T> class Indices : public std::vector<T> {
public:
  using std::vector<T>::vector;
  Indices() = default;
  Indices(std::vector<T> all) : std::vector<T>(std::move(all)) {}
  template <class Given, class = detail::IfOtherMatrix<Given, T>>
  Indices(const Given &matrix) : std::vector<T>(detail::indices_in<T>(matrix)) {}

  Indices &operator=(std::initializer_list<T> all) { return *this = std::vector<T>(all); }
};

template <class T> struct Adapter<Indices<T>> : Adapter<std::vector<T>> {};

} // namespace pcgm

#endif
