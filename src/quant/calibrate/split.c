#include "quant/calibrate/split.h"

enum {
    FEWEST_TO_HOLD_OUT = 32,
    HELD_OUT_SHARE = 4, /* one sample in so many */
    MOST_HELD_OUT = 128,
};

Status samples_split(SampleSplit *split, Arena *arena, Dataset *dataset, Shard shard, Error *error)
{
    size_t total = dataset_count(dataset);
    size_t held = total < FEWEST_TO_HOLD_OUT ? 0 : MIN(total / HELD_OUT_SHARE, MOST_HELD_OUT);
    size_t *used = ARENA_ARRAY(arena, size_t, total), *spared = ARENA_ARRAY(arena, size_t, held);
    if (!used || !spared)
        return fail_memory(error);
    *split = (SampleSplit){{dataset, used, 0}, {dataset, spared, 0}, held > 0};
    for (size_t i = 0; i < total; i++) {
        size_t earlier = split->verification.count;
        if ((i + 1) * held / total > earlier)
            spared[split->verification.count++] = i;
        else if ((i - earlier) % shard.count == shard.index - 1)
            used[split->calibration.count++] = i;
    }
    if (!split->is_held_out)
        split->verification = all_samples(dataset);
    return STATUS_OK;
}

Status samples_all_measure(SampleSplit *split, Arena *arena, Dataset *dataset, Error *error)
{
    size_t *indices = ARENA_ARRAY(arena, size_t, MOST_HELD_OUT);
    if (!indices)
        return fail_memory(error);
    SampleSet all = all_samples(dataset);
    *split =
        (SampleSplit){{.dataset = dataset}, sample_set_thin(indices, MOST_HELD_OUT, &all), false};
    return STATUS_OK;
}

Status samples_halve(SampleSet halves[2], Arena *arena, const SampleSet *all, Error *error)
{
    size_t *indices = ARENA_ARRAY(arena, size_t, all->count), half = (all->count + 1) / 2;
    if (!indices)
        return fail_memory(error);
    for (size_t i = 0; i < all->count; i++)
        indices[i / 2 + i % 2 * half] = sample_set_index(all, i);
    halves[0] = (SampleSet){all->dataset, indices, half};
    halves[1] = (SampleSet){all->dataset, indices + half, all->count - half};
    return STATUS_OK;
}
