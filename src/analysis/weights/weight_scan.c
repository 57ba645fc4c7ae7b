/*
 * The one pass over a weight. Without its sign, a float's bits order as its magnitude does, with
 * infinity and NaN on top, so one integer maximum finds both the peak and anything not finite.
 */
#include <fp16.h>
#include <math.h>

#include "analysis/weights/weights.h"

enum {
    LANES = 16,             /* a fixed count, which compilers turn into vector instructions */
    BLOCK = 4096,           /* elements; stays in the first-level cache */
    RELEASE_EVERY = 1 << 19 /* elements; a multiple of BLOCK */
};

static const int32_t infinity_bits = 0x7F800000;

typedef struct {
    WeightScan scan;
    int32_t *peaks; /* magnitudes, by channel */
    size_t channel_count;
    size_t run; /* neighbouring elements that belong to one channel */
} Scanner;

static inline int32_t magnitude_at(const uint8_t *floats, size_t index)
{
    int32_t bits;
    memcpy(&bits, floats + index * sizeof bits, sizeof bits);
    return bits & INT32_MAX;
}

static inline void raise_lanes(int32_t *restrict peaks, const uint8_t *restrict floats)
{
#pragma GCC unroll 4
    for (size_t lane = 0; lane < LANES; lane++) {
        int32_t magnitude = magnitude_at(floats, lane);
        peaks[lane] = MAX(peaks[lane], magnitude);
    }
}

static int32_t peak_of(const uint8_t *floats, size_t count)
{
    int32_t lanes[LANES] = {0}, peak = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        raise_lanes(lanes, floats + i * sizeof(float));
    for (size_t lane = 0; i > 0 && lane < LANES; lane++)
        peak = MAX(peak, lanes[lane]);
    for (; i < count; i++)
        peak = MAX(peak, magnitude_at(floats, i));
    return peak;
}

static void raise_each(int32_t *peaks, const uint8_t *floats, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        raise_lanes(peaks + i, floats + i * sizeof(float));
    for (; i < count; i++)
        peaks[i] = MAX(peaks[i], magnitude_at(floats, i));
}

static void scan_block(Scanner *scanner, const uint8_t *floats, size_t first, size_t count)
{
    while (count > 0) {
        size_t channel = first / scanner->run % scanner->channel_count, length;
        if (scanner->run == 1) {
            length = MIN(count, scanner->channel_count - channel);
            raise_each(&scanner->peaks[channel], floats, length);
        } else {
            length = MIN(count, scanner->run - first % scanner->run);
            int32_t peak = peak_of(floats, length);
            scanner->peaks[channel] = MAX(scanner->peaks[channel], peak);
        }
        floats += length * sizeof(float);
        first += length;
        count -= length;
    }
}

static void count_and_clear_non_finite(WeightScan *scan, float *floats, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        scan->nan_count += isnan(floats[i]) != 0;
        scan->infinite_count += isinf(floats[i]) != 0;
        floats[i] = isfinite(floats[i]) ? floats[i] : 0;
    }
}

/* Returns the peak. Only a careful scan leaves out what is not finite. */
static int32_t scan_tensor(Scanner *scanner, const Tensor *tensor, bool is_careful)
{
    float converted[BLOCK];
    size_t released = 0;
    memset(scanner->peaks, 0, scanner->channel_count * sizeof *scanner->peaks);
    for (size_t first = 0; first < tensor->count; first += BLOCK) {
        size_t count = MIN(tensor->count - first, BLOCK), end = first + count;
        const uint8_t *floats = (const uint8_t *)converted;
        if (tensor->type == ELEMENT_FLOAT && !is_careful)
            floats = tensor->payload.data + first * sizeof(float);
        else
            tensor_read_floats(converted, tensor, first, count);
        if (is_careful)
            count_and_clear_non_finite(&scanner->scan, converted, count);
        scan_block(scanner, floats, first, count);
        if (end % RELEASE_EVERY == 0 || end == tensor->count) {
            tensor_release(tensor, released, end - released);
            released = end;
        }
    }
    return peak_of((const uint8_t *)scanner->peaks, scanner->channel_count);
}

static void attach_channels(Scanner *scanner, Arena *arena, const Tensor *tensor, size_t axis)
{
    size_t count = (size_t)tensor->dims[axis];
    int32_t *peaks = ARENA_ARRAY(arena, int32_t, count);
    if (!peaks)
        return;
    scanner->peaks = peaks;
    scanner->channel_count = scanner->scan.channel_count = count;
    scanner->run = 1;
    for (size_t i = axis + 1; i < tensor->rank; i++)
        scanner->run *= (size_t)tensor->dims[i];
}

WeightScan weight_scan(Arena *arena, const Tensor *tensor, int channel_axis)
{
    int32_t only_peak;
    Scanner scanner = {.peaks = &only_peak, .channel_count = 1, .run = SIZE_MAX};
    if (tensor->count > 0 && channel_axis >= 0 && (size_t)channel_axis < tensor->rank)
        attach_channels(&scanner, arena, tensor, (size_t)channel_axis);

    int32_t peak = scan_tensor(&scanner, tensor, false);
    if (peak >= infinity_bits)
        peak = scan_tensor(&scanner, tensor, true);
    scanner.scan.peak = fp32_from_bits((uint32_t)peak);
    scanner.scan.channel_peaks =
        arena_copy(arena, scanner.peaks, scanner.scan.channel_count, sizeof(float));
    if (!scanner.scan.channel_peaks)
        scanner.scan.channel_count = 0;
    return scanner.scan;
}
