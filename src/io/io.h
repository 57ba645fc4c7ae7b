/* ONNX files to and from the IR. */
#ifndef IO_IO_H
#define IO_IO_H

#include <limits.h>

#include "base/output.h"
#include "ir/model.h"

/*
 * Maps the file and its side files; weights are not copied. Errors begin with the path. A model
 * that breaks the specification still loads, as does one whose side files are missing.
 */
Status model_read(Model **model, const char *path, Error *error);
/* The same from copies of the files, for a program that cannot handle SIGBUS; see mapping.h. */
Status model_read_copy(Model **model, const char *path, Error *error);
/* `bytes` must outlive the model. It can have no side files. */
Status model_decode(Model **model, Bytes bytes, Error *error);

/* Fails, naming the cause, if any tensor has damaged or missing data. */
Status model_require_data(const Model *model, Error *error);
/* Fails if one of its files was written to since it was read. Writing and encoding ask this. */
Status model_require_unchanged(const Model *model, Error *error);

/*
 * Whole or not at all, and no more readable than the model's own files. `path` may be the model's,
 * but no file of another kind. Large tensors from side files go to one side file, and so does every
 * large one when the model would not fit in 2 GiB; side_names.h says what that is called.
 */
Status model_write(const Model *model, const char *path, Error *error);
/* The same, and gives the path of the side file, or "". */
Status model_write_files(char side_file[PATH_MAX], const Model *model, const char *path,
                         Error *error);
/* Whether a model that is written to `model_path` might choose `path` for its side file. */
bool path_may_become_side_file(const char *path, const char *model_path);

/* The bytes of the model and its side file, if it were written. */
Status model_stored_size(uint64_t *size, const Model *model, Error *error);

/* Whether `path` is the model's file or one of its side files. */
bool model_uses_file(const Model *model, const char *path);

/*
 * Appends the model with all its weights inside, for a runtime. If they would not fit in 2 GiB,
 * large initializers of the main graph are only marked as external and listed in `detached`.
 */
Status model_encode(Text *bytes, ValueList *detached, Arena *arena, const Model *model,
                    Error *error);

/* Reads a file that holds one TensorProto, as ONNX's test_data_set folders do. */
Status tensor_read(const Tensor **tensor, const char **name, Arena *arena, const char *path,
                   Error *error);

/* A copy without the names, doc strings and metadata of its values and indices. NULL if the arena
 * fails. */
const Tensor *sparse_tensor_without_notes(Arena *arena, const Tensor *tensor);

#endif
