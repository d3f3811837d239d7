// OpenCV's matrices, keypoints and matches.
#include <pcgm/opencv.hpp>

#include "check.hpp"

static void matrices() {
  cv::Mat_<double> padded(20, 20, NAN);
  cv::Mat costs = padded(cv::Rect(2, 3, 7, 5)), bytes, floats;
  for (int k = 0; k < 35; ++k) costs.at<double>(k / 7, k % 7) = cost(k / 7, k % 7);
  costs.convertTo(bytes, CV_8U);
  costs.convertTo(floats, CV_32F);
  CHECK(is_costs(costs) && is_costs(bytes) && is_costs(cv::Mat_<float>(floats)));
  const cv::Mat turned = costs.t();
  const cv::MatExpr halved = 0.5 * (costs + costs);
  CHECK(is_costs(turned.t()) && is_costs(halved) && is_costs(cv::Matx<float, 5, 7>(floats)));
  CHECK(pcgm::linear_assignment(cv::Mat()).map.empty());
  CHECK(refuses(PCGM_INVALID, "one channel", [] { is_costs(cv::Mat(5, 7, CV_8UC3)); }));
}

static cv::Point2f point(int i) {
  return {static_cast<float>(640 * scatter(i, 0)), static_cast<float>(480 * scatter(i, 1))};
}

static void point_lists() {
  std::vector<cv::Point2f> points;
  for (int i = 0; i < 20; ++i) points.push_back(point(i));
  const std::vector<cv::Point2d> reversed(points.rbegin(), points.rend());
  CHECK(is_reversal(pcgm::match_points(points, reversed).map.data(), 20));
  CHECK(is_reversal(pcgm::match_points(cv::Mat(points), cv::Mat(reversed).reshape(2, 1)).map.data(),
                    20));
}

// The first 60 of 80 keypoints are seen again, turned, and their nearest descriptor is often wrong.
static void keypoints() {
  std::vector<cv::KeyPoint> query, train;
  std::vector<std::vector<cv::DMatch>> nearest(80);
  for (int i = 0; i < 80; ++i) {
    query.emplace_back(point(i), 1.f);
    const cv::Point2f seen = point(i < 60 ? i : i + 100);
    train.emplace_back(cv::Point2f(500 - seen.y, seen.x), 1.f);
    for (int k = 0; k < 3; ++k) {
      const int j = k == i % 3 ? i : static_cast<int>(80 * scatter(i, k + 2));
      nearest[static_cast<std::size_t>(i)].emplace_back(i, j, 0, static_cast<float>(10 + k));
    }
  }
  pcgm::PointMatch details;
  const std::vector<cv::DMatch> matches =
      pcgm::match_keypoints(query, train, nearest, {}, &details);
  CHECK(matches.size() == 60 && details.confidence[0] > 0.5);
  CHECK(details.model == pcgm::Model::rigid && details.transforms.size() == 1);
  CHECK(details.transforms[0].rows == 3 && details.transforms[0].values == details.transform.values);
  for (const cv::DMatch &match : matches) {
    CHECK(match.queryIdx == match.trainIdx && match.imgIdx == 0);
    CHECK(match.distance >= 10 && match.distance <= static_cast<float>(10 + match.queryIdx % 3));
  }

  // No candidates allow no match, though the positions alone would give some.
  CHECK(pcgm::match_keypoints(query, train, std::vector<cv::DMatch>()).empty());
  CHECK(pcgm::match_keypoints({}, train, decltype(nearest)()).empty());
  nearest[3].emplace_back(3, 80, 0, 1.f);
  CHECK(refuses(PCGM_INVALID, "80", [&] { pcgm::match_keypoints(query, train, nearest); }));
}

int main() {
  matrices();
  point_lists();
  keypoints();
}
