/* One stream of items for some of a model's inputs: what one --data PATH or NAME=PATH gives. */
#ifndef DATA_SOURCE_H
#define DATA_SOURCE_H

#include "data/array/array_feed.h"
#include "data/image/preprocess.h"

/* An image, or one sample's arrays. */
typedef struct {
    const DataFile *file;
    size_t place; /* in the file's stack */
} Item;

typedef struct {
    const Input *named; /* NULL for the source that feeds all other inputs */
    StringList paths;
    InputList inputs;
    Listing listing;
    VECTOR(Item) items; /* damaged files keep their place, so that pairs stay together */
    bool has_images;
    Preprocessing preprocessing;
    ArrayFeed *unpacked; /* a lone compressed stack, which is too slow to unpack for each sample */
} DataSource;

typedef VECTOR(DataSource) DataSourceList;

/* Shares the inputs out among the --data arguments. */
Status sources_assign(DataSourceList *sources, Arena *arena, const InputList *inputs,
                      const StringList *arguments, Error *error);

/* Finds its items. With `may_thin`, a very long listing is not examined whole under --limit. */
Status source_open(DataSource *source, Arena *arena, const Model *model, const DataOptions *options,
                   bool may_thin, Error *error);
void source_close(DataSource *source);

/* Appends the tensors of an item of arrays. */
Status source_read_arrays(TensorList *tensors, bool *is_damaged, Arena *arena,
                          const DataSource *source, const Item *item, Error *error);

#endif
