// Every job once, for valgrind. It writes into the current folder.
#include <pcgm.h>
#include <string.h>

#include "check.h"

enum { N = 12, SIDE = 6, VERTICES = SIDE * SIDE, FACES = 2 * (SIDE - 1) * (SIDE - 1) };

static double number(const pcgm_solver *solver, const char *name) {
  double value = 0;
  OK(pcgm_solver_get_doubles(solver, name, &value, 1));
  return value;
}

static pcgm_field field(const pcgm_solver *solver, const char *name) {
  pcgm_field found = {.struct_size = sizeof found};
  OK(pcgm_solver_field(solver, name, &found));
  return found;
}

static int found_reversal(const pcgm_solver *solver) {
  int32_t map[N];
  OK(pcgm_solver_get_map(solver, map, N));
  return is_reversal(map, N);
}

static void graphs(pcgm_solver *solver) {
  double a[N * N], b[N * N], points[N][2], reversed[N][2];
  reversed_pair(N, a, b);
  for (int k = 0; k < 2 * N; ++k) {
    points[k / 2][k % 2] = reversed[N - 1 - k / 2][k % 2] = scatter(k / 2, k % 2);
  }
  const pcgm_matrix A = pcgm_dense(a, PCGM_FLOAT64, N, N), B = pcgm_dense(b, PCGM_FLOAT64, N, N);
  const pcgm_matrix X = pcgm_dense(points, PCGM_FLOAT64, N, 2);
  const pcgm_matrix Y = pcgm_dense(reversed, PCGM_FLOAT64, N, 2);
  int32_t done = 0;

  OK(pcgm_solver_set_affinities(solver, &A, &B));
  OK(pcgm_solver_start(solver, "match_graphs"));
  OK(pcgm_solver_wait(solver, INFINITY, &done));
  CHECK(done && found_reversal(solver));
  OK(pcgm_solver_frank_wolfe(solver));
  CHECK(found_reversal(solver));
  OK(pcgm_solver_concave_search(solver));
  CHECK(number(solver, "energy") >= 0);
  OK(pcgm_solver_solve_qap(solver));
  CHECK(number(solver, "energy") > 0);
  OK(pcgm_solver_convexity_bound(solver, 1));
  CHECK(number(solver, "concave") == 1);
  OK(pcgm_solver_set_points(solver, &X, &Y));
  OK(pcgm_solver_match_points(solver));
  CHECK(found_reversal(solver));
  OK(pcgm_solver_set_costs(solver, &A));
  OK(pcgm_solver_linear_assignment(solver));
  CHECK(number(solver, "energy") == 0);
  OK(pcgm_solver_set_quadratic(solver, &A, 3, 4));
  OK(pcgm_solver_solve_quadratic(solver));
  CHECK(field(solver, "map").length == 3);
  CHECK(pcgm_solver_match_shapes(solver) == PCGM_OUT_OF_ORDER);
}

