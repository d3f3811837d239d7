// The C interface of pcgm. Generated from src/ffi by cbindgen: do not edit.
//
// Create a solver, set its options and then its input, run a job, and read the result.
//
// - A call returns a status. After a failure pcgm_last_error() says why, and the solver still works.
// - Input is copied before the call returns. Output goes to your buffers, whose length you give.
// - Indices count from 0, and PCGM_UNMATCHED marks a node with no partner.
// - A null pointer is an error unless the function allows it. Other pointers must be valid.
// - One solver serves one call at a time. Separate solvers work at once.

#ifndef PCGM_H
#define PCGM_H

#include <stddef.h>
#include <stdint.h>

// The entry of a map for a node with no partner.
#define PCGM_UNMATCHED -1

// The slot of the source shape.
#define PCGM_SOURCE 0

// The slot of the target shape.
#define PCGM_TARGET 1

// A shape that is repaired and sampled once. Any number of solvers may use it at once.
typedef struct pcgm_shape pcgm_shape;

// Options, the input of a job, and its last result.
typedef struct pcgm_solver pcgm_solver;

// What a call returns: `PCGM_OK`, or the kind of failure.
typedef int32_t pcgm_status;

// The type of the values in a matrix.
typedef int32_t pcgm_type;

// How a matrix is stored.
typedef int32_t pcgm_layout;

// A view of a matrix in your memory. `pcgm_dense` fills one in. Any type serves for any input, and
// indices must be whole numbers.
typedef struct {
  // `sizeof(pcgm_matrix)`
  size_t struct_size;
  // The entry (0, 0), or the stored values. It may be null if there are none.
  const void *data;
  // The type of `data`.
  pcgm_type type;
  // Dense or compressed.
  pcgm_layout layout;
  // The number of rows.
  size_t rows;
  // The number of columns.
  size_t cols;
  // Dense: the step to the next row, in values. It may be 0 or negative.
  ptrdiff_t row_stride;
  // Dense: the step to the next column.
  ptrdiff_t col_stride;
  // Compressed: one more offset than there are rows, or columns.
  const void *offsets;
  // Compressed: where each value lies, always from 0, in any order. Repeats are added up.
  const void *indices;
  // Compressed: the type of `offsets` and `indices`.
  pcgm_type index_type;
  // Compressed: the length of `data` and `indices`.
  size_t stored;
} pcgm_matrix;

// The description of an option. Its text lasts as long as the library is loaded.
typedef struct {
  // `sizeof(pcgm_option)`, which you set.
  size_t struct_size;
  // The name to set it by.
  const char *name;
  // What it takes, in words.
  const char *takes;
  // The default, in words.
  const char *default_value;
  // What it does.
  const char *help;
} pcgm_option;

// Why a job ended.
typedef int32_t pcgm_stop_reason;

// What a field of a result holds.
typedef int32_t pcgm_kind;

// The description of a field of a result.
typedef struct {
  // `sizeof(pcgm_field)`, which you set.
  size_t struct_size;
  // Such as "map", or "reverse.map" for a part. It lasts as long as the result.
  const char *name;
  // What it holds.
  pcgm_kind kind;
  // 0 for a scalar, 1 for a vector and 2 for a matrix.
  int32_t rank;
  // The number of rows, which is 1 for a scalar.
  size_t rows;
  // The number of columns, which is 1 unless it is a matrix.
  size_t cols;
  // The length of the buffer that it needs.
  size_t length;
} pcgm_field;

// How far a job has come. It lasts until the callback returns.
typedef struct {
  // `sizeof(pcgm_progress)`
  size_t struct_size;
  // What you gave `pcgm_solver_set_progress`.
  void *user_data;
  // What is being done, in a few words.
  const char *stage;
  // From 0 to 1. It never falls.
  double fraction;
} pcgm_progress;

// Returns 0 to go on, and anything else to cancel. It must return: no exception or `longjmp`.
typedef int32_t (*pcgm_progress_callback)(const pcgm_progress *progress);

// The search ran to its end.
#define PCGM_CONVERGED 0

