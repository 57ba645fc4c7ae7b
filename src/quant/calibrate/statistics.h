/* What calibration learns about a model. It serves every target, form and method. */
#ifndef QUANT_CALIBRATE_STATISTICS_H
#define QUANT_CALIBRATE_STATISTICS_H

#include "ir/model.h"
#include "quant/calibrate/histogram.h"
#include "quant/calibrate/moments.h"

enum { DIGEST_SIZE = 32, MOST_CHANNELS_APART = 1 << 16 };

typedef struct {
    uint8_t bytes[DIGEST_SIZE];
} Digest;

/* One of `count` shares of the samples, from 1. */
typedef struct {
    size_t index, count;
} Shard;

typedef enum {
    AXIS_NONE,   /* the whole tensor counts as one channel */
    AXIS_SECOND, /* as a Conv has it */
    AXIS_LAST,   /* as a MatMul has it */
} ChannelAxis;

typedef struct {
    const char *name;
    ChannelAxis axis;
    size_t channels;
    Histogram *histograms; /* one a channel; NULL when they follow from another tensor's */
    Moments *moments;      /* NULL unless a layer reads it */
} TensorStatistics;

/* Zeroed, they are empty. */
typedef struct {
    Arena arena;
    Digest model, samples;
    const char *preprocessing; /* as dataset_preprocessing gives it */
    Shard shard;
    uint64_t sample_count;
    VECTOR(TensorStatistics *) tensors;
    Table by_name;
} Statistics;

/* With room for what is asked; NULL when the arena fails. */
TensorStatistics *statistics_add(Statistics *statistics, const char *name, ChannelAxis axis,
                                 size_t channels, bool histograms, bool moments);
/* NULL when there are none. */
const TensorStatistics *statistics_find(const Statistics *statistics, const char *name);

/* Adds the counts of `part`. Refuses statistics of other tensors. */
Status statistics_merge(Statistics *sum, const Statistics *part, Error *error);

void statistics_free(Statistics *statistics);

Digest digest_bytes(Bytes bytes);
/* Of the files that it was read from, or of its encoding when it was made in memory. */
Status digest_model(Digest *digest, const Model *model, Error *error);

static inline bool digests_equal(const Digest *a, const Digest *b)
{
    return memcmp(a->bytes, b->bytes, DIGEST_SIZE) == 0;
}

#endif
