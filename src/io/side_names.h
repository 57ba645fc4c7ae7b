/*
 * Which name the side file of an output takes: OUT.data or, where that is another's, OUT.1.data
 * and so on. A side file is the output's own if the model that it replaces names it, and no other
 * model in the folder does.
 */
#ifndef IO_SIDE_NAMES_H
#define IO_SIDE_NAMES_H

#include "ir/model.h"

typedef struct {
    const char *path;
    /* Runtimes look beside the name that they were given. So if the output is a link from another
       folder, a link to the side file must be there too. Otherwise this is NULL. */
    const char *link;
} SideName;

typedef struct {
    SideName final;
    /* A free name for the new weights, while the old model still reads the final one. Its path is
       NULL when the final name is free. */
    SideName interim;
    VECTOR(SideName) stale; /* the old model's own, which the new one does not need */
    int folder;             /* locked against other writers, or -1 */
} SideNames;

/* The names stay as found until side_names_release, which is due after a failure too. */
Status side_names_choose(SideNames *names, Arena *arena, const Model *model, const char *path,
                         bool needs_side_file, Error *error);
void side_names_release(SideNames *names);

#endif
