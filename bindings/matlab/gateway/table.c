/* The live solvers and shapes. The MEX file stays locked in memory while there is one. */
#include <stdlib.h>
#include <time.h>

#include "gateway.h"

static entry *entries;
static double last_id;

static void free_entry(entry **link) {
  entry *old = *link;
  *link = old->next;
  pcgm_solver_free(old->solver);
  pcgm_shape_free(old->shape);
  free(old);
}

static void free_all(void) {
  while (entries) free_entry(&entries);
}

static entry **find_link(const mxArray *id) {
  const double wanted = mxIsDouble(id) && mxGetNumberOfElements(id) == 1 ? mxGetScalar(id) : 0;
  entry **link = &entries;
  while (*link && (*link)->id != wanted) link = &(*link)->next;
  return link;
}

/* Takes over the solver or the shape. */
entry *add_entry(pcgm_solver *solver, pcgm_shape *shape) {
  entry *added = calloc(1, sizeof *added);
  if (!added) {
    pcgm_solver_free(solver);
    pcgm_shape_free(shape);
    fail(PCGM_OUT_OF_MEMORY, "out of memory");
    return NULL;
  }
  /* Ids start from the clock, so that one from an earlier session finds nothing. */
  if (last_id == 0) last_id = 1e6 * (double)time(NULL);
  if (!entries) {
    mexLock();
    mexAtExit(free_all);
  }
  added->id = ++last_id;
  added->solver = solver;
  added->shape = shape;
  added->next = entries;
  return entries = added;
}

entry *find_entry(const mxArray *id) {
  entry *found = *find_link(id);
  if (!found) {
    raise_error("stale", "this object has been deleted, or comes from another process");
  }
  return found;
}

/* A line for each. There are none for a solver that is gone or busy. */
mxArray *notices_of(const mxArray *id) {
  const entry *found = *find_link(id);
  const char *lines = "";
  if (found) pcgm_solver_take_notices(found->solver, &lines);
  return from_text(lines);
}

/* Cancels a running job, and waits for it. An id that is gone already is no error. */
void remove_entry(const mxArray *id) {
  entry **link = find_link(id);
  if (!*link) return;
  free_entry(link);
  if (!entries) mexUnlock();
}
