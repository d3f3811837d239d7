// Tracks a flat object through a synthetic video, in which it is hidden for one frame.
#include <pcgm/pcgm.hpp>

#include <cmath>
#include <iostream>
#include <random>

using Point = std::array<double, 2>;
constexpr std::size_t keypoints = 600;
constexpr int frames = 8, hidden_frame = 4;

// Where the camera sees a point of the object: it drifts, turns and tilts.
Point seen(const Point &point, int frame) {
  const double angle = 0.03 * frame, depth = 1 + 5e-5 * frame * point[0];
  const double x = std::cos(angle) * point[0] - std::sin(angle) * point[1];
  const double y = std::sin(angle) * point[0] + std::cos(angle) * point[1];
  return {x / depth + 12 * frame, y / depth - 5 * frame};
}

Point apply(const pcgm::Matrix<double> &transform, const Point &point) {
  const auto row = [&](std::size_t r) {
    const double *entries = &transform.values[3 * r];
    return entries[0] * point[0] + entries[1] * point[1] + entries[2];
  };
  return {row(0) / row(2), row(1) / row(2)};
}

int main() {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> anywhere(0, 640);
  std::normal_distribution<double> noise(0, 0.7);
  std::vector<Point> object(keypoints);
  for (Point &point : object) point = {anywhere(random), anywhere(random)};

  pcgm::Options options;
  options.model = pcgm::Model::homography;
  options.max_turn = 30;
  options.threads = 1;
  for (int frame = 0; frame < frames; ++frame) {
    // A detector finds half of the object's keypoints again, and a search for the three nearest
    // descriptors has the true one in any place.
    std::vector<Point> detected(keypoints);
    std::vector<std::array<pcgm::Index, 3>> nearest(keypoints);
    for (std::size_t i = 0; i < keypoints; ++i) {
      for (pcgm::Index &j : nearest[i]) j = static_cast<pcgm::Index>(random() % keypoints);
      detected[i] = {anywhere(random), anywhere(random)};
      if (frame == hidden_frame || random() % 2) continue;
      const Point place = seen(object[i], frame);
      detected[i] = {place[0] + noise(random), place[1] + noise(random)};
      nearest[i][random() % 3] = static_cast<pcgm::Index>(i);
    }

    options.candidates = pcgm::Candidates::nearest(nearest);
    const pcgm::PointMatch match = pcgm::match_points(object, detected, options);
    if (match.match_confidence < 0.9) {
      std::cout << "frame " << frame << ": lost\n";
      options.start.clear();
      continue;
    }
    // Keypoints keep their numbers here, so this map spares the next frame its search.
    options.start = match.map;
    const Point found = apply(match.transform, {320, 320}), truth = seen({320, 320}, frame);
    std::cout << "frame " << frame << ": off by "
              << std::hypot(found[0] - truth[0], found[1] - truth[1]) << " pixels\n";
  }
}
