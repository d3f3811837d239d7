// Lets every job take Eigen's matrices, blocks, maps, expressions and sparse matrices.
#ifndef PCGM_EIGEN_HPP
#define PCGM_EIGEN_HPP

#include <pcgm/pcgm.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

namespace pcgm {

namespace detail {
// A block derives from the base of its parent class, so its own type cannot be asked for.
template <class D> std::true_type is_eigen_dense(const Eigen::DenseBase<D> *);
std::false_type is_eigen_dense(...);
template <class D> std::true_type is_eigen_sparse(const Eigen::SparseMatrixBase<D> *);
std::false_type is_eigen_sparse(...);

// A view made with `seq` or a list of indices may claim direct access, and yet have no `data()`.
template <class T, class = void> constexpr bool lies_in_memory = false;
template <class T>
constexpr bool lies_in_memory<T, std::void_t<decltype(std::declval<const T &>().data())>> =
    (T::Flags & Eigen::DirectAccessBit) != 0;
} // namespace detail

/// What lies in memory is passed as it is, and an expression is evaluated.
template <class T>
struct Adapter<T, std::enable_if_t<decltype(detail::is_eigen_dense(std::declval<T *>()))::value>> {
  static MatrixView view(const T &m) {
    if constexpr (detail::lies_in_memory<T>) {
      const auto rows = static_cast<std::size_t>(m.rows()),
                 cols = static_cast<std::size_t>(m.cols());
      return {m.data(), rows, cols, m.rowStride(), m.colStride()};
    } else {
      return typename T::PlainObject(m);
    }
  }
};

template <class T>
struct Adapter<T, std::enable_if_t<decltype(detail::is_eigen_sparse(std::declval<T *>()))::value>> {
  using Plain = Eigen::SparseMatrix<typename T::Scalar, T::IsRowMajor, typename T::StorageIndex>;

  static MatrixView view(const T &m) {
    if constexpr (std::is_same_v<T, Plain>) {
      if (m.isCompressed()) return compressed(m);
    }
    Plain copy = m;
    copy.makeCompressed();
    return MatrixView(std::move(copy));
  }

private:
  static pcgm_matrix compressed(const Plain &m) {
    const auto rows = static_cast<std::size_t>(m.rows()), cols = static_cast<std::size_t>(m.cols());
    pcgm_matrix matrix = pcgm_dense(m.valuePtr(), type_of<typename T::Scalar>(), rows, cols);
    matrix.layout = T::IsRowMajor ? PCGM_COMPRESSED_ROWS : PCGM_COMPRESSED_COLUMNS;
    matrix.offsets = m.outerIndexPtr();
    matrix.indices = m.innerIndexPtr();
    matrix.index_type = type_of<typename T::StorageIndex>();
    matrix.stored = static_cast<std::size_t>(m.nonZeros());
    return matrix;
  }
};

template <class T> using EigenMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

namespace detail {
template <class T> EigenMatrix<T> from_rows(const T *data, std::size_t rows, std::size_t cols) {
  const auto n = static_cast<Eigen::Index>(rows), m = static_cast<Eigen::Index>(cols);
  return EigenMatrix<T>::Map(data, m, n).transpose();
}
} // namespace detail

/// Copies a result's matrix.
template <class T> EigenMatrix<T> to_eigen(const Matrix<T> &m) {
  return detail::from_rows(m.values.data(), m.rows, m.cols);
}

/// Copies rows, such as a Mesh's vertices or faces, into libigl's V or F.
template <class T, std::size_t N>
EigenMatrix<T> to_eigen(const std::vector<std::array<T, N>> &rows) {
  return detail::from_rows(reinterpret_cast<const T *>(rows.data()), rows.size(), N);
}

/// Copies a vector, such as a map.
template <class T> Eigen::Matrix<T, Eigen::Dynamic, 1> to_eigen(const std::vector<T> &column) {
  return detail::from_rows(column.data(), column.size(), 1);
}

} // namespace pcgm

#endif
