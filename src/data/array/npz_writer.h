/* Tensors as a NumPy archive. The same tensors give the same bytes. */
#ifndef DATA_ARRAY_NPZ_WRITER_H
#define DATA_ARRAY_NPZ_WRITER_H

#include "base/output.h"
#include "runtime/runtime.h"

/*
 * Numbers of a type that NumPy lacks are widened. A tensor that is NULL or holds no numbers is left
 * out; of several with one name, the last counts.
 */
Status npz_write(Output *output, const TensorList *tensors, Error *error);
Status npz_write_file(const char *path, const TensorList *tensors, Error *error);

#endif
