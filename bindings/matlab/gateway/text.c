/* Text and errors. The library speaks UTF-8, and MEX's own functions the encoding of the locale. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "gateway.h"

static mxArray *recode(const char *function, mxArray *text) {
  mxArray *recoded, *given[2];
  given[0] = text;
  given[1] = mxCreateString("UTF-8");
  mexCallMATLAB(1, &recoded, 2, given, function);
  return recoded;
}

const char *to_text(const mxArray *array, const char *name) {
  if (!mxIsChar(array) || mxGetM(array) > 1) fail(PCGM_INVALID, "%s must be text", name);
  const mxChar *characters = mxGetData(array);
  int is_ascii = 1;
  for (size_t k = 0; k < mxGetNumberOfElements(array); ++k) {
    if (characters[k] == 0) fail(PCGM_INVALID, "%s must be text", name);
    is_ascii &= (unsigned)characters[k] < 128;
  }
  if (is_ascii) return mxArrayToString(array);
  const mxArray *bytes = recode("unicode2native", mxDuplicateArray(array));
  const size_t length = mxGetNumberOfElements(bytes);
  return memcpy(mxCalloc(length + 1, 1), mxGetData(bytes), length);
}

mxArray *from_text(const char *text) {
  const size_t length = strlen(text);
  int is_ascii = 1;
  for (size_t k = 0; k < length; ++k) is_ascii &= (unsigned char)text[k] < 128;
  if (is_ascii) return mxCreateString(text);
  mxArray *bytes = mxCreateNumericMatrix(1, (mwSize)length, mxUINT8_CLASS, mxREAL);
  memcpy(mxGetData(bytes), text, length);
  return recode("native2unicode", bytes);
}

/* Octave's mexErrMsgIdAndTxt would put the name of this file before the message. */
void raise_error(const char *kind, const char *message) {
  const char *names[] = {"identifier", "message"};
  char identifier[64];
  snprintf(identifier, sizeof identifier, "pcgm:%s", kind);
  mxArray *failure = mxCreateStructMatrix(1, 1, 2, names);
  mxSetField(failure, 0, names[0], mxCreateString(identifier));
  mxSetField(failure, 0, names[1], from_text(message));
  mexCallMATLAB(0, NULL, 1, &failure, "error");
}

void fail(pcgm_status status, const char *format, ...) {
  char message[512];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  raise_error(pcgm_status_name(status), message);
}

void check(pcgm_status status) {
  if (status != PCGM_OK) raise_error(pcgm_status_name(status), pcgm_last_error());
}
