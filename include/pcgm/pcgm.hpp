// pcgm for C++17: one call for each job. It needs only the standard library. Add <pcgm/eigen.hpp>
// or <pcgm/opencv.hpp> to pass their matrices. A failure throws pcgm::Error.
#ifndef PCGM_PCGM_HPP
#define PCGM_PCGM_HPP

#include <pcgm/carry.hpp>
#include <pcgm/coupling.hpp>
#include <pcgm/many.hpp>
#include <pcgm/solver.hpp>

namespace pcgm {

/// The numbers of source and target nodes.
using Sizes = std::array<std::size_t, 2>;

namespace detail {
inline Solver on_graphs(const MatrixView &a, const MatrixView &b, const Options &options) {
  Solver solver = detail::for_one_job(options);
  solver.set_affinities(a, b);
  return solver;
}

inline Solver on_quadratic(const MatrixView &m, Sizes shape, const Options &options) {
  Solver solver = detail::for_one_job(options);
  solver.call(pcgm_solver_set_quadratic, m.get(), shape[0], shape[1]);
  return solver;
}

/// A list of texts as the library takes it.
inline std::string as_lines(const std::vector<std::string> &entries) {
  std::string lines;
  for (const std::string &entry : entries) {
    for (const char letter : entry) lines += letter == '\n' ? ' ' : letter;
    lines += '\n';
  }
  return lines;
}

template <class Function, class... Arguments> Notices write(Function function, Arguments... given) {
  Solver solver;
  solver.call(function, given...);
  return solver.take_notices();
}
} // namespace detail

/// The best map between the graphs with affinities `a` (n×n) and `b` (m×m), from many starts.
inline Match match_graphs(const MatrixView &a, const MatrixView &b, const Options &options = {}) {
  return detail::on_graphs(a, b, options).solve();
}

/// One run of Algorithm 1, from `options.start` or else from the barycentre.
inline Match frank_wolfe(const MatrixView &a, const MatrixView &b, const Options &options = {}) {
  return detail::on_graphs(a, b, options).frank_wolfe();
}

/// One run of Algorithm 2. The map is one-sided, and no move of one node lowers its energy.
inline Match concave_search(const MatrixView &a, const MatrixView &b, const Options &options = {}) {
  return detail::on_graphs(a, b, options).concave_search();
}

/// The cheapest edits from `a` to `b`, whose entries are the edges' labels, with a lower bound.
inline EditPath edit_distance(const MatrixView &a, const MatrixView &b,
                              const Options &options = {}) {
  return detail::on_graphs(a, b, options).edit_distance();
}

/// The map with most edges in common, which have equal labels, as their ends do.
inline EditPath common_subgraph(const MatrixView &a, const MatrixView &b,
                                const Options &options = {}) {
  return detail::on_graphs(a, b, options).common_subgraph();
}

/// Minimises the sum of `flows(i, k) * distances(map[i], map[k])`.
inline Match solve_qap(const MatrixView &flows, const MatrixView &distances,
                       const Options &options = {}) {
  return detail::on_graphs(flows, distances, options).solve_qap();
}

/// Minimises xᵀMx plus `options.linear`, where pair (i, j) is variable i + j·n of the nm×nm `m`.
inline Match solve_quadratic(const MatrixView &m, Sizes shape, const Options &options = {}) {
  return detail::on_quadratic(m, shape, options).run<Match>(pcgm_solver_solve_quadratic);
}

/// The cheapest assignment for the n×m `costs`, where +infinity forbids a pair.
inline Match linear_assignment(const MatrixView &costs, const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  solver.call(pcgm_solver_set_costs, costs.get());
  return solver.run<Match>(pcgm_solver_linear_assignment);
}

/// How likely the energy of matching `a` to `b` is to be convex on a random subspace (Theorem 2).
inline ConvexityBound convexity_bound(const MatrixView &a, const MatrixView &b,
                                      std::size_t dimension = 1, const Options &options = {}) {
  return detail::on_graphs(a, b, options).convexity_bound(dimension);
}

/// The same for a Hessian with these eigenvalues on its polytope's linear space.
inline ConvexityBound convexity_bound_from_eigenvalues(const MatrixView &values,
                                                       std::size_t dimension = 1,
                                                       const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  solver.call(pcgm_solver_set_eigenvalues, values.get());
  return solver.convexity_bound(dimension);
}

/// The same for the energy of `solve_quadratic`.
inline ConvexityBound convexity_bound_from_hessian(const MatrixView &m, Sizes shape,
                                                   std::size_t dimension = 1,
                                                   const Options &options = {}) {
  return detail::on_quadratic(m, shape, options).convexity_bound(dimension);
}

/// Matches the rows of `x` (n×d) to those of `y` (m×d). Outliers stay unmatched.
inline PointMatch match_points(const MatrixView &x, const MatrixView &y,
                               const Options &options = {}) {
  return detail::for_one_job(options).match_points(x, y);
}

/// The rigid motion that lays one raw scan on another, in any pose and at partial overlap. With the
/// option `scale` = remove it is a similarity.
inline Alignment align_scans(const ShapeView &source, const ShapeView &target,
                             const Options &options = {}) {
  return detail::for_one_job(options).align_scans(source, target);
}

/// The same for n×3 and m×3 points.
inline Alignment align_scans(const MatrixView &source, const MatrixView &target,
                             const Options &options = {}) {
  return align_scans(ShapeView(source), ShapeView(target), options);
}

/// A target vertex for every source vertex.
inline ShapeMatch match_shapes(const ShapeView &source, const ShapeView &target,
                               const Options &options = {}) {
  return detail::for_one_job(options).match_shapes(source, target);
}

/// The same with the n×3 vertices and k×3 faces apart, as in libigl.
inline ShapeMatch match_shapes(const MatrixView &v1, const MatrixView &f1, const MatrixView &v2,
                               const MatrixView &f2, const Options &options = {}) {
  return match_shapes(ShapeView(v1, f1), ShapeView(v2, f2), options);
}

/// What the tables and the plot say of a shape. Those of one group share a colour, and are joined
/// in the order of their times.
struct Label {
  std::string name, group = {};
  std::optional<double> time = {};
};

/// What a collection may take beside its shapes and options.
struct Study {
  /// Results of `match_pairs`. Those pairs are not matched again.
  PairResults known;
  /// A folder that keeps each finished pair, so that a later call goes on from there. It also gets
  /// the tables, plots and meshes.
  std::optional<std::string> out;
  /// None, or one for each shape.
  std::vector<Label> labels;
  /// The shape whose samples become the corresponding points.
  std::optional<std::size_t> template_shape = {};
  /// The files that the shapes were read from. A folder `out` that would get one is refused.
  std::vector<std::string> inputs = {};
};

/// Matches all pairs of a range of meshes, and gives their shape space.
template <class Shapes = std::vector<ShapeView>>
Collection match_collection(const Shapes &shapes, const Options &options = {},
                            const Study &study = {}) {
  if (!study.labels.empty() && study.labels.size() != std::size(shapes)) {
    throw Error(PCGM_INVALID, "there must be no labels, or one for each shape");
  }
  Solver solver = detail::for_one_job(options);
  solver.set_shapes(shapes);
  solver.call(pcgm_solver_set_known, study.known.data(), study.known.size());
  solver.call(pcgm_solver_set_folder, study.out ? study.out->c_str() : nullptr);
  for (const std::string &input : study.inputs) solver.call(pcgm_solver_add_input, input.c_str());
  if (study.template_shape) solver.call(pcgm_solver_set_template, *study.template_shape);
  for (std::size_t slot = 0; slot < study.labels.size(); ++slot) {
    const auto &[name, group, time] = study.labels[slot];
    solver.call(pcgm_solver_set_label, slot, name.c_str(), group.c_str(), time.value_or(NAN));
  }
  Collection found = solver.run<Collection>(pcgm_solver_match_collection);
  found.notices = solver.take_notices();
  return found;
}

/// Matches only the listed pairs of a collection, for `match_collection` to take as `known`.
template <class Shapes = std::vector<ShapeView>>
PairResults match_pairs(const Shapes &shapes, const Indices<Pair> &pairs,
                        const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  solver.set_shapes(shapes);
  solver.call(pcgm_solver_set_pairs, MatrixView(pairs).get());
  solver.call(pcgm_solver_match_pairs);
  return detail::Reader(solver.get()).as<PairResults>("results");
}

/// A mesh with its k×3 landmarks. A row of NaN is not placed.
struct Template {
  ShapeView mesh;
  MatrixView landmarks;
};

/// The landmarks of `templates` on `target`.
inline LandmarkTransfer transfer_landmarks(const std::vector<Template> &templates,
                                           const ShapeView &target, const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  std::size_t slot = 0;
  for (const auto &[mesh, landmarks] : templates) {
    solver.call(pcgm_solver_set_mesh, slot, mesh.vertices(), mesh.faces());
    solver.call(pcgm_solver_set_landmarks, slot++, landmarks.get());
  }
  solver.call(pcgm_solver_set_mesh, slot, target.vertices(), target.faces());
  return solver.run<LandmarkTransfer>(pcgm_solver_transfer_landmarks);
}

/// Places landmarks on mesh files, or folders of them, as `pcgm transfer` does. Each template is a
/// mesh file and its landmark file. A later call goes on from the folder `out`.
inline TransferBatch transfer_files(const std::vector<std::array<std::string, 2>> &templates,
                                    const std::vector<std::string> &targets, const std::string &out,
                                    const std::string &format = "mrk.json",
                                    const Options &options = {}) {
  std::string sources;
  for (const auto &[mesh, landmarks] : templates) sources += detail::as_lines({mesh, landmarks});
  Solver solver = detail::for_one_job(options);
  solver.call(pcgm_solver_set_transfer_files, sources.c_str(), detail::as_lines(targets).c_str(),
              out.c_str(), format.c_str());
  TransferBatch batch = solver.run<TransferBatch>(pcgm_solver_run, "transfer_files");
  batch.notices = solver.take_notices();
  return batch;
}

/// Reads a .mrk.json, .fcsv, .tps, .pts or .csv file. Points in the frame RAS are turned into LPS.
inline Landmarks read_landmarks(const std::string &path, const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  solver.call(pcgm_solver_read_landmarks, path.c_str());
  const detail::Reader result(solver.get());
  return {result.as<decltype(Landmarks::points)>("points"),
          result.as<decltype(Landmarks::labels)>("labels")};
}

/// Writes k×3 `points` in LPS, in the format that the name says. With no labels they are numbered.
inline Notices write_landmarks(const std::string &path, const MatrixView &points,
                               const std::vector<std::string> &labels = {}) {
  const std::string lines = detail::as_lines(labels);
  const char *text = labels.empty() ? nullptr : lines.c_str();
  return detail::write(pcgm_solver_write_landmarks, path.c_str(), points.get(), text);
}

/// The affinities of farthest-point samples of a mesh that is scaled to area 1.
inline SampledKernel sample_kernel(const ShapeView &mesh, const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  solver.set_shapes(std::array<ShapeView, 1>{mesh});
  return solver.run<SampledKernel>(pcgm_solver_sample_kernel);
}

/// Reads an OFF, OBJ, PLY, STL, PCD or XYZ file, in its own order. On Windows, paths are UTF-8.
inline Mesh read_mesh(const std::string &path, const Options &options = {}) {
  return detail::for_one_job(options).run<Mesh>(pcgm_solver_read_mesh, path.c_str());
}

/// The same, with the file's colours, UVs and texture.
inline Mesh read_mesh(const std::string &path, Appearance &appearance,
                      const Options &options = {}) {
  Solver solver = detail::for_one_job(options);
  Mesh mesh = solver.run<Mesh>(pcgm_solver_read_mesh, path.c_str());
  const detail::Reader result(solver.get());
  appearance = {result.as<decltype(Appearance::colours)>("colours"),
                result.as<decltype(Appearance::uv)>("uv"), result.as<std::string>("texture")};
  return mesh;
}

/// Writes a PLY, OBJ, OFF or STL file, as the name says. What the format cannot hold is an error.
/// `colours` is n×3: integers up to 255, or reals up to 1. `uv` is k×6, or n×2 for the vertices.
/// `texture` is the path of their image, which an OBJ file names in a .mtl file beside it.
inline Notices write_mesh(const std::string &path, const ShapeView &mesh,
                          const std::optional<MatrixView> &colours = {},
                          const std::optional<MatrixView> &uv = {},
                          const std::string &texture = "") {
  return detail::write(pcgm_solver_write_mesh, path.c_str(), mesh.vertices(), mesh.faces(),
                       colours ? colours->get() : nullptr, uv ? uv->get() : nullptr,
                       texture.c_str());
}

inline Notices write_ply(const std::string &path, const ShapeView &mesh) {
  return detail::write(pcgm_solver_write_ply, path.c_str(), mesh.vertices(), mesh.faces(), nullptr);
}

/// Writes a mesh with n×3 colours, which are integers up to 255 or reals up to 1.
inline Notices write_ply(const std::string &path, const ShapeView &mesh,
                         const MatrixView &colours) {
  return detail::write(pcgm_solver_write_ply, path.c_str(), mesh.vertices(), mesh.faces(),
                       colours.get());
}

/// The demo's pair: a creature in two poses, meshed differently, with about so many vertices.
inline Creature creature(std::size_t vertices = 5000) {
  return Solver().run<Creature>(pcgm_solver_creature, vertices);
}

} // namespace pcgm

#endif
