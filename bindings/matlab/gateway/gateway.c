/* gateway(command, id, arguments...): most commands are the pcgm_solver_ function of that name. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "gateway.h"

static int32_t note_progress(const pcgm_progress *progress) {
  entry *self = progress->user_data;
  snprintf(self->stage, sizeof self->stage, "%s", progress->stage);
  self->fraction = progress->fraction;
  return 0;
}

static mxArray *new_solver(void) {
  pcgm_solver *solver;
  check(pcgm_solver_new(&solver));
  entry *added = add_entry(solver, NULL);
  check(pcgm_solver_set_first_index(solver, 1));
  check(pcgm_solver_set_progress(solver, note_progress, added));
  return mxCreateDoubleScalar(added->id);
}

static pcgm_status set_option(pcgm_solver *solver, const char *name, const mxArray *value) {
  if (mxIsChar(value)) return pcgm_solver_set_text(solver, name, to_text(value, name));
  if (mxGetM(value) == 0 && mxGetN(value) == 0) return pcgm_solver_reset_option(solver, name);
  return pcgm_solver_set_matrix(solver, name, to_matrix(value, name));
}

static pcgm_status set_known(pcgm_solver *solver, const mxArray *bytes) {
  if (!mxIsUint8(bytes) && !mxIsEmpty(bytes)) {
    fail(PCGM_INVALID, "known must be the uint8 results of pcgm.matchPairs, or of a share");
  }
  return pcgm_solver_set_known(solver, mxGetData(bytes), mxGetNumberOfElements(bytes));
}

/* Gives {done, stage, fraction}. */
static mxArray *wait_for(entry *self, double seconds) {
  int32_t done;
  check(pcgm_solver_wait(self->solver, seconds, &done));
  mxArray *state = mxCreateCellMatrix(1, 3);
  mxSetCell(state, 0, mxCreateLogicalScalar(done != 0));
  mxSetCell(state, 1, mxCreateString(self->stage));
  mxSetCell(state, 2, mxCreateDoubleScalar(self->fraction));
  return state;
}

/* Ends the started job, if there is one, whatever becomes of it. */
static void abandon(pcgm_solver *solver) {
  int32_t done;
  pcgm_solver_cancel(solver);
  pcgm_solver_wait(solver, INFINITY, &done);
}

static mxArray *get_shape(const pcgm_solver *solver) {
  pcgm_shape *shape;
  check(pcgm_solver_get_shape(solver, &shape));
  return mxCreateDoubleScalar(add_entry(NULL, shape)->id);
}

#define IS(name, arguments) (count == (arguments) && strcmp(command, name) == 0)
#define MATRIX(k, name) to_matrix(in[k], name)

