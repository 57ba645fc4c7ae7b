#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"

typedef enum { PAD_CONSTANT, PAD_EDGE, PAD_REFLECT, PAD_WRAP, PAD_MODE_COUNT } PadMode;

typedef struct {
    PadMode mode;
    int64_t before[MAX_RANK], after[MAX_RANK];
} Padding;

static PadMode mode_of(const Node *node)
{
    static const char *const names[PAD_MODE_COUNT] = {"constant", "edge", "reflect", "wrap"};
    PadMode mode = PAD_CONSTANT;
    while (mode < PAD_MODE_COUNT && !same_string(names[mode], node_string(node, "mode", names[0])))
        mode++;
    return mode;
}

static bool read_padding(Padding *padding, const Evaluation *evaluation, size_t rank)
{
    *padding = (Padding){.mode = mode_of(evaluation->node)};
    Arguments pads, axes;
    if (!read_arguments(&pads, evaluation, 1, "pads") ||
        !read_arguments(&axes, evaluation, 3, NULL))
        return false;
    size_t count = axes.given ? axes.count : rank;
    if (padding->mode == PAD_MODE_COUNT || pads.count != 2 * count)
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t axis = i;
        if (axes.given && !resolve_position(&axis, axes.items[i], rank))
            return false;
        padding->before[axis] = pads.items[i];
        padding->after[axis] = pads.items[count + i];
    }
    return true;
}

/* Runtimes agree on the other modes only while nothing is cut off and the input goes round once. */
static bool is_plain(const Padding *padding, size_t axis, int64_t size, int64_t padded)
{
    int64_t before = padding->before[axis], after = padding->after[axis];
    int64_t least = padding->mode == PAD_CONSTANT ? -size : 0;
    int64_t most = padding->mode == PAD_REFLECT ? size - 1
                   : padding->mode == PAD_WRAP  ? size
                                                : padded;
    return MIN(before, after) >= least && MAX(before, after) <= most &&
           before + size + after == padded;
}

/* Where a position outside the input takes its element from. */
static int64_t fold_back(PadMode mode, int64_t position, int64_t size)
{
    if (mode == PAD_EDGE)
        return position < 0 ? 0 : size - 1;
    if (mode == PAD_REFLECT)
        return position < 0 ? -position : 2 * (size - 1) - position;
    return position < 0 ? position + size : position - size;
}

/* False where the fill value goes. */
static bool find_source(size_t *source, const Padding *padding, const Tensor *input,
                        const View *place)
{
    *source = 0;
    for (size_t axis = 0; axis < input->rank; axis++) {
        int64_t size = input->dims[axis];
        int64_t position = (int64_t)place->position[axis] - padding->before[axis];
        if (position < 0 || position >= size) {
            if (padding->mode == PAD_CONSTANT)
                return false;
            position = fold_back(padding->mode, position, size);
        }
        *source = *source * (size_t)size + (size_t)position;
    }
    return true;
}

static const Tensor *fill_value(const Evaluation *evaluation, ElementType type)
{
    const Tensor *given = operand(evaluation, 2);
    if (given)
        return given->type == type && given->count == 1 ? given : NULL;
    return tensor_scalar(evaluation->arena, type, node_float(evaluation->node, "value", 0));
}

bool evaluate_pad(Evaluation *evaluation)
{
    const Tensor *input = numeric_operand(evaluation, 0);
    Tensor *result = result_like(evaluation, 0, input);
    Padding padding;
    if (!result || result->rank != input->rank || input->count == 0 ||
        !read_padding(&padding, evaluation, input->rank))
        return false;
    for (size_t axis = 0; axis < input->rank; axis++)
        if (!is_plain(&padding, axis, input->dims[axis], result->dims[axis]))
            return false;
    const Tensor *fill = fill_value(evaluation, input->type);
    if (!fill)
        return false;

    View place;
    view_whole(&place, result);
    for (size_t i = 0; i < result->count; i++, view_next(&place)) {
        size_t source;
        if (find_source(&source, &padding, input, &place))
            copy_elements(result, i, input, source, 1);
        else
            copy_elements(result, i, fill, 0, 1);
    }
    return true;
}
