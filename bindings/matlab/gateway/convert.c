/* Between MATLAB's arrays and the library's. MATLAB frees whatever mxMalloc gives when the call
 * ends. */
#include "gateway.h"

#define INVALID(...) fail(PCGM_INVALID, __VA_ARGS__)

double to_number(const mxArray *array, const char *name) {
  if (!mxIsNumeric(array) || mxIsComplex(array) || mxIsSparse(array) ||
      mxGetNumberOfElements(array) != 1) {
    INVALID("%s must be one real number", name);
  }
  return mxGetScalar(array);
}

size_t to_size(const mxArray *array, const char *name) {
  const double value = to_number(array, name);
  if (!(value >= 0 && value < (double)SIZE_MAX) || value != (double)(size_t)value) {
    INVALID("%s is %g, but must be a whole number, not negative", name, value);
  }
  return (size_t)value;
}

static pcgm_type type_of(const mxArray *array, const char *name) {
  if (mxIsComplex(array)) INVALID("%s is complex, but must be real", name);
  switch (mxGetClassID(array)) {
  case mxDOUBLE_CLASS: return PCGM_FLOAT64;
  case mxSINGLE_CLASS: return PCGM_FLOAT32;
  case mxINT8_CLASS: return PCGM_INT8;
  case mxLOGICAL_CLASS:
  case mxUINT8_CLASS: return PCGM_UINT8;
  case mxINT16_CLASS: return PCGM_INT16;
  case mxUINT16_CLASS: return PCGM_UINT16;
  case mxINT32_CLASS: return PCGM_INT32;
  case mxUINT32_CLASS: return PCGM_UINT32;
  case mxINT64_CLASS: return PCGM_INT64;
  case mxUINT64_CLASS: return PCGM_UINT64;
  default:
    INVALID("%s is of class %s, but must be numeric or logical", name, mxGetClassName(array));
    return -1;
  }
}

const pcgm_matrix *to_matrix(const mxArray *array, const char *name) {
  const pcgm_type type = type_of(array, name);
  pcgm_matrix *matrix = mxMalloc(sizeof *matrix);
  if (mxGetNumberOfDimensions(array) > 2) INVALID("%s has more than 2 dimensions", name);
  *matrix = pcgm_dense(mxGetData(array), type, mxGetM(array), mxGetN(array));
  matrix->row_stride = 1;
  matrix->col_stride = (ptrdiff_t)matrix->rows;
  if (mxIsSparse(array)) {
    matrix->layout = PCGM_COMPRESSED_COLUMNS;
    matrix->offsets = mxGetJc(array);
    matrix->indices = mxGetIr(array);
    matrix->index_type = sizeof(mwIndex) == 8 ? PCGM_INT64 : PCGM_INT32;
    matrix->stored = (size_t)mxGetJc(array)[matrix->cols];
  }
  return matrix;
}

/* Numbers come transposed, as the library stores them row by row. */
static mxArray *field_value(const pcgm_solver *solver, const pcgm_field *field) {
  mxArray *value;
  if (field->kind == PCGM_TEXT) {
    char *text = mxMalloc(field->length);
    check(pcgm_solver_get_text(solver, field->name, text, field->length));
    value = from_text(text);
  } else if (field->kind == PCGM_BYTES) {
    value = mxCreateNumericMatrix(1, (mwSize)field->length, mxUINT8_CLASS, mxREAL);
    check(pcgm_solver_get_bytes(solver, field->name, mxGetData(value), field->length));
  } else {
    value = mxCreateDoubleMatrix((mwSize)field->cols, (mwSize)field->rows, mxREAL);
    check(pcgm_solver_get_doubles(solver, field->name, mxGetData(value), field->length));
  }
  return value;
}

/* A column for each field: its name, its value, and whether it holds flags. */
mxArray *result_fields(const pcgm_solver *solver) {
  size_t count;
  check(pcgm_solver_field_count(solver, &count));
  mxArray *fields = mxCreateCellMatrix(3, (mwSize)count);
  for (mwIndex k = 0; k < (mwIndex)count; ++k) {
    pcgm_field field = {.struct_size = sizeof field};
    check(pcgm_solver_field_at(solver, (size_t)k, &field));
    mxSetCell(fields, 3 * k, mxCreateString(field.name));
    mxSetCell(fields, 3 * k + 1, field_value(solver, &field));
    mxSetCell(fields, 3 * k + 2, mxCreateLogicalScalar(field.kind == PCGM_FLAGS));
  }
  return fields;
}

/* A column for each option. */
mxArray *option_table(void) {
  const mwIndex count = (mwIndex)pcgm_option_count();
  mxArray *table = mxCreateCellMatrix(4, count);
  for (mwIndex k = 0; k < count; ++k) {
    pcgm_option option = {.struct_size = sizeof option};
    check(pcgm_describe_option((size_t)k, &option));
    const char *texts[] = {option.name, option.takes, option.default_value, option.help};
    for (mwIndex row = 0; row < 4; ++row) mxSetCell(table, 4 * k + row, from_text(texts[row]));
  }
  return table;
}
