/* The files under a folder. */
#ifndef DATA_LISTING_FOLDER_H
#define DATA_LISTING_FOLDER_H

#include "data/listing/files.h"

/* Appends them in the byte order of their names, each once however many links or folders of the
 * listing lead to it. */
Status folder_list(Listing *listing, Arena *arena, const char *folder, Error *error);

#endif
