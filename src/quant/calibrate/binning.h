/* The inner loops of a histogram, for each kind of processor. All give the same answers. */
#ifndef QUANT_CALIBRATE_BINNING_H
#define QUANT_CALIBRATE_BINNING_H

#include "base/macros.h"

enum {
    KEY_SHIFT = 20, /* a magnitude's key is its exponent and three bits */
    LEVELS_AN_OCTAVE = 8,
    LEVELS = 128, /* keys below the top one; the last level takes all that is smaller */
    MAGNITUDE_BITS = 0x7FFFFFFF,
    BINNING_LANES = 16, /* a count must be a multiple of this, but for the plain loops */
};

typedef struct {
    float least, greatest;
} Extremes;

static inline Extremes extremes_join(Extremes a, Extremes b)
{
    return (Extremes){MIN(a.least, b.least), MAX(a.greatest, b.greatest)};
}

/* Of every BINNING_LANES'th value, from each start. */
typedef struct {
    float least[BINNING_LANES], greatest[BINNING_LANES];
    float spoilt[BINNING_LANES]; /* NaN if one was not finite, or else 0 */
} LaneExtremes;

static inline void lane_extremes_add(LaneExtremes *extremes, size_t lane, float value)
{
    extremes->least[lane] = MIN(extremes->least[lane], value);
    extremes->greatest[lane] = MAX(extremes->greatest[lane], value);
    extremes->spoilt[lane] += value * 0;
}

typedef struct {
    const char *name;
    /* Widens the extremes. False, leaving them undefined, if a value is not finite. */
    bool (*widen)(Extremes *extremes, const float *values, size_t count);
    /* Each value's bin: twice its level below the key `top`, plus 1 if it is negative. */
    void (*locate)(uint8_t *bins, const float *values, size_t count, uint32_t top);
    /* The count must be a multiple of BINNING_LANES, also for the plain loops. */
    LaneExtremes (*scan_lanes)(const float *values, size_t count);
} Binner;

extern const Binner plain_binner;

/* Those that this processor can run, fastest first and the plain one last. NULL past the end. */
const Binner *binner_at(size_t index);

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint32_t magnitude_key(float value)
{
    return (float_bits(value) & MAGNITUDE_BITS) >> KEY_SHIFT;
}

#endif
