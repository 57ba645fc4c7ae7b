/*
 * A file that appears whole or not at all.
 *
 * The bytes go to a file without a name, which vanishes however the process ends, and take the
 * path's place on commit. Where the file system has no such files, a named one stands in, and
 * signals that end the process are held back until it is gone.
 */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/access.h"
#include "base/error.h"

typedef struct Output Output;

Status output_open(Output **output, const char *path, Error *error);

/* A file that is replaced keeps its mode. These change it, and come before the first write. */
void output_restrict(Output *output, Access source);
void output_copy_access(Output *output, const Output *original);

/* A failure is remembered, and reported by the commit. */
void output_write(Output *output, const void *data, size_t size);
uint64_t output_size(const Output *output);

/* Fails now if the commit would find the disk full. */
Status output_sync(Output *output, Error *error);
/* Puts the files in place, in order, once all are safely on disk. */
Status output_commit(Output *const *outputs, size_t count, Error *error);
/* Lets a committed file replace `path` in its folder too. False where there are no hard links. */
bool output_add_name(Output *output, const char *path);

/* Discards what was not committed. Accepts NULL. */
void output_free(Output *output);

Status output_write_file(const char *path, const void *data, size_t size, Error *error);

/* Fails now if `path` could not be written later, after long work. */
Status output_probe(const char *path, Error *error);

#endif
