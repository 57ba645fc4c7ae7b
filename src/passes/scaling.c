#include "passes/scaling.h"

#include <math.h>

static const Tensor *scale(Arena *arena, const Tensor *tensor, const double *factors,
                           ChannelLayout layout)
{
    Tensor *scaled = tensor_new(arena, tensor->type, tensor->rank, tensor->dims);
    if (!scaled)
        return NULL;
    size_t part = tensor->count / layout.groups;
    for (size_t first = 0; first < tensor->count; first += layout.run) {
        double factor = factors[first / part * layout.width + first / layout.run % layout.width];
        for (size_t i = first; i < first + layout.run; i++) {
            double element = tensor_real(tensor, i);
            tensor_set_real(scaled, i, element * factor);
            if (isfinite(element) && !isfinite(tensor_real(scaled, i)))
                return NULL;
        }
    }
    tensor_release(tensor, 0, tensor->count);
    return scaled;
}

const Tensor *tensor_scale(PassContext *context, const Tensor *tensor, const double *factors,
                           ChannelLayout layout)
{
    Arena arena = {0};
    const Tensor *scaled = scale(&arena, tensor, factors, layout);
    if (scaled)
        scaled = weight_store_add(&context->weights, context->model, scaled);
    context->scratch.failed |= arena.failed;
    arena_free(&arena);
    return scaled;
}
