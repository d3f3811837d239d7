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

template <class T, class = void> constexpr bool is_struct = false;
template <class T>
constexpr bool is_struct<T, decltype(std::declval<T &>().for_each_field(0))> = true;
template <class T> constexpr bool is_list = false;
template <class T>
constexpr bool is_list<std::vector<T>> = is_struct<T> || std::is_same_v<T, pcgm::RepairReport>;

// Lines of the same name add up.
template <class T> void print(T &&value, const string &name = "") {
  using Plain = std::decay_t<T>;
  const string part = name.empty() ? name : name + ".";
  if constexpr (is_struct<Plain>) {
    value.for_each_field([&](const char *field, auto &member) { print(member, part + field); });
  } else if constexpr (std::is_same_v<Plain, pcgm::RepairReport>) {
    for (const auto &[fault, count] : value) print(count, part + fault);
  } else if constexpr (is_list<Plain>) {
    for (auto &item : value) print(item, name);
  } else if constexpr (!std::is_enum_v<Plain>) {
    printf("%s", name.c_str()), put(value), printf("\n");
  }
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
