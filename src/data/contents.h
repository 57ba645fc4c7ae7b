/* The inside of a Dataset, for this folder alone. */
#ifndef DATA_CONTENTS_H
#define DATA_CONTENTS_H

#include <pthread.h>

#include "analysis/flow/quantized.h"
#include "data/source.h"
#include "data/ultralytics.h"

/* One item of each source. A sample is `batch` rows. */
typedef struct {
    size_t item;
    const char *name;
    const char *damage; /* that showed only when it was loaded */
} Row;

typedef struct {
    const char *name;
    Grid grid;
} IntegerInput;

struct Dataset {
    Arena arena;
    pthread_mutex_t *lock;  /* guards the arena and each row's `damage` once it is open */
    InputList inputs;       /* for noise, with every size fixed */
    DataSourceList sources; /* none for noise */
    VECTOR(Row) rows;
    size_t batch;
    VECTOR(IntegerInput) integer_inputs; /* loaded as reals, and then rounded */
    double footprint;
    UltralyticsMetadata exported; /* of the model */
    StringList class_names;
    const char *preprocessing, *assumptions;
};

/* A source of one item serves every row. */
static inline const Item *row_item(const Row *row, const DataSource *source)
{
    return &source->items.items[source->items.count == 1 ? 0 : row->item];
}

/* The first source of images, whose pictures a sample lists; or NULL. */
const DataSource *dataset_pictured_source(const Dataset *dataset);
/* Sets `preprocessing` and `assumptions` from the sources. */
void dataset_describe_preprocessing(Dataset *dataset);
void sample_quantize(Sample *sample, Arena *arena, const Dataset *dataset);

#endif
