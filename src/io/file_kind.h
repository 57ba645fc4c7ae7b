/* What a file that is about to be replaced holds. A slip on the command line must not cost it. */
#ifndef IO_FILE_KIND_H
#define IO_FILE_KIND_H

#include "base/error.h"

#define REPRODUCER_NOTE_START "A reproducer made by onnx-reduce "

typedef enum {
    FILE_MODEL,
    FILE_PAGE,
    FILE_JSON,
    FILE_STATISTICS,
    FILE_DIAGRAM,
    FILE_ARRAYS,
    FILE_NOTE,
} FileKind;

/*
 * Fails if `path` holds anything but an earlier file of this kind. The first bytes decide; where
 * they say nothing, the extension does. An empty file, a pipe and a device may take anything.
 */
Status file_require_replaceable(const char *path, FileKind kind, Error *error);

/* Whether the file begins as a model does. */
bool file_looks_like_model(const char *path);

#endif