// The time limit passed, and the result is the best so far.
#define PCGM_TIME_LIMIT 1

// The job was cancelled, and the result is the best so far.
#define PCGM_CANCELLED 2

// Real numbers, read as doubles.
#define PCGM_REALS 0

// Whole numbers, read as doubles.
#define PCGM_COUNTS 1

// Nodes, vertices or faces, read as ints or doubles.
#define PCGM_INDICES 2

// 0 or 1, read as ints or doubles.
#define PCGM_FLAGS 3

// A string with its NUL, read as text.
#define PCGM_TEXT 4

// Raw data, read as bytes.
#define PCGM_BYTES 5

// The call did its work. A job that was stopped, but had an answer, counts.
#define PCGM_OK 0

// An argument or an option is wrong.
#define PCGM_INVALID 1

// The forbidden pairs leave no matching.
#define PCGM_INFEASIBLE 2

// More memory is needed than `memory_limit` allows or the system gives.
#define PCGM_OUT_OF_MEMORY 3

// The input is past a documented limit on size.
#define PCGM_TOO_LARGE 4

// A file cannot be read or written.
#define PCGM_IO 5

// A file's content is malformed.
#define PCGM_FORMAT 6

// A time limit or a cancel came before there was any answer.
#define PCGM_STOPPED 7

// Another call must come first, such as the job before its result.
#define PCGM_OUT_OF_ORDER 8

// The solver is in another call, or its job has not been waited for.
#define PCGM_BUSY 9

// An output buffer is too short. Nothing was written to it.
#define PCGM_SHORT_BUFFER 10

// A bug in the library.
#define PCGM_INTERNAL 11

// `double`
#define PCGM_FLOAT64 0

// `float`
#define PCGM_FLOAT32 1

// `int8_t`
#define PCGM_INT8 2

// `uint8_t`, or a one-byte `bool`
#define PCGM_UINT8 3

// `int16_t`
#define PCGM_INT16 4

// `uint16_t`
#define PCGM_UINT16 5

// `int32_t`
#define PCGM_INT32 6

// `uint32_t`
#define PCGM_UINT32 7

// `int64_t`
#define PCGM_INT64 8

// `uint64_t`
#define PCGM_UINT64 9

// Entry (i, j) is `data[i * row_stride + j * col_stride]`.
#define PCGM_DENSE 0

// Row i holds the `data` from `offsets[i]` up to `offsets[i + 1]`, in the columns `indices`.
#define PCGM_COMPRESSED_ROWS 1

// The same, column by column.
#define PCGM_COMPRESSED_COLUMNS 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes the result of `pcgm_solver_match_shapes` the input of `pcgm_solver_carry` and
// `pcgm_solver_carry_uv`: its two meshes and its map. If `reverse` is not 0, the source and the
// target change places.
pcgm_status pcgm_solver_use_match(pcgm_solver *solver, int32_t reverse);

// The same for a match that you have kept: give its fields of these names, after the two meshes.
// If `reverse` is not 0, they are those of its part `reverse`, and lead from the target to the
// source.
pcgm_status pcgm_solver_set_vertex_map(pcgm_solver *solver,
                                       const pcgm_matrix *map,
                                       const pcgm_matrix *faces,
                                       const pcgm_matrix *barycentric,
                                       int32_t reverse);

// Sets what is to be carried, after the match. For `pcgm_solver_carry` it has a row for each
// target vertex, and `blend` is 1 to interpolate, 0 to take the nearest vertex's row, or -1 to
// interpolate only if the type is not an integer. For `pcgm_solver_carry_uv` it is UVs, as
// `pcgm_solver_write_mesh` takes them.
pcgm_status pcgm_solver_set_values(pcgm_solver *solver, const pcgm_matrix *values, int32_t blend);

// Sets the k×2 pairs of slots that `pcgm_solver_match_pairs` matches, or of items for
// `pcgm_solver_pair_distances`.
pcgm_status pcgm_solver_set_pairs(pcgm_solver *solver, const pcgm_matrix *pairs);

