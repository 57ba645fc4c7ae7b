/* All sizes at once if the fault allows it, then one size at a time, then one axis of it. */
#include "reduce/crop.h"
#include "reduce/stages.h"

enum { MOST_TRIALS = 64 };

typedef struct {
    Reduction *reduction;
    size_t last_trial;
} Shrinker;

static Status try_crop(bool *fails, const Shrinker *shrinker, Crop crop, Error *error)
{
    *fails = false;
    if (shrinker->reduction->trials >= shrinker->last_trial)
        return STATUS_OK;
    Reproducer candidate;
    TRY(reproducer_clone(&candidate, &shrinker->reduction->best, error));
    bool is_sound;
    Status status = reproducer_crop(&is_sound, &candidate, crop, error);
    if (status == STATUS_OK && is_sound)
        status = reduction_try(fails, shrinker->reduction, &candidate, error);
    reproducer_free(&candidate);
    return status;
}

/* Keeping either half follows a fault that lies in a few elements. */
static Status shrink_size(const Shrinker *shrinker, int64_t size, int64_t axis, Error *error)
{
    bool fails;
    TRY(try_crop(&fails, shrinker, (Crop){.size = size, .axis = axis}, error));
    if (fails)
        return STATUS_OK;
    do {
        TRY(try_crop(&fails, shrinker, (Crop){size, axis, .halves = true}, error));
        if (!fails)
            TRY(try_crop(&fails, shrinker, (Crop){size, axis, true, .keeps_end = true}, error));
        size = size == CROP_ANY ? size : size - size / 2;
    } while (fails);
    return STATUS_OK;
}

/* The largest size under `bound`, or 0. A bit of `axes` is set for each axis that has it. */
static Status find_next_size(int64_t *size, uint64_t *axes, const Reproducer *reproducer,
                             int64_t bound, Error *error)
{
    Arena arena = {0};
    ValueList sources = reproducer_sources(&arena, reproducer);
    *size = 0;
    *axes = 0;
    for (size_t i = 0; i < sources.count; i++) {
        const Tensor *tensor = reproducer_tensor(reproducer, sources.items[i]);
        for (size_t axis = 0; axis < MIN(tensor->rank, MAX_RANK); axis++) {
            if (tensor->dims[axis] >= bound || tensor->dims[axis] < *size)
                continue;
            *axes = (tensor->dims[axis] == *size ? *axes : 0) | (uint64_t)1 << axis;
            *size = tensor->dims[axis];
        }
    }
    Status status = arena_status(&arena, error);
    arena_free(&arena);
    return status;
}

static Status shrink_each_size(const Shrinker *shrinker, Error *error)
{
    for (int64_t size = INT64_MAX;;) {
        uint64_t axes;
        TRY(find_next_size(&size, &axes, &shrinker->reduction->best, size, error));
        if (size <= SMALL_SIZE)
            return STATUS_OK;
        TRY(shrink_size(shrinker, size, CROP_ANY, error));
        bool has_several_axes = (axes & (axes - 1)) != 0;
        for (int64_t axis = 0; has_several_axes && axis < MAX_RANK; axis++)
            if (axes >> axis & 1)
                TRY(shrink_size(shrinker, size, axis, error));
    }
}

Status reduction_shrink(Reduction *reduction, Error *error)
{
    Shrinker shrinker = {reduction, reduction->trials + MOST_TRIALS};
    TRY(shrink_size(&shrinker, CROP_ANY, CROP_ANY, error));
    return shrink_each_size(&shrinker, error);
}
