#include "passes/scaling.h"

#include <math.h>

/* The share of a number that rounding to the type may take, short of underflow. */
static double rounding_of(ElementType type)
{
    return type == ELEMENT_BFLOAT16 ? 0x1p-7 : type == ELEMENT_FLOAT16 ? 0x1p-10 : 0x1p-23;
}

typedef struct {
    double peak, worst_error;
} Channel;

/* A few tiny weights may underflow, while that costs no more than the rounding of the largest. */
static bool keeps_precision(const Channel *channels, size_t count, ElementType type)
{
    for (size_t i = 0; i < count; i++)
        if (channels[i].worst_error > channels[i].peak * rounding_of(type))
            return false;
    return true;
}

static const Tensor *scale(Arena *arena, const Tensor *tensor, const double *factors,
                           ChannelLayout layout)
{
    Tensor *scaled = tensor_new(arena, tensor->type, tensor->rank, tensor->dims);
    Channel *channels = ARENA_ARRAY(arena, Channel, layout.groups * layout.width);
    if (!scaled || !channels)
        return NULL;
    size_t part = tensor->count / layout.groups;
    for (size_t first = 0; first < tensor->count; first += layout.run) {
        size_t index = first / part * layout.width + first / layout.run % layout.width;
        Channel *channel = &channels[index];
        for (size_t i = first; i < first + layout.run; i++) {
            double element = tensor_real(tensor, i);
            double exact = element * factors[index];
            tensor_set_real(scaled, i, exact);
            double stored = tensor_real(scaled, i);
            if (isfinite(element) && !isfinite(stored))
                return NULL;
            channel->peak = MAX(fabs(exact), channel->peak);
            channel->worst_error = MAX(fabs(stored - exact), channel->worst_error);
        }
    }
    tensor_release(tensor, 0, tensor->count);
    return keeps_precision(channels, layout.groups * layout.width, tensor->type) ? scaled : NULL;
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