// Hands `pcgm_solver_match_collection` the `results` of any calls of `pcgm_solver_match_pairs`,
// joined in any order, so that it need not match those pairs. With no `length`, null is allowed.
pcgm_status pcgm_solver_set_known(pcgm_solver *solver, const uint8_t *results, size_t length);

// Has `pcgm_solver_match_collection` keep each finished pair in the folder `path`, go on from
// those that are there, and write its tables, plots and meshes there. Null turns that off.
pcgm_status pcgm_solver_set_folder(pcgm_solver *solver, const char *path);

// Names a file that a mesh was read from. `pcgm_solver_match_collection` refuses a folder in which
// it would write to that file.
pcgm_status pcgm_solver_add_input(pcgm_solver *solver, const char *path);

// Makes the samples of the mesh in `slot` the corresponding points of
// `pcgm_solver_match_collection`. `SIZE_MAX` leaves the choice to the job again.
pcgm_status pcgm_solver_set_template(pcgm_solver *solver, size_t slot);

// Labels the mesh in `slot` for the tables and the plot. Shapes of one `group` share a colour, and
// are joined in the order of their `time`, which is NaN if there is none.
pcgm_status pcgm_solver_set_label(pcgm_solver *solver,
                                  size_t slot,
                                  const char *name,
                                  const char *group,
                                  double time);

// A coupling of the weighted nodes of the affinities, whose rows are points if the option `metric`
// is set. The result has `pairs`, `mass`, `energy`, `map`, `confidence` and more.
pcgm_status pcgm_solver_gromov_wasserstein(pcgm_solver *solver);

// Sets the input to a coupling of `n` nodes with `m`: its fields `pairs` and `mass`.
pcgm_status pcgm_solver_set_coupling(pcgm_solver *solver,
                                     const pcgm_matrix *pairs,
                                     const pcgm_matrix *mass,
                                     size_t n,
                                     size_t m);

// The barycentric projection along that coupling, of `values` with a row for each target node. The
// result has `values`, with a row for each source node. If `reverse` is not 0, they change places.
pcgm_status pcgm_solver_project(pcgm_solver *solver, const pcgm_matrix *values, int32_t reverse);

// Adds an item for `pcgm_solver_distance_matrix`, which replaces any input but other items.
// `weights` has one for each node, or is null for equal ones.
pcgm_status pcgm_solver_add_item(pcgm_solver *solver,
                                 const pcgm_matrix *matrix,
                                 const pcgm_matrix *weights);

// The same for the jobs on labelled graphs. `labels` has one for each node, or is null.
pcgm_status pcgm_solver_add_labelled_item(pcgm_solver *solver,
                                          const pcgm_matrix *matrix,
                                          const pcgm_matrix *labels);

// Runs the option `job` on all pairs of the items. The result has the matrix `distances`.
pcgm_status pcgm_solver_distance_matrix(pcgm_solver *solver);

// The same for only the pairs of `pcgm_solver_set_pairs`. `distances` has an entry for each.
pcgm_status pcgm_solver_pair_distances(pcgm_solver *solver);

// Creates a solver with the default options.
pcgm_status pcgm_solver_new(pcgm_solver **solver);

// Frees a solver, after it has cancelled a started job and waited for it. Null is allowed.
pcgm_status pcgm_solver_free(pcgm_solver *solver);

// Stops the job that is running, from any thread or from the progress callback. With none
// running it does nothing.
pcgm_status pcgm_solver_cancel(pcgm_solver *solver);

// Drops the result and all input, also a collection's, and keeps the options.
pcgm_status pcgm_solver_clear(pcgm_solver *solver);

// Makes nodes, vertices and faces count from `first`, which is 0 or 1, in later input, results
// and messages. An unmatched node is `first - 1`.
pcgm_status pcgm_solver_set_first_index(pcgm_solver *solver, int32_t first);

// Lets the solver read affinities, costs, a quadratic energy and the matrices of options where
// they lie. Those that you give it from now on must stay alive and unchanged until it is freed.
// It still copies any but doubles that are stored row by row, or are symmetric and stored column
// by column.
pcgm_status pcgm_solver_borrow(pcgm_solver *solver);

