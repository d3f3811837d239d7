// Copies the fields of a solver's result into the structs of results.hpp.
#ifndef PCGM_READER_HPP
#define PCGM_READER_HPP

#include <pcgm/error.hpp>
#include <pcgm/options.hpp>
#include <pcgm/results.hpp>

#include <sstream>

namespace pcgm::detail {

inline std::vector<std::string> lines_of(const char *text) {
  std::vector<std::string> all;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) all.push_back(line);
  return all;
}

class Reader {
public:
  explicit Reader(const pcgm_solver *solver) : solver_(solver) {}

  /// The field or the part called `name`, or with none the whole result.
  template <class Result> Result as(const std::string &name = "") const {
    Result result{};
    read(name, result);
    return result;
  }

private:
  static std::string inside(const std::string &part, const std::string &field) {
    return part.empty() ? field : part + "." + field;
  }

  template <class T> void read(const std::string &name, T &to) const {
    if constexpr (std::is_arithmetic_v<T>) {
      to = entries<T>(name).at(0);
    } else if constexpr (std::is_enum_v<T>) {
      const std::string &text = lines(name).at(row_.value_or(0));
      const Names all = names(to);
      for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at] == text) to = static_cast<T>(at);
      }
    } else {
      to.for_each_field([&](const char *field, auto &member) { read(inside(name, field), member); });
    }
  }

  template <class T> void read(const std::string &name, std::vector<T> &to) const {
    if constexpr (std::is_arithmetic_v<T>) {
      to = entries<T>(name);
    } else {
      // A list of structs comes as one array for each field, with a row for each struct.
      to.resize(fields_of(name).at(0).rows);
      Reader one = *this;
      for (std::size_t row = 0; row < to.size(); ++row) {
        one.row_ = row;
        one.read(name, to[row]);
      }
    }
  }

  template <class T, std::size_t N>
  void read(const std::string &name, std::vector<std::array<T, N>> &to) const {
    const std::vector<T> values = entries<T>(name);
    to.resize(values.size() / N);
    for (std::size_t at = 0; at < values.size(); ++at) to[at / N][at % N] = values[at];
  }

  /// Lists come one after another, with their lengths in the field `sizes`.
  template <class T> void read(const std::string &name, std::vector<std::vector<T>> &to) const {
    const std::vector<T> values = entries<T>(name);
    auto first = values.begin();
    for (const std::ptrdiff_t size : entries<std::ptrdiff_t>("sizes")) {
      to.emplace_back(first, first + size);
      first += size;
    }
  }

  template <class T> void read(const std::string &name, Matrix<T> &to) const {
    const pcgm_field found = field(name);
    to.rows = found.rows, to.cols = found.cols, to.values = entries<T>(name);
  }

  /// A list of square matrices comes with a row for each.
  void read(const std::string &name, std::vector<Matrix<double>> &to) const {
    const auto all = as<Matrix<double>>(name);
    std::size_t side = 0;
    while (side * side < all.cols) ++side;
    to.resize(all.rows);
    for (std::size_t at = 0; at < all.rows; ++at) {
      const double *first = all.values.data() + at * all.cols;
      to[at].rows = to[at].cols = side;
      to[at].values.assign(first, first + all.cols);
    }
  }

  void read(const std::string &name, RepairReport &to) const {
    for (const pcgm_field &count : fields_of(name)) {
      read(count.name, to[count.name + name.size() + 1]);
    }
  }

  void read(const std::string &name, std::string &to) const {
    std::vector<char> text(field(name).length);
    check(pcgm_solver_get_text(solver_, name.c_str(), text.data(), text.size()));
    to = text.data();
  }

  /// A text with a line for each entry.
  void read(const std::string &name, std::vector<std::string> &to) const {
    to = lines_of(as<std::string>(name).c_str());
  }

  void read(const std::string &name, PairResults &to) const {
    to.resize(field(name).length);
    check(pcgm_solver_get_bytes(solver_, name.c_str(), to.data(), to.size()));
  }

  template <class T> std::vector<T> entries(const std::string &name) const {
    const pcgm_field found = field(name);
    std::vector<double> whole, &all = row_ ? numbers_[name] : whole;
    if (all.empty()) {
      all.resize(found.length);
      check(pcgm_solver_get_doubles(solver_, name.c_str(), all.data(), all.size()));
    }
    if constexpr (std::is_same_v<T, double>) {
      if (!row_) return whole;
    }
    const double *first = all.data() + row_.value_or(0) * found.cols;
    std::vector<T> values(row_ ? found.cols : all.size());
    for (std::size_t at = 0; at < values.size(); ++at) values[at] = static_cast<T>(first[at]);
    return values;
  }

  const std::vector<std::string> &lines(const std::string &name) const {
    if (!lines_.count(name)) read(name, lines_[name]);
    return lines_[name];
  }

  pcgm_field field(const std::string &name) const {
    pcgm_field found = blank_field();
    check(pcgm_solver_field(solver_, name.c_str(), &found));
    return found;
  }

  std::vector<pcgm_field> fields_of(const std::string &part) const {
    std::vector<pcgm_field> fields;
    std::size_t count = 0;
    check(pcgm_solver_field_count(solver_, &count));
    for (std::size_t index = 0; index < count; ++index) {
      pcgm_field found = blank_field();
      check(pcgm_solver_field_at(solver_, index, &found));
      if (std::string(found.name).rfind(part + ".", 0) == 0) fields.push_back(found);
    }
    return fields;
  }

  static pcgm_field blank_field() {
    pcgm_field blank{};
    blank.struct_size = sizeof blank;
    return blank;
  }

  const pcgm_solver *solver_;
  /// Of the struct in a list that is being read.
  std::optional<std::size_t> row_;
  /// The columns of that list, so that each is fetched once.
  mutable std::map<std::string, std::vector<double>> numbers_;
  mutable std::map<std::string, std::vector<std::string>> lines_;
};

} // namespace pcgm::detail

#endif
