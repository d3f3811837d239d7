// A solver that keeps its options and affinities from call to call.
#ifndef PCGM_SOLVER_HPP
#define PCGM_SOLVER_HPP

#include <pcgm/reader.hpp>
#include <pcgm/shape.hpp>

#include <exception>

namespace pcgm {

namespace detail {
struct OneJob {
  /// Whether it reads matrices in place.
  bool borrows = true;
};
} // namespace detail

/// Owns a `pcgm_solver`. It serves one call at a time, but any thread may cancel it. Each job is
/// described beside its one-call form, in pcgm.hpp.
class Solver {
public:
  /// Each job takes those of the `options` that it reads.
  explicit Solver(const Options &options = {}) : state_(std::make_unique<State>()) {
    check(pcgm_solver_new(&state_->solver));
    set_options(options);
  }

  /// An option that the job does not read is an error.
  Solver(const Options &options, detail::OneJob job) : state_(std::make_unique<State>()) {
    check(pcgm_solver_new(&state_->solver));
    if (job.borrows) call(pcgm_solver_borrow);
    replace_options(options);
  }

  /// Replaces all options, and copies their matrices.
  void set_options(const Options &options) {
    replace_options(options);
    call(pcgm_solver_keep_options);
  }

  /// Sets the option `start` alone, such as to the last frame's map. An empty map removes it.
  void set_start(const Indices<Index> &start) {
    call(pcgm_solver_reset_option, "start");
    set("start", start);
    call(pcgm_solver_keep_options);
  }

  /// Copies the two graphs. They stay until other input is given.
  void set_affinities(const MatrixView &a, const MatrixView &b) {
    call(pcgm_solver_set_affinities, a.get(), b.get());
  }

  /// `match_graphs` on the affinities.
  Match solve() { return run<Match>(pcgm_solver_solve); }
  Match frank_wolfe() { return run<Match>(pcgm_solver_frank_wolfe); }
  Match concave_search() { return run<Match>(pcgm_solver_concave_search); }
  Match solve_qap() { return run<Match>(pcgm_solver_solve_qap); }

  Coupling gromov_wasserstein() { return run<Coupling>(pcgm_solver_gromov_wasserstein); }

  EditPath edit_distance() { return run<EditPath>(pcgm_solver_edit_distance); }
  EditPath common_subgraph() { return run<EditPath>(pcgm_solver_common_subgraph); }

  ConvexityBound convexity_bound(std::size_t dimension = 1) {
    return run<ConvexityBound>(pcgm_solver_convexity_bound, dimension);
  }

  PointMatch match_points(const MatrixView &x, const MatrixView &y) {
    call(pcgm_solver_set_points, x.get(), y.get());
    return run<PointMatch>(pcgm_solver_match_points);
  }

  Alignment align_scans(const ShapeView &source, const ShapeView &target) {
    set_shapes({source, target});
    return run<Alignment>(pcgm_solver_align_scans);
  }

  ShapeMatch match_shapes(const ShapeView &source, const ShapeView &target) {
    set_shapes({source, target});
    return run<ShapeMatch>(pcgm_solver_match_shapes);
  }

  /// Stops the running job, which returns its best answer so far.
  void cancel() { check(pcgm_solver_cancel(get())); }

  /// Replaces the input by a range of shapes.
  template <class Shapes = std::vector<ShapeView>> void set_shapes(const Shapes &shapes) {
    call(pcgm_solver_clear);
    std::size_t slot = 0;
    for (const auto &each : shapes) {
      const ShapeView shape(each);
      if (shape.prepared()) {
        call(pcgm_solver_set_shape, slot++, shape.prepared());
      } else {
        call(pcgm_solver_set_mesh, slot++, shape.vertices(), shape.faces());
      }
    }
  }

  /// Calls a `pcgm_solver_` function, and throws what it or the progress callback failed with.
  template <class Function, class... Arguments> void call(Function function, Arguments... given) {
    const pcgm_status status = function(get(), given...);
    if (state_ && state_->thrown) std::rethrow_exception(std::exchange(state_->thrown, nullptr));
    check(status);
  }

  /// Calls a job of the C interface, and reads its result.
  template <class Result, class Job, class... Arguments> Result run(Job job, Arguments... given) {
    call(job, given...);
    return detail::Reader(get()).as<Result>();
  }

  /// What the user should be told about files, since the last call of this.
  Notices take_notices() {
    const char *text = "";
    call(pcgm_solver_take_notices, &text);
    return detail::lines_of(text);
  }

  /// The handle, which is null once the solver has been moved from.
  pcgm_solver *get() const { return state_ ? state_->solver : nullptr; }

private:
  struct State {
    pcgm_solver *solver = nullptr;
    ProgressCallback progress;
    std::exception_ptr thrown;

    ~State() { pcgm_solver_free(solver); }

    // An exception must not pass through the library, so it waits here until the call is back.
    static std::int32_t report(const pcgm_progress *report) noexcept {
      State &state = *static_cast<State *>(report->user_data);
      try {
        return state.progress(Progress{report->stage, report->fraction}) ? 0 : 1;
      } catch (...) {
        state.thrown = std::current_exception();
        return 1;
      }
    }
  };

  void replace_options(const Options &options) {
    call(pcgm_solver_reset_options);
    state_->progress = options.progress;
    call(pcgm_solver_set_progress, options.progress ? &State::report : nullptr, state_.get());
    for_each_option(options, [this](const char *name, const auto &value) { set(name, value); });
  }

  void set(const char *name, const Candidates &candidates) {
    if (candidates.has_value()) call(pcgm_solver_set_matrix, name, candidates.view().get());
  }

  template <class T> void set(const char *name, const std::vector<T> &indices) {
    if (!indices.empty()) call(pcgm_solver_set_matrix, name, MatrixView(indices).get());
  }

  template <class T> void set(const char *name, const std::optional<T> &value) {
    if (!value) return;
    if constexpr (std::is_enum_v<T>) {
      call(pcgm_solver_set_text, name, names(*value).at(static_cast<std::size_t>(*value)));
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
      call(pcgm_solver_set_text, name, std::to_string(*value).c_str());
    } else if constexpr (std::is_arithmetic_v<T>) {
      call(pcgm_solver_set_number, name, static_cast<double>(*value));
    } else {
      call(pcgm_solver_set_matrix, name, value->get());
    }
  }

  std::unique_ptr<State> state_;
};

namespace detail {
inline Solver for_one_job(const Options &options) { return Solver(options, OneJob{}); }
} // namespace detail

std::vector<std::array<double, 3>> ShapeMatch::transfer(const MatrixView &points) const {
  Solver solver;
  solver.set_shapes({source, target});
  solver.call(pcgm_solver_set_images, MatrixView(images).get());
  solver.call(pcgm_solver_set_landmarks, std::size_t{PCGM_SOURCE}, points.get());
  solver.call(pcgm_solver_transfer);
  return detail::Reader(solver.get()).as<std::vector<std::array<double, 3>>>("points");
}

PreparedShape::PreparedShape(const ShapeView &mesh, const Options &options) {
  Solver solver = detail::for_one_job(options);
  solver.set_shapes(std::array<ShapeView, 1>{mesh});
  solver.call(pcgm_solver_prepare_shape);
  report_ = detail::Reader(solver.get()).as<RepairReport>("report");
  pcgm_shape *shape = nullptr;
  solver.call(pcgm_solver_get_shape, &shape);
  shape_.reset(shape, pcgm_shape_free);
}

} // namespace pcgm

#endif