// Sets the input to two graphs: `a` is n×n and `b` is m×m. For `pcgm_solver_solve_qap` they are
// the flows and the distances. Like each of the setters below, it replaces any earlier input.
pcgm_status pcgm_solver_set_affinities(pcgm_solver *solver,
                                       const pcgm_matrix *a,
                                       const pcgm_matrix *b);

// Sets the input to the n×m costs of a linear assignment.
pcgm_status pcgm_solver_set_costs(pcgm_solver *solver, const pcgm_matrix *costs);

// Sets the input to the energy xᵀMx on maps from `n` nodes into `m`. Pair (i, j) is variable
// i + j·n of the nm×nm matrix `quadratic`.
pcgm_status pcgm_solver_set_quadratic(pcgm_solver *solver,
                                      const pcgm_matrix *quadratic,
                                      size_t n,
                                      size_t m);

// Sets the input to a vector with the eigenvalues of a Hessian, for the convexity bound.
pcgm_status pcgm_solver_set_eigenvalues(pcgm_solver *solver, const pcgm_matrix *values);

// Sets the input to two point sets, with a row for each point.
pcgm_status pcgm_solver_set_points(pcgm_solver *solver, const pcgm_matrix *x, const pcgm_matrix *y);

// Sets the input to a file, for starting "read_mesh" by name. On Windows, paths are UTF-8.
pcgm_status pcgm_solver_set_path(pcgm_solver *solver, const char *path);

// Sets the dimension of the subspace, for starting "convexity_bound" by name. It is 1 until set.
pcgm_status pcgm_solver_set_dimension(pcgm_solver *solver, size_t dimension);

// Runs "match_graphs": the best map between the affinities, from many starts. The result has
// `map`, `energy` and `stop_reason`, as has that of every job that matches.
pcgm_status pcgm_solver_solve(pcgm_solver *solver);

// One run of Algorithm 1 on the affinities, from the option `start` or else the barycentre.
pcgm_status pcgm_solver_frank_wolfe(pcgm_solver *solver);

// One run of Algorithm 2 on the affinities. Its map is one-sided.
pcgm_status pcgm_solver_concave_search(pcgm_solver *solver);

// Theorem 2's bound for subspaces of `dimension`, from the affinities, the eigenvalues or the
// quadratic energy. The result has `bound`, `log_bound`, `concave` and more.
pcgm_status pcgm_solver_convexity_bound(pcgm_solver *solver, size_t dimension);

// Minimises the sum of a(i, k) · b(map[i], map[k]) on the affinities.
pcgm_status pcgm_solver_solve_qap(pcgm_solver *solver);

// The cheapest edits from the first affinities to the second, whose entries are the edges' labels.
// The result has `distance`, `map`, `lower_bound`, `optimal`, and `edits.kind` with a line for each.
pcgm_status pcgm_solver_edit_distance(pcgm_solver *solver);

// The same for the most edges in common, which are `common_edges`.
pcgm_status pcgm_solver_common_subgraph(pcgm_solver *solver);

// Matches the points, and leaves outliers unmatched. The result also has `confidence`,
// `transform`, `groups`, `match_confidence` and more.
pcgm_status pcgm_solver_match_points(pcgm_solver *solver);

// The rigid motion between two meshes, which need no faces. The result has `transform`, `scale`,
// `overlap`, `rmse` and `confidence`.
pcgm_status pcgm_solver_align_scans(pcgm_solver *solver);

// Minimises the quadratic energy plus the option `linear`.
pcgm_status pcgm_solver_solve_quadratic(pcgm_solver *solver);

// The cheapest assignment for the costs.
pcgm_status pcgm_solver_linear_assignment(pcgm_solver *solver);

// A target vertex for every vertex of the source shape. The result also has `faces`,
// `barycentric`, `reverse.map`, `mirrored`, `confidence` and more.
pcgm_status pcgm_solver_match_shapes(pcgm_solver *solver);

// Matches all pairs of the meshes. The result has `dissimilarity`, `embedding` and more.
pcgm_status pcgm_solver_match_collection(pcgm_solver *solver);

