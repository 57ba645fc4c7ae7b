#include "base/scratch_folder.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/scratch_file.h"

enum { MOST_OPEN_FOLDERS = 16 };

Status scratch_folder_make(ScratchFolder *folder, Error *error)
{
    snprintf(folder->path, sizeof folder->path, "%s/onnx-preflight-XXXXXX", scratch_root());
    if (mkdtemp(folder->path))
        return STATUS_OK;
    folder->path[0] = '\0';
    return fail_errno(error, "cannot make a temporary folder in %s", scratch_root());
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file, (void)kind, (void)place;
    remove(path);
    return 0;
}

void scratch_folder_remove(ScratchFolder *folder)
{
    if (folder->path[0])
        nftw(folder->path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    folder->path[0] = '\0';
}
