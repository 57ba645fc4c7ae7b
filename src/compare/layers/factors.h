/*
 * An equalized tensor "x" is stored as "x_scaled", each channel times a factor. The model's
 * metadata says which, so that the two can still be compared; onnx-quant(1) gives the format.
 */
#ifndef COMPARE_LAYERS_FACTORS_H
#define COMPARE_LAYERS_FACTORS_H

#include "base/table.h"
#include "base/text.h"
#include "ir/model.h"

#define FACTORS_METADATA_KEY "onnx_preflight.factors"
#define SCALED_ENDING "_scaled"

typedef struct {
    int64_t axis; /* counted from the last, which is -1 */
    size_t count;
    const float *values;
} ChannelFactors;

/* Starts zeroed. */
typedef struct {
    Text text;
    ChannelFactors last;
} FactorRecord;

/* The values must outlive the record. */
void factors_add(FactorRecord *record, const char *tensor, ChannelFactors factors);
/* Frees the record. */
void factors_store(Model *model, FactorRecord *record);

/* ChannelFactors by the name of the stored tensor. What is malformed is left out. */
Table factors_read(Arena *arena, const Model *model);

#endif