/* The commands that give only a status. */
static pcgm_status call(pcgm_solver *s, const char *command, int count, const mxArray *in[]) {
  if (IS("set_option", 2)) return set_option(s, to_text(in[0], "an option's name"), in[1]);
  if (IS("reset_options", 0)) return pcgm_solver_reset_options(s);
  if (IS("keep_options", 0)) return pcgm_solver_keep_options(s);
  if (IS("set_affinities", 2)) return pcgm_solver_set_affinities(s, MATRIX(0, "A"), MATRIX(1, "B"));
  if (IS("borrow", 0)) return pcgm_solver_borrow(s);
  if (IS("set_costs", 1)) return pcgm_solver_set_costs(s, MATRIX(0, "C"));
  if (IS("set_quadratic", 3)) {
    const size_t n = to_size(in[1], "shape(1)"), m = to_size(in[2], "shape(2)");
    return pcgm_solver_set_quadratic(s, MATRIX(0, "M"), n, m);
  }
  if (IS("set_eigenvalues", 1)) return pcgm_solver_set_eigenvalues(s, MATRIX(0, "eigenvalues"));
  if (IS("set_points", 2)) return pcgm_solver_set_points(s, MATRIX(0, "X"), MATRIX(1, "Y"));
  if (IS("set_mesh", 3)) {
    return pcgm_solver_set_mesh(s, to_size(in[0], "slot"), MATRIX(1, "V"), MATRIX(2, "F"));
  }
  if (IS("set_shape", 2)) {
    return pcgm_solver_set_shape(s, to_size(in[0], "slot"), find_entry(in[1])->shape);
  }
  if (IS("add_item", 2)) {
    const pcgm_matrix *weights = mxIsEmpty(in[1]) ? NULL : MATRIX(1, "weights");
    return pcgm_solver_add_item(s, MATRIX(0, "each item"), weights);
  }
  if (IS("add_labelled_item", 2)) {
    return pcgm_solver_add_labelled_item(s, MATRIX(0, "each item"), MATRIX(1, "labels"));
  }
  if (IS("set_coupling", 4)) {
    const size_t n = to_size(in[2], "n"), m = to_size(in[3], "m");
    return pcgm_solver_set_coupling(s, MATRIX(0, "pairs"), MATRIX(1, "mass"), n, m);
  }
  if (IS("project", 2)) {
    return pcgm_solver_project(s, MATRIX(0, "values"), to_number(in[1], "reverse") != 0);
  }
  if (IS("set_pairs", 1)) return pcgm_solver_set_pairs(s, MATRIX(0, "pairs"));
  if (IS("set_known", 1)) return set_known(s, in[0]);
  if (IS("set_folder", 1)) return pcgm_solver_set_folder(s, to_text(in[0], "out"));
  if (IS("add_input", 1)) return pcgm_solver_add_input(s, to_text(in[0], "each file"));
  if (IS("set_label", 4)) {
    const char *name = to_text(in[1], "each name"), *group = to_text(in[2], "each group");
    const double time = to_number(in[3], "each time");
    return pcgm_solver_set_label(s, to_size(in[0], "slot"), name, group, time);
  }
  if (IS("set_template", 1)) return pcgm_solver_set_template(s, to_size(in[0], "template"));
  if (IS("set_landmarks", 2)) {
    return pcgm_solver_set_landmarks(s, to_size(in[0], "slot"), MATRIX(1, "landmarks"));
  }
  if (IS("set_transfer_files", 4)) {
    const char *templates = to_text(in[0], "templates"), *targets = to_text(in[1], "targets");
    const char *out = to_text(in[2], "out"), *format = to_text(in[3], "format");
    return pcgm_solver_set_transfer_files(s, templates, targets, out, format);
  }
  if (IS("set_images", 1)) return pcgm_solver_set_images(s, MATRIX(0, "images"));
  if (IS("set_vertex_map", 4)) {
    const pcgm_matrix *map = MATRIX(0, "map"), *faces = MATRIX(1, "faces");
    const int32_t reverse = to_number(in[3], "reverse") != 0;
    return pcgm_solver_set_vertex_map(s, map, faces, MATRIX(2, "barycentric"), reverse);
  }
  if (IS("set_values", 1)) return pcgm_solver_set_values(s, MATRIX(0, "values"), 1);
  if (IS("write_landmarks", 2) || IS("write_landmarks", 3)) {
    const char *labels = count == 3 ? to_text(in[2], "labels") : NULL;
    return pcgm_solver_write_landmarks(s, to_text(in[0], "path"), MATRIX(1, "points"), labels);
  }
  if (IS("set_path", 1)) return pcgm_solver_set_path(s, to_text(in[0], "path"));
  if (IS("set_dimension", 1)) return pcgm_solver_set_dimension(s, to_size(in[0], "dimension"));
  if (IS("start", 1)) return pcgm_solver_start(s, to_text(in[0], "job"));
  if (IS("cancel", 0)) return pcgm_solver_cancel(s);
  if (IS("creature", 1)) return pcgm_solver_creature(s, to_size(in[0], "vertices"));
  if (IS("write_ply", 3) || IS("write_ply", 4)) {
    const char *path = to_text(in[0], "path");
    const pcgm_matrix *colours = count == 4 ? MATRIX(3, "colours") : NULL;
    return pcgm_solver_write_ply(s, path, MATRIX(1, "V"), MATRIX(2, "F"), colours);
  }
  if (IS("write_mesh", 6)) {
    const char *path = to_text(in[0], "path"), *texture = to_text(in[5], "texture");
    const pcgm_matrix *colours = MATRIX(3, "colours"), *uv = MATRIX(4, "uv");
    return pcgm_solver_write_mesh(s, path, MATRIX(1, "V"), MATRIX(2, "F"), colours, uv, texture);
  }
  fail(PCGM_INVALID, "there is no command %s with %d arguments", command, count);
  return PCGM_INVALID;
}

void mexFunction(int outputs, mxArray *out[], int inputs, const mxArray *in[]) {
  const char *command = inputs > 0 ? to_text(in[0], "command") : "";
  const int count = inputs - 1;
  (void)outputs;
  if (IS("new", 0)) {
    out[0] = new_solver();
  } else if (IS("options", 0)) {
    out[0] = option_table();
  } else if (IS("free", 1)) {
    remove_entry(in[1]);
  } else if (IS("notices", 1)) {
    out[0] = notices_of(in[1]);
  } else if (IS("wait", 2)) {
    out[0] = wait_for(find_entry(in[1]), to_number(in[2], "seconds"));
  } else if (IS("abandon", 1)) {
    abandon(find_entry(in[1])->solver);
  } else if (IS("result", 1)) {
    out[0] = result_fields(find_entry(in[1])->solver);
  } else if (IS("get_shape", 1)) {
    out[0] = get_shape(find_entry(in[1])->solver);
  } else {
    check(call(count > 0 ? find_entry(in[1])->solver : NULL, command, count - 1, in + 2));
  }
}
