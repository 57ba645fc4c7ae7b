/* Images, arrays or noise, as samples for one model. */
#ifndef DATA_DATASET_H
#define DATA_DATASET_H

#include "data/image/image.h"
#include "data/labels/label.h"
#include "data/options.h"
#include "passes/metadata.h"
#include "runtime/runtime.h"

typedef struct Dataset Dataset;

/* One image of a sample. */
typedef struct {
    const char *path;
    Image image;     /* as decoded, before resizing */
    Rectangle place; /* of the whole image, in the input's pixels; a crop reaches outside */
    ImageSize input_size;
} Picture;

/* The inputs of one run. */
typedef struct {
    size_t index;
    const char *name; /* its first file; not yet printable */
    bool is_skipped;  /* its file proved damaged, and it holds nothing */
    TensorList inputs;
    /* Of the first input: none for arrays, several for a fixed batch. Repeats fill a short one. */
    VECTOR(Picture) pictures;
} Sample;

/*
 * Lists the samples in a fixed order; having none is an error. The model's declared inputs and
 * metadata decide their form, so fix sizes first. The model and the options may be freed
 * afterwards.
 */
Status dataset_open(Dataset **dataset, const Model *model, const DataOptions *options,
                    Error *error);
/* Likewise, but an input that --integer-io made takes pictures and reals as well as integers. */
Status dataset_open_quantizing(Dataset **dataset, const Model *model, const DataOptions *options,
                               Error *error);
/* Accepts NULL. */
void dataset_free(Dataset *dataset);

size_t dataset_count(const Dataset *dataset);
const char *dataset_sample_name(const Dataset *dataset, size_t index);
bool dataset_is_random(const Dataset *dataset);
bool dataset_has_images(const Dataset *dataset);
/* One of `paths` that is a file of its own, which no output may replace; or NULL. */
const char *dataset_find_own_file(Arena *arena, const Dataset *dataset, const StringList *paths);

/* Several threads may load at once. The sample lives in the arena. */
Status dataset_load(Sample *sample, Arena *arena, Dataset *dataset, size_t index, Error *error);

/* "PATH: reason" for each damaged file met so far, in a fixed order. Not yet printable. */
StringList dataset_skipped(Arena *arena, const Dataset *dataset);

/* What was relocated or passed over when the files were listed. Not yet printable. */
StringList dataset_notes(Arena *arena, const Dataset *dataset);

/* From the model's metadata or a data.yaml, or NULL. Not yet printable. */
const char *dataset_class_name(const Dataset *dataset, size_t class_index);

/*
 * One printable line, equal for equal preprocessing, for metadata and hashes: the options that
 * repeat it, such as "--size 640x640 --resize letterbox ...", or "none" for arrays.
 */
const char *dataset_preprocessing(const Dataset *dataset);
/* Printable, for people: the same, and where each choice came from. "" for arrays. */
const char *dataset_assumptions(const Dataset *dataset);
/* Works out the bytes that a sample takes while the model runs on it. They are 0 until then. */
Status dataset_estimate_footprint(Dataset *dataset, const Model *model, Error *error);
double dataset_footprint(const Dataset *dataset);

typedef enum { FINGERPRINT_CONTENTS, FINGERPRINT_NAMES } FingerprintDepth;

/* Hexadecimal SHA-256 of the samples' order, base names, sizes and, at that depth, contents.
 * Moving the folder keeps it. */
Status dataset_fingerprint(const char **fingerprint, Arena *arena, const Dataset *dataset,
                           FingerprintDepth depth, Error *error);

#endif
