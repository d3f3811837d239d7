// Lets every job take OpenCV's matrices and point lists, and matches keypoints. It needs only the
// core module.
#ifndef PCGM_OPENCV_HPP
#define PCGM_OPENCV_HPP

#include <pcgm/pcgm.hpp>

#include <opencv2/core.hpp>

namespace pcgm {

/// A matrix of one channel, or a row or column of points whose channels are their coordinates.
template <class T> struct Adapter<T, std::enable_if_t<std::is_base_of_v<cv::Mat, T>>> {
  static MatrixView view(const cv::Mat &m) {
    if (m.dims > 2 || (m.channels() > 1 && m.rows > 1 && m.cols > 1)) {
      throw Error(PCGM_INVALID, "a cv::Mat must be a matrix of one channel, or a list of points");
    }
    const auto channels = static_cast<std::size_t>(m.channels());
    pcgm_matrix matrix = pcgm_dense(m.data, type(m.depth()), m.total(), channels);
    if (channels == 1) {
      matrix.rows = static_cast<std::size_t>(m.rows);
      matrix.cols = static_cast<std::size_t>(m.cols);
    }
    if (m.rows > 1) matrix.row_stride = static_cast<std::ptrdiff_t>(m.step1());
    return matrix;
  }

private:
  static pcgm_type type(int depth) {
    switch (depth) {
    case CV_8U: return PCGM_UINT8;
    case CV_8S: return PCGM_INT8;
    case CV_16U: return PCGM_UINT16;
    case CV_16S: return PCGM_INT16;
    case CV_32S: return PCGM_INT32;
    case CV_32F: return PCGM_FLOAT32;
    case CV_64F: return PCGM_FLOAT64;
    default: throw Error(PCGM_INVALID, "this cv::Mat's depth is not taken; convert it to CV_32F");
    }
  }
};

/// An expression, such as `a.t()` or `2 * a`, is evaluated.
template <> struct Adapter<cv::MatExpr> {
  static MatrixView view(const cv::MatExpr &expression) { return cv::Mat(expression); }
};

template <class T, int Rows, int Cols> struct Adapter<cv::Matx<T, Rows, Cols>> {
  static MatrixView view(const cv::Matx<T, Rows, Cols> &m) { return {m.val, Rows, Cols}; }
};

template <class T> struct Adapter<std::vector<cv::Point_<T>>> {
  static MatrixView view(const std::vector<cv::Point_<T>> &points) {
    return {points.empty() ? nullptr : &points[0].x, points.size(), 2};
  }
};

template <class T> struct Adapter<std::vector<cv::Point3_<T>>> {
  static MatrixView view(const std::vector<cv::Point3_<T>> &points) {
    return {points.empty() ? nullptr : &points[0].x, points.size(), 3};
  }
};

/// Keypoints stand for their positions.
template <> struct Adapter<std::vector<cv::KeyPoint>> {
  static MatrixView view(const std::vector<cv::KeyPoint> &points) {
    constexpr std::ptrdiff_t stride = sizeof(cv::KeyPoint) / sizeof(float);
    return {points.empty() ? nullptr : &points[0].pt.x, points.size(), 2, stride, 1};
  }
};

/// Those of the `candidates` that agree in geometry, at most one for each keypoint, in the order of
/// `query`. `details` receives the confidences, and the map that can start the next frame.
inline std::vector<cv::DMatch> match_keypoints(const std::vector<cv::KeyPoint> &query,
                                               const std::vector<cv::KeyPoint> &train,
                                               const std::vector<cv::DMatch> &candidates,
                                               Options options = {},
                                               PointMatch *details = nullptr) {
  std::vector<float> costs;
  options.candidates.clear();
  for (const cv::DMatch &candidate : candidates) {
    if (candidate.imgIdx != candidates[0].imgIdx) {
      throw Error(PCGM_INVALID, "the candidates come from several train images; pass one's alone");
    }
    options.candidates.push_back({candidate.queryIdx, candidate.trainIdx});
    costs.push_back(candidate.distance);
  }
  options.candidate_costs = std::move(costs);
  PointMatch found = match_points(query, train, options);

  // A fixed pair need not be a candidate, and then has no descriptor distance.
  std::vector<cv::DMatch> chosen(query.size()), matches;
  for (const cv::DMatch &candidate : candidates) {
    const auto i = static_cast<std::size_t>(candidate.queryIdx);
    if (found.map[i] == candidate.trainIdx && !(chosen[i] < candidate)) chosen[i] = candidate;
  }
  for (std::size_t i = 0; i < query.size(); ++i) {
    if (found.map[i] == unmatched) continue;
    matches.emplace_back(static_cast<int>(i), found.map[i], chosen[i].imgIdx, chosen[i].distance);
  }
  if (details) *details = std::move(found);
  return matches;
}

/// The same for the lists of `cv::DescriptorMatcher::knnMatch`.
inline std::vector<cv::DMatch> match_keypoints(const std::vector<cv::KeyPoint> &query,
                                               const std::vector<cv::KeyPoint> &train,
                                               const std::vector<std::vector<cv::DMatch>> &nearest,
                                               Options options = {},
                                               PointMatch *details = nullptr) {
  std::vector<cv::DMatch> candidates;
  for (const auto &list : nearest) candidates.insert(candidates.end(), list.begin(), list.end());
  return match_keypoints(query, train, candidates, std::move(options), details);
}

} // namespace pcgm

#endif
