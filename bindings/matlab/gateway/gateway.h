/* The one MEX file of the +pcgm package, which alone calls it.
 *
 * MATLAB's errors unwind the stack, and must never pass through the library. So errors are raised
 * only once a call is back, and no MATLAB code runs in a callback. */
#ifndef PCGM_GATEWAY_H
#define PCGM_GATEWAY_H

#include <mex.h>
#include <pcgm.h>

/* A solver or a prepared shape. MATLAB holds its id, never its address. */
typedef struct entry {
  double id;
  pcgm_solver *solver;
  pcgm_shape *shape;
  /* The last progress of the solver's job. */
  char stage[64];
  double fraction;
  struct entry *next;
} entry;

/* table.c */
entry *add_entry(pcgm_solver *solver, pcgm_shape *shape);
entry *find_entry(const mxArray *id);
mxArray *notices_of(const mxArray *id);
void remove_entry(const mxArray *id);

/* text.c. The last three raise an error of MATLAB, and then do not return. */
const char *to_text(const mxArray *array, const char *name);
mxArray *from_text(const char *text);
void raise_error(const char *kind, const char *message);
void fail(pcgm_status status, const char *format, ...);
void check(pcgm_status status);

/* convert.c */
double to_number(const mxArray *array, const char *name);
size_t to_size(const mxArray *array, const char *name);
const pcgm_matrix *to_matrix(const mxArray *array, const char *name);
mxArray *result_fields(const pcgm_solver *solver);
mxArray *option_table(void);

#endif
