#include "compare/running/padding.h"

#include "outputs/rows.h"

/* The real tokens of one sequence. None if its mask is not one run of ones at an end. */
typedef struct {
    size_t first, count;
} Tokens;

static Tokens real_tokens(const Tensor *mask, size_t item)
{
    size_t length = (size_t)mask->dims[1];
    Tokens tokens = {0};
    for (size_t i = 0; i < length; i++) {
        double flag = tensor_real(mask, item * length + i);
        if (flag == 0)
            continue;
        tokens.first = tokens.count == 0 ? i : tokens.first;
        if (flag != 1 || i != tokens.first + tokens.count++)
            return (Tokens){0};
    }
    return tokens.first == 0 || tokens.first + tokens.count == length ? tokens : (Tokens){0};
}

static bool is_mask(const Tensor *input, const TensorList *inputs)
{
    bool has_sequences = false, fits = input->rank == 2 && tensor_is_readable(input);
    for (size_t i = 0; fits && i < inputs->count; i++) {
        const Tensor *other = inputs->items[i].tensor;
        has_sequences |= other != input && other->rank >= 2 && other->dims[0] == input->dims[0] &&
                         other->dims[1] == input->dims[1];
    }
    for (size_t item = 0; fits && has_sequences && item < (size_t)input->dims[0]; item++)
        fits = real_tokens(input, item).count > 0;
    return fits && has_sequences && input->count > 0;
}

/* The ids of a second segment look like padding on the left, but a true mask has more ones. */
static const Tensor *find_mask(const TensorList *inputs)
{
    const Tensor *mask = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        const Tensor *input = inputs->items[i].tensor;
        if (is_mask(input, inputs) &&
            (!mask || real_tokens(input, 0).count > real_tokens(mask, 0).count))
            mask = input;
    }
    return mask;
}

/* Of [batch, tokens, ...] or [batch, heads, tokens, ...], from the end; or 0. */
static int token_axis(const Tensor *output, const Tensor *mask)
{
    if (output->count == 0 || !tensor_is_readable(output) || element_bits(output->type) < 8)
        return 0;
    for (size_t axis = 1; axis <= 2 && axis + 1 < output->rank; axis++)
        if (output->dims[0] == mask->dims[0] && output->dims[axis] == mask->dims[1])
            return (int)axis - (int)output->rank;
    return 0;
}

static void cover(Tensor *output, const Tensor *mask, int axis)
{
    Fold fold = fold_at(output->rank, output->dims, axis);
    size_t bytes = fold.inner * element_bits(output->type) / 8;
    for (size_t outer = 0; outer < fold.outer; outer++) {
        Tokens real = real_tokens(mask, outer * (size_t)mask->dims[0] / fold.outer);
        uint8_t *sequence = (uint8_t *)tensor_data(output) + outer * fold.fields * bytes;
        for (size_t i = 0; real.count > 0 && i < fold.fields; i++)
            if (i < real.first || i >= real.first + real.count)
                memcpy(sequence + i * bytes, sequence + (real.first + i % real.count) * bytes,
                       bytes);
    }
}

void padding_cover(TensorList *outputs, Arena *arena, const TensorList *inputs)
{
    const Tensor *mask = find_mask(inputs);
    for (size_t i = 0; mask && i < outputs->count; i++) {
        const Tensor *output = outputs->items[i].tensor;
        int axis = output ? token_axis(output, mask) : 0;
        Tensor *covered = axis ? tensor_copy(arena, output) : NULL;
        if (covered) {
            cover(covered, mask, axis);
            outputs->items[i].tensor = covered;
        }
    }
}
