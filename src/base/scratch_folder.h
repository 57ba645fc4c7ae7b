/* A private folder, for programs that need a path. Hold back interrupts while it exists. */
#ifndef BASE_SCRATCH_FOLDER_H
#define BASE_SCRATCH_FOLDER_H

#include <limits.h>

#include "base/error.h"

typedef struct {
    char path[PATH_MAX]; /* empty when there is none */
} ScratchFolder;

Status scratch_folder_make(ScratchFolder *folder, Error *error);
/* With all that is in it. Links are not followed. */
void scratch_folder_remove(ScratchFolder *folder);

#endif