// Finds the `pairs` that `pcgm_solver_match_collection` would still have to match.
pcgm_status pcgm_solver_missing_pairs(pcgm_solver *solver);

// Matches only the pairs of `pcgm_solver_set_pairs`. The result has the bytes `results`.
pcgm_status pcgm_solver_match_pairs(pcgm_solver *solver);

// Prepares the one mesh for matches under the same options. `pcgm_solver_get_shape` then gives it.
pcgm_status pcgm_solver_prepare_shape(pcgm_solver *solver);

// The affinities of farthest-point samples of the one mesh. The result has `matrix` and
// `vertices`.
pcgm_status pcgm_solver_sample_kernel(pcgm_solver *solver);

// Carries the landmarks of the templates, which fill all slots but the last, to the mesh in the
// last. The result has `points`, `confidence` and `spread`.
pcgm_status pcgm_solver_transfer_landmarks(pcgm_solver *solver);

// Carries the landmarks of the source mesh to the target mesh, along the match of
// `pcgm_solver_set_images`. The result has `points`.
pcgm_status pcgm_solver_transfer(pcgm_solver *solver);

// Carries the rows of `pcgm_solver_set_values` from the target's vertices to the source's, along
// the match of `pcgm_solver_use_match` or `pcgm_solver_set_vertex_map`. The result has `values`,
// which are NaN where a vertex has no image.
pcgm_status pcgm_solver_carry(pcgm_solver *solver);

// The same for UVs. The result has `uv`, with the u and v of three corners in a row for each face.
// No face lies across a seam.
pcgm_status pcgm_solver_carry_uv(pcgm_solver *solver);

// Reads a .mrk.json, .fcsv, .tps, .pts or .csv file, whose path replaces the input. The result has
// `points`, and the text `labels` with a line for each.
pcgm_status pcgm_solver_read_landmarks(pcgm_solver *solver, const char *path);

// Reads an OFF, OBJ, PLY, STL, PCD or XYZ file, whose path replaces the input. The result has
// `vertices` and `faces`; `colours` and `uv` as `pcgm_solver_write_mesh` takes them, with no rows if
// the file has none; and the text `texture`, which is the path of its one image, or empty.
pcgm_status pcgm_solver_read_mesh(pcgm_solver *solver,
                                  const char *path);

// Puts the k×3 `points` on the mesh in `slot`, until that is replaced. A row of NaN is not placed.
pcgm_status pcgm_solver_set_landmarks(pcgm_solver *solver, size_t slot, const pcgm_matrix *points);

// Sets the n×3 `images` of a shape match, for `pcgm_solver_transfer`.
pcgm_status pcgm_solver_set_images(pcgm_solver *solver, const pcgm_matrix *images);

// Sets the input of the job "transfer_files", which does what `pcgm transfer` does. `templates`
// has a line with a mesh's path and a line with its landmarks' for each template. `targets` has a
// line for each mesh or folder. `format` is "mrk.json", "fcsv", "tps" or "csv". The result has a
// row of `points`, of `spread` and of `confidence` for each target, an entry of
// `mirror_fits_better` and a line of `names` and of `errors` for each, a line of `labels` for each
// landmark, and the count `computed`.
pcgm_status pcgm_solver_set_transfer_files(pcgm_solver *solver,
                                           const char *templates,
                                           const char *targets,
                                           const char *out,
                                           const char *format);

// Writes the k×3 `points` to a .mrk.json, .fcsv, .tps, .pts or .csv file. `labels` has a line for each
// point, or is null.
pcgm_status pcgm_solver_write_landmarks(pcgm_solver *solver,
                                        const char *path,
                                        const pcgm_matrix *points,
                                        const char *labels);

// Common labels for the nodes of the items, which are square matrices. The result has `labels` and
// `confidence`, in which the inputs follow one another, their `sizes`, and more.
//
// To share the work out, run the job "plan_match_many_graphs", which gives `pairs`. For any of those,
// set with `pcgm_solver_set_pairs`, "pairs_match_many_graphs" gives the `results` that
// `pcgm_solver_set_known` takes. The next two jobs have such parts too.
pcgm_status pcgm_solver_match_many_graphs(pcgm_solver *solver);