static void shapes(pcgm_solver *solver) {
  float vertices[VERTICES][3];
  int32_t faces[FACES][3], map[VERTICES];
  for (int v = 0, f = 0; v < VERTICES; ++v) {
    const int x = v % SIDE, y = v / SIDE;
    vertices[v][0] = (float)x, vertices[v][1] = (float)y, vertices[v][2] = (float)scatter(v, 0);
    for (int half = 0; half < 2 && x + 1 < SIDE && y + 1 < SIDE; ++half, ++f) {
      faces[f][0] = v, faces[f][1] = v + 1 + half * SIDE, faces[f][2] = v + SIDE + 1 - half;
    }
  }
  const unsigned char grey = 128;
  const pcgm_matrix V = pcgm_dense(vertices, PCGM_FLOAT32, VERTICES, 3);
  const pcgm_matrix F = pcgm_dense(faces, PCGM_INT32, FACES, 3);
  pcgm_matrix colours = pcgm_dense(&grey, PCGM_UINT8, VERTICES, 3);
  colours.row_stride = colours.col_stride = 0;
  pcgm_shape *prepared = NULL;

  OK(pcgm_solver_write_ply(solver, "patch.ply", &V, &F, &colours));
  OK(pcgm_solver_read_mesh(solver, "patch.ply"));
  CHECK(field(solver, "vertices").rows == VERTICES && field(solver, "faces").rows == FACES);
  OK(pcgm_solver_set_mesh(solver, PCGM_SOURCE, &V, &F));
  OK(pcgm_solver_sample_kernel(solver));
  CHECK(field(solver, "matrix").cols == VERTICES);
  // Faces would be cut finer, which takes minutes under valgrind. A cloud stays small.
  OK(pcgm_solver_set_mesh(solver, PCGM_SOURCE, &V, NULL));
  OK(pcgm_solver_prepare_shape(solver));
  OK(pcgm_solver_get_shape(solver, &prepared));
  OK(pcgm_solver_set_shape(solver, PCGM_TARGET, prepared));
  OK(pcgm_shape_free(prepared));
  OK(pcgm_solver_match_shapes(solver));
  OK(pcgm_solver_get_map(solver, map, VERTICES));
  CHECK(number(solver, "energy") < 1e-6 && map[0] >= 0);

  double carried[VERTICES][3];
  CHECK(pcgm_solver_use_match(solver, 1) == PCGM_OK);
  CHECK(pcgm_solver_carry(solver) == PCGM_INVALID);
  CHECK(pcgm_solver_use_match(solver, 0) == PCGM_OUT_OF_ORDER);
  OK(pcgm_solver_set_values(solver, &V, -1));
  OK(pcgm_solver_carry(solver));
  OK(pcgm_solver_get_doubles(solver, "values", &carried[0][0], 3 * VERTICES));
  CHECK(carried[map[3]][0] == vertices[3][0] && carried[map[3]][2] == vertices[3][2]);
  pcgm_matrix uv = V;
  uv.cols = 2;
  OK(pcgm_solver_write_mesh(solver, "patch.obj", &V, &F, &colours, &uv, "skin.png"));
  OK(pcgm_solver_read_mesh(solver, "patch.obj"));
  CHECK(field(solver, "uv").rows == FACES && field(solver, "colours").rows == VERTICES);
  OK(pcgm_solver_set_mesh(solver, PCGM_SOURCE, &V, NULL));

  const int32_t pair[] = {0, 1};
  const pcgm_matrix pairs = pcgm_dense(pair, PCGM_INT32, 1, 2);
  OK(pcgm_solver_set_mesh(solver, 1, &V, &F));
  OK(pcgm_solver_set_pairs(solver, &pairs));
  OK(pcgm_solver_match_pairs(solver));
  const size_t length = field(solver, "results").length;
  uint8_t *results = malloc(length);
  CHECK(pcgm_solver_get_bytes(solver, "results", results, length - 1) == PCGM_SHORT_BUFFER);
  OK(pcgm_solver_get_bytes(solver, "results", results, length));
  OK(pcgm_solver_set_known(solver, results, length));
  free(results);
  OK(pcgm_solver_set_label(solver, 1, "cloud", "", NAN));
  OK(pcgm_solver_set_folder(solver, "study"));
  OK(pcgm_solver_match_collection(solver));
  CHECK(number(solver, "computed") == 0 && field(solver, "dissimilarity").length == 4);
}

