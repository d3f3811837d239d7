// Runs one request through the C++ functions.
#include <pcgm/pcgm.hpp>

#include <algorithm>

#include "request.h"

using std::string;

template <class T> void assign(std::optional<T> &option, const argument &given) {
  const string text = given.text;
  if constexpr (std::is_enum_v<T>) {
    const auto names = pcgm::names(T{});
    option = static_cast<T>(std::find(names.begin(), names.end(), text) - names.begin());
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    option = std::stoull(text);
  } else if constexpr (std::is_arithmetic_v<T>) {
    option = static_cast<T>(std::stod(text));
  } else {
    option = given.matrix;
  }
}

template <class T> void assign(std::vector<T> &option, const argument &given) {
  option.resize(given.matrix.rows);
  std::copy_n(static_cast<const double *>(given.matrix.data), given.matrix.rows * given.matrix.cols,
              reinterpret_cast<pcgm::Index *>(option.data()));
}

void put(double value) { printf(" %.17g", value); }
template <class T> void put(const pcgm::Matrix<T> &matrix);
template <class Range> auto put(const Range &range) -> decltype(range.begin(), void()) {
  for (const auto &item : range) put(item);
}
template <class T> void put(const pcgm::Matrix<T> &matrix) { put(matrix.values); }

template <class T> void line(const string &name, const T &value) {
  printf("%s", name.c_str()), put(value), printf("\n");
}

#define LINE(field) line(#field, found.field)

// Lines of the same name add up.
void print(const string &part, const pcgm::RepairReport &report) {
  for (const auto &[name, count] : report) line(part + "." + name, count);
}

void print(const pcgm::Match &found) { LINE(map), LINE(energy), LINE(scale), LINE(tolerance); }
void print(const pcgm::Mesh &found) { LINE(vertices), LINE(faces); }
void print(const pcgm::SampledKernel &found) { LINE(matrix), LINE(vertices); }

void print(const pcgm::PointMatch &found) {
  LINE(map), LINE(energy), LINE(confidence), LINE(scale), LINE(tolerance), LINE(mirrored);
}

void print(const pcgm::ConvexityBound &found) {
  LINE(bound), LINE(log_bound), LINE(concave), LINE(t), LINE(epsilon), LINE(probability);
  LINE(log_probability), LINE(estimate), LINE(positive), LINE(negative), LINE(zero);
}

void print(const pcgm::ShapeMatch &found) {
  LINE(map), LINE(energy), LINE(faces), LINE(barycentric), LINE(sample_pairs), LINE(mirrored);
  LINE(confidence), LINE(reverse.map), LINE(reverse.faces), LINE(reverse.barycentric);
  LINE(images), LINE(source.vertices), LINE(source.faces), LINE(target.vertices);
  LINE(target.faces);
  print("source_report", found.source_report), print("target_report", found.target_report);
  for (const auto &other : found.runners_up) {
    line("runners_up.map", other.map), line("runners_up.mirrored", other.mirrored);
    line("runners_up.misfit", other.misfit);
  }
}

void print(const pcgm::Collection &found) {
  LINE(dissimilarity), LINE(embedding), LINE(mirrored), LINE(doubtful), LINE(template_shape);
  LINE(correspondences), LINE(points), LINE(aligned_points), LINE(motions);
  LINE(computed), LINE(mended), LINE(suggested_templates), LINE(procrustes), LINE(mean_shape);
  LINE(components), LINE(scores), LINE(variance_shares), LINE(sizes), LINE(misfits);
  LINE(broken), LINE(duplicate_of), LINE(other_unit);
  for (const auto &report : found.reports) print("reports", report);
}

void run(const string &name, const pcgm::Options &o) {
  using namespace pcgm;
  const auto in = [](const char *input) { return MatrixView(take(input)->matrix); };
  const auto shape = [] { return Sizes{take_size("n"), take_size("m")}; };
  if (name == "match_graphs") print(match_graphs(in("A"), in("B"), o));
  if (name == "frank_wolfe") print(frank_wolfe(in("A"), in("B"), o));
  if (name == "concave_search") print(concave_search(in("A"), in("B"), o));
  if (name == "solve_qap") print(solve_qap(in("A"), in("B"), o));
  if (name == "solve_quadratic") print(solve_quadratic(in("M"), shape(), o));
  if (name == "linear_assignment") print(linear_assignment(in("C"), o));
  if (name == "match_points") print(match_points(in("X"), in("Y"), o));
  if (name == "match_shapes") print(match_shapes(in("V1"), in("F1"), in("V2"), in("F2"), o));
  if (name == "sample_kernel") print(sample_kernel({in("V1"), in("F1")}, o));
  if (name == "read_mesh") print(read_mesh(take("path")->text, o));
  if (name == "match_collection") {
    print(match_collection({{in("V1"), in("F1")}, {in("V2"), in("F2")}}, o));
  }
  if (name == "convexity_bound") {
    const std::size_t dimension = take_size("dimension");
    print(take("A")   ? convexity_bound(in("A"), in("B"), dimension, o)
          : take("M") ? convexity_bound_from_hessian(in("M"), shape(), dimension, o)
                      : convexity_bound_from_eigenvalues(in("values"), dimension, o));
  }
}

int main() {
  read_request();
  pcgm::Options options;
  pcgm::for_each_option(options, [](const char *name, auto &option) {
    if (const argument *given = take(name)) assign(option, *given);
  });
  try {
    run(job, options);
  } catch (const pcgm::Error &error) {
    printf("error %s %s\n", pcgm_status_name(error.status()), error.what());
  }
}