// The same for items that have a row for each point.
pcgm_status pcgm_solver_match_many_points(pcgm_solver *solver);

// A rigid motion for each mesh into a common frame. The result has `transforms`, a row of 16 for each,
// `groups` and `confidence`. Its plan also gives the `spacing` that the pairs need as an option.
pcgm_status pcgm_solver_align_many_scans(pcgm_solver *solver);

// Puts a mesh in `slot`: `PCGM_SOURCE`, `PCGM_TARGET`, or its place in a collection. Slots are
// filled in order, and may then be replaced. `vertices` is n×3. `faces` is k×3, or null for a
// point cloud.
pcgm_status pcgm_solver_set_mesh(pcgm_solver *solver,
                                 size_t slot,
                                 const pcgm_matrix *vertices,
                                 const pcgm_matrix *faces);

// Puts a prepared shape in `slot`. You may free the shape at once.
pcgm_status pcgm_solver_set_shape(pcgm_solver *solver, size_t slot, const pcgm_shape *shape);

// Gives the shape that `pcgm_solver_prepare_shape` made, for you to free.
pcgm_status pcgm_solver_get_shape(const pcgm_solver *solver, pcgm_shape **shape);

// Frees a prepared shape. Null is allowed.
pcgm_status pcgm_shape_free(pcgm_shape *shape);

// Writes a binary PLY file. `colours` is null, or n×3: integers up to 255, or reals up to 1. NaN
// is grey, and a fourth column must be opaque.
pcgm_status pcgm_solver_write_ply(pcgm_solver *solver,
                                  const char *path,
                                  const pcgm_matrix *vertices,
                                  const pcgm_matrix *faces,
                                  const pcgm_matrix *colours);

// Writes a PLY, OBJ, OFF or STL file, as the name says. What the format cannot hold is an error.
// Each of the last four may be null or empty. `colours` is as for `pcgm_solver_write_ply`. `uv` is k×6, with
// the u and v of each face's three corners, or n×2, with those of each vertex. `texture` is the path
// of their image; an OBJ file names it in a .mtl file beside it.
pcgm_status pcgm_solver_write_mesh(pcgm_solver *solver,
                                   const char *path,
                                   const pcgm_matrix *vertices,
                                   const pcgm_matrix *faces,
                                   const pcgm_matrix *colours,
                                   const pcgm_matrix *uv,
                                   const char *texture);

// Generates the demo's creature in two poses, with about `vertices` vertices. The result has
// `source.vertices`, `source.faces`, the same for `target`, and the true map `truth`.
pcgm_status pcgm_solver_creature(pcgm_solver *solver, size_t vertices);

// The number of options.
size_t pcgm_option_count(void);

// Describes the option at `index`, from 0.
pcgm_status pcgm_describe_option(size_t index, pcgm_option *option);

// Sets an option that is a number, a count or a flag (0 or 1). Set `memory_limit` before any
// input, so that it guards the copies too.
pcgm_status pcgm_solver_set_number(pcgm_solver *solver, const char *name, double value);

// Sets an option that is a choice, or a number that is written out, such as a 64-bit seed.
pcgm_status pcgm_solver_set_text(pcgm_solver *solver, const char *name, const char *value);

// Sets an option that is a matrix, k×2 pairs or a map. A 1×1 matrix also serves as a number.
pcgm_status pcgm_solver_set_matrix(pcgm_solver *solver, const char *name, const pcgm_matrix *value);

// Sets the option `linear`: the n×m cost of each pair, where +infinity forbids it.
pcgm_status pcgm_solver_set_linear(pcgm_solver *solver, const pcgm_matrix *linear);

// Gives one option its default again.
pcgm_status pcgm_solver_reset_option(pcgm_solver *solver, const char *name);

// Gives every option its default again.
pcgm_status pcgm_solver_reset_options(pcgm_solver *solver);