static void couplings(void) {
  const double x[] = {0, 0, 1, 4}, y[] = {4, 1, 0}, q[] = {1, 1, 2};
  const pcgm_matrix X = pcgm_dense(x, PCGM_FLOAT64, 4, 1), Y = pcgm_dense(y, PCGM_FLOAT64, 3, 1);
  const pcgm_matrix Q = pcgm_dense(q, PCGM_FLOAT64, 3, 1);
  pcgm_solver *solver = NULL;
  int32_t pairs[8];
  double mass[4], values[4];
  OK(pcgm_solver_new(&solver));
  OK(pcgm_solver_set_text(solver, "metric", "euclidean"));
  OK(pcgm_solver_set_matrix(solver, "target_weights", &Q));
  OK(pcgm_solver_set_affinities(solver, &X, &Y));
  OK(pcgm_solver_gromov_wasserstein(solver));
  CHECK(number(solver, "energy") < 1e-12);
  OK(pcgm_solver_get_ints(solver, "pairs", pairs, 8));
  OK(pcgm_solver_get_doubles(solver, "mass", mass, 4));

  const pcgm_matrix P = pcgm_dense(pairs, PCGM_INT32, 4, 2), M = pcgm_dense(mass, PCGM_FLOAT64, 4, 1);
  OK(pcgm_solver_set_coupling(solver, &P, &M, 4, 3));
  OK(pcgm_solver_project(solver, &Y, 0));
  OK(pcgm_solver_get_doubles(solver, "values", values, 4));
  CHECK(values[1] == 0 && values[3] == 4);
  OK(pcgm_solver_set_coupling(solver, &P, &M, 3, 3));
  CHECK(pcgm_solver_project(solver, &Y, 0) == PCGM_INVALID);

  OK(pcgm_solver_add_item(solver, &X, NULL));
  OK(pcgm_solver_add_item(solver, &Y, NULL));
  OK(pcgm_solver_distance_matrix(solver));
  OK(pcgm_solver_get_doubles(solver, "distances", values, 4));
  CHECK(values[0] == 0 && values[1] > 0.1 && values[1] == values[2]);
  OK(pcgm_solver_free(solver));
}

static void edits(void) {
  const double a[] = {0, 1, 0, 1, 0, 2, 0, 2, 0}, b[] = {0, 2, 2, 0};
  const pcgm_matrix A = pcgm_dense(a, PCGM_FLOAT64, 3, 3), B = pcgm_dense(b, PCGM_FLOAT64, 2, 2);
  pcgm_solver *solver = NULL;
  char kinds[64];
  int32_t edge[2];
  OK(pcgm_solver_new(&solver));
  OK(pcgm_solver_set_affinities(solver, &A, &B));
  OK(pcgm_solver_edit_distance(solver));
  OK(pcgm_solver_get_text(solver, "edits.kind", kinds, sizeof kinds));
  CHECK(number(solver, "distance") == 2 && number(solver, "optimal") == 1);
  CHECK(strcmp(kinds, "delete_edge\ndelete_node") == 0);
  OK(pcgm_solver_common_subgraph(solver));
  OK(pcgm_solver_get_ints(solver, "common_edges", edge, 2));
  CHECK(edge[0] == 1 && edge[1] == 2);
  OK(pcgm_solver_free(solver));
}

static void many(void) {
  const double a[] = {0, 1, 5, 1, 0, 3, 5, 3, 0}, b[] = {0, 3, 5, 3, 0, 1, 5, 1, 0};
  const pcgm_matrix A = pcgm_dense(a, PCGM_FLOAT64, 3, 3), B = pcgm_dense(b, PCGM_FLOAT64, 3, 3);
  pcgm_solver *solver = NULL;
  int32_t labels[6];
  OK(pcgm_solver_new(&solver));
  OK(pcgm_solver_align_many_scans(solver));
  CHECK(field(solver, "groups").length == 0);
  OK(pcgm_solver_add_item(solver, &A, NULL));
  OK(pcgm_solver_add_item(solver, &B, NULL));
  OK(pcgm_solver_match_many_graphs(solver));
  OK(pcgm_solver_get_ints(solver, "labels", labels, 6));
  CHECK(labels[0] == 0 && labels[3] == 2 && labels[5] == 0);
  OK(pcgm_solver_match_many_points(solver));
  CHECK(field(solver, "sizes").length == 2);
  OK(pcgm_solver_free(solver));
}

int main(void) {
  pcgm_solver *solver = NULL;
  OK(pcgm_solver_new(&solver));
  OK(pcgm_solver_set_number(solver, "threads", 2));
  OK(pcgm_solver_set_number(solver, "starts", 8));
  graphs(solver);
  couplings();
  edits();
  many();
  shapes(solver);
  OK(pcgm_solver_start(solver, "match_shapes"));
  OK(pcgm_solver_free(solver));
  return 0;
}
