/* The files that a list of paths names. */
#ifndef DATA_LISTING_LIST_H
#define DATA_LISTING_LIST_H

#include "data/listing/files.h"

/* The paths in a list: one a line, perhaps quoted. Blank lines and # comments are left out. */
Status list_parse(StringList *paths, Arena *arena, Bytes file, Error *error);

typedef struct {
    const char *path;
    const char *folder; /* that its entries start from */
    const char *root;   /* of the dataset whose split it is, or NULL */
} ListPlace;

/* Appends them in its order. Those that are missing count as damaged. */
Status list_add(Listing *listing, Arena *arena, const ListPlace *place, Bytes content,
                Error *error);

#endif