// Makes the options that are set now serve all later jobs, each of which takes those that it
// reads. Without this, an option that the next job does not read is an error. That stays so for
// `fixed` and `landmarks` until a job has read them, as known pairs must not be dropped in silence.
pcgm_status pcgm_solver_keep_options(pcgm_solver *solver);

// Copies the target of each source node.
pcgm_status pcgm_solver_get_map(const pcgm_solver *solver, int32_t *buffer, size_t length);

// Gives the energy of the map.
pcgm_status pcgm_solver_get_energy(const pcgm_solver *solver, double *energy);

// Gives the convexity bound, its natural logarithm, and 1 if the energy is concave or else 0.
// Any of the three may be null.
pcgm_status pcgm_solver_get_bound(const pcgm_solver *solver,
                                  double *bound,
                                  double *log_bound,
                                  int32_t *concave);

// Gives the reason why the job ended.
pcgm_status pcgm_solver_get_stop_reason(const pcgm_solver *solver, pcgm_stop_reason *reason);

// Gives the number of the result's fields.
pcgm_status pcgm_solver_field_count(const pcgm_solver *solver, size_t *count);

// Describes the field at `index`, from 0.
pcgm_status pcgm_solver_field_at(const pcgm_solver *solver, size_t index, pcgm_field *field);

// Describes the field called `name`.
pcgm_status pcgm_solver_field(const pcgm_solver *solver, const char *name, pcgm_field *field);

// Copies a field of any kind but text or bytes, row by row. For an empty field `buffer` may be null.
pcgm_status pcgm_solver_get_doubles(const pcgm_solver *solver,
                                    const char *name,
                                    double *buffer,
                                    size_t length);

// Copies a field of indices or flags, row by row.
pcgm_status pcgm_solver_get_ints(const pcgm_solver *solver,
                                 const char *name,
                                 int32_t *buffer,
                                 size_t length);

// Copies a field of text.
pcgm_status pcgm_solver_get_text(const pcgm_solver *solver,
                                 const char *name,
                                 char *buffer,
                                 size_t length);

// Copies a field of bytes.
pcgm_status pcgm_solver_get_bytes(const pcgm_solver *solver,
                                  const char *name,
                                  uint8_t *buffer,
                                  size_t length);

// Gives what the user should be told about files, since the last call of this function: a line for
// each that was kept beside an output, or removed. The text lasts until the next such call.
pcgm_status pcgm_solver_take_notices(pcgm_solver *solver, const char **lines);

// Has `callback` called about 50 times a second, on the thread that runs a job, waits for one or
// copies a large input. Null removes it.
pcgm_status pcgm_solver_set_progress(pcgm_solver *solver,
                                     pcgm_progress_callback callback,
                                     void *user_data);

// Runs the job called `job`, such as "match_graphs" or "frank_wolfe", and returns when it has
// ended. With the option `threads` at 1 it starts no thread.
pcgm_status pcgm_solver_run(pcgm_solver *solver, const char *job);

// Starts the job called `job` on a thread of its own. Until `pcgm_solver_wait` has seen it end,
// the solver can only be waited for, watched, cancelled or freed.
pcgm_status pcgm_solver_start(pcgm_solver *solver, const char *job);

// Waits up to `seconds`, which may be infinite, for the started job. If it has ended, `done`
// becomes 1 and the status is the job's own. If not, `done` becomes 0.
pcgm_status pcgm_solver_wait(pcgm_solver *solver, double seconds, int32_t *done);

// Why this thread's last failed call failed, in UTF-8. It stays until the thread's next failure.
const char *pcgm_last_error(void);

// The name of a status, such as "out_of_memory", or "unknown".
const char *pcgm_status_name(pcgm_status status);

// The library's version, such as "0.1.0".
const char *pcgm_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// A view of rows × cols values of `type`, stored row by row with no gaps.
static inline pcgm_matrix pcgm_dense(const void *data, pcgm_type type, size_t rows, size_t cols) {
  pcgm_matrix matrix = {sizeof(pcgm_matrix), data, type, PCGM_DENSE, rows, cols,
                        (ptrdiff_t)cols, 1, NULL, NULL, PCGM_INT32, 0};
  return matrix;
}

#endif // PCGM_H
