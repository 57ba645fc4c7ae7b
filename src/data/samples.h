/* Sets of samples, and work on each of them. */
#ifndef DATA_SAMPLES_H
#define DATA_SAMPLES_H

#include "base/parallel.h"
#include "data/dataset.h"

/* Some samples of a dataset. */
typedef struct {
    Dataset *dataset;
    const size_t *indices; /* NULL is the first `count` */
    size_t count;
} SampleSet;

SampleSet all_samples(Dataset *dataset);
/* Up to `most` of the samples, evenly spread. The result borrows `indices`, which holds as many. */
SampleSet sample_set_thin(size_t *indices, size_t most, const SampleSet *samples);

static inline size_t sample_set_index(const SampleSet *samples, size_t position)
{
    return samples->indices ? samples->indices[position] : position;
}

/* The first that is not skipped. */
Status sample_set_load_first(Sample *sample, Arena *arena, const SampleSet *samples, Error *error);

/* With no more threads than can each hold a sample, and its run, in the memory that is free. */
Workers workers_within_memory(Workers workers, const Dataset *dataset);

/* The sample lasts for the call. */
typedef Status SampleJob(void *user, const Sample *sample, size_t worker, Error *error);

/*
 * Each worker loads its own samples, so one decodes while another runs the model. Skipped samples
 * get no job; if all are, that is an error. A job's error gains the sample's name.
 */
Status for_each_sample(const Workers *workers, const SampleSet *samples, SampleJob *job, void *user,
                       Error *error);

#endif
