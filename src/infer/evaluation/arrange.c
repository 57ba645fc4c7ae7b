/* Operators that rearrange elements by their position. */
#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"

bool evaluate_reshape(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    const Fact *fact = evaluation->shapes[0];
    int64_t dims[MAX_RANK];
    size_t count, bytes;
    if (!input || !fact || fact->element != input->type || !fact_static_shape(dims, fact) ||
        !tensor_measure(&count, &bytes, input->type, fact->rank, dims) || count != input->count)
        return false;
    evaluation->outputs[0] = tensor_reshaped(evaluation->arena, input, fact->rank, dims);
    return evaluation->outputs[0];
}

static bool output_view(Evaluation *evaluation, size_t output, const Tensor *input, View *view)
{
    Tensor *result = result_like(evaluation, output, input);
    if (!result || !view_matches(view, result))
        return false;
    view_copy(result, input, view);
    return true;
}

bool evaluate_transpose(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    Ints order = node_ints(evaluation->node, "perm");
    if (!input || (order.count > 0 && order.count != input->rank))
        return false;
    View whole, view = {.rank = input->rank};
    view_whole(&whole, input);
    bool is_taken[MAX_RANK] = {0};
    for (size_t axis = 0; axis < input->rank; axis++) {
        size_t source = order.count > 0 ? (size_t)order.items[axis] : input->rank - 1 - axis;
        if (source >= input->rank || is_taken[source])
            return false;
        is_taken[source] = true;
        view.sizes[axis] = whole.sizes[source];
        view.strides[axis] = whole.strides[source];
    }
    return output_view(evaluation, 0, input, &view);
}

bool evaluate_expand(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    Tensor *result = result_like(evaluation, 0, input);
    View view;
    if (!result || !view_broadcast(&view, input, result))
        return false;
    view_copy(result, input, &view);
    return true;
}

/* Each axis is walked as two: the repeats, which go nowhere, and the input's own. */
bool evaluate_tile(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    Tensor *result = result_like(evaluation, 0, input);
    if (!result || result->rank != input->rank || 2 * input->rank > MAX_RANK || input->count == 0)
        return false;
    View whole, view = {.rank = 2 * input->rank};
    view_whole(&whole, input);
    for (size_t axis = 0; axis < input->rank; axis++) {
        if (result->dims[axis] % input->dims[axis] != 0)
            return false;
        view.sizes[2 * axis] = (size_t)(result->dims[axis] / input->dims[axis]);
        view.sizes[2 * axis + 1] = whole.sizes[axis];
        view.strides[2 * axis + 1] = whole.strides[axis];
    }
    view_copy(result, input, &view);
    return true;
}

static int64_t clamp_bound(int64_t bound, int64_t size, int64_t least, int64_t most)
{
    int64_t position = bound < 0 ? bound + size : bound;
    return MIN(MAX(position, least), most);
}

/* The size of the axis must not be 0. */
static void narrow(View *view, size_t axis, int64_t start, int64_t end, int64_t step)
{
    int64_t size = (int64_t)view->sizes[axis];
    start = clamp_bound(start, size, 0, step > 0 ? size : size - 1);
    end = step > 0 ? clamp_bound(end, size, 0, size) : clamp_bound(end, size, -1, size - 1);
    int64_t distance = step > 0 ? end - start : start - end;
    size_t pace = step > 0 ? (size_t)step : 0 - (size_t)step;
    view->sizes[axis] = distance > 0 ? ((size_t)distance - 1) / pace + 1 : 0;
    view->offset += (size_t)start * view->strides[axis];
    view->strides[axis] *= (size_t)step;
}

bool evaluate_slice(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    Arguments starts, ends, axes, steps;
    if (!input || input->count == 0 || !read_arguments(&starts, evaluation, 1, "starts") ||
        !read_arguments(&ends, evaluation, 2, "ends") ||
        !read_arguments(&axes, evaluation, 3, "axes") ||
        !read_arguments(&steps, evaluation, 4, NULL))
        return false;
    if (ends.count != starts.count || (axes.given && axes.count != starts.count) ||
        (steps.given && steps.count != starts.count))
        return false;

    View view;
    view_whole(&view, input);
    bool is_taken[MAX_RANK] = {0};
    for (size_t i = 0; i < starts.count; i++) {
        int64_t step = steps.given ? steps.items[i] : 1;
        size_t axis;
        if (!resolve_position(&axis, axes.given ? axes.items[i] : (int64_t)i, input->rank) ||
            is_taken[axis] || step == 0)
            return false;
        is_taken[axis] = true;
        narrow(&view, axis, starts.items[i], ends.items[i], step);
    }
    return output_view(evaluation, 0, input, &view);
}

bool evaluate_split(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    size_t axis;
    if (!input || !resolve_position(&axis, node_int(evaluation->node, "axis", 0), input->rank))
        return false;
    int64_t start = 0;
    for (size_t i = 0; i < evaluation->node->output_count; i++) {
        const Fact *fact = node_output(evaluation->node, i) ? evaluation->shapes[i] : NULL;
        int64_t size;
        if (!fact || !fact->has_rank || fact->rank != input->rank ||
            !expr_number(&size, fact->dims[axis]) || size < 0 || size > input->dims[axis] - start)
            return false;
        View view;
        view_whole(&view, input);
        view.sizes[axis] = (size_t)size;
        view.offset = (size_t)start * view.strides[axis];
        if (!output_view(evaluation, i, input, &view))
            return false;
        start += size;
    }
    return start == input->dims[axis];
}

bool evaluate_concat(Evaluation *evaluation)
{
    Tensor *result = result_like(evaluation, 0, operand(evaluation, 0));
    size_t axis;
    if (!result || !resolve_position(&axis, node_int(evaluation->node, "axis", 1), result->rank))
        return false;
    size_t rows = span_of(result, 0, axis), row_length = result->count / rows;
    size_t filled = 0;
    for (size_t i = 0; i < evaluation->node->input_count; i++) {
        const Tensor *part = operand(evaluation, i);
        if (!part || part->type != result->type || part->count % rows != 0)
            return false;
        size_t length = part->count / rows;
        if (length > row_length - filled)
            return false;
        for (size_t row = 0; length > 0 && row < rows; row++)
            copy_elements(result, row * row_length + filled, part, row * length, length);
        filled += length;
    }
    return filled == row_length;
}

bool evaluate_trilu(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    Tensor *result = result_like(evaluation, 0, input);
    Arguments shift;
    if (!result || result->rank < 2 || !tensor_same_shape(result, input) ||
        !read_arguments(&shift, evaluation, 1, NULL) || (shift.given && shift.count != 1))
        return false;
    int64_t diagonal = shift.given ? shift.items[0] : 0;
    bool is_upper = node_int(evaluation->node, "upper", 1);
    size_t rows = (size_t)input->dims[input->rank - 2];
    size_t columns = (size_t)input->dims[input->rank - 1];
    for (size_t i = 0; i < result->count; i++) {
        int64_t above = (int64_t)(i % columns) - (int64_t)(i / columns % rows);
        if (is_upper ? above >= diagonal : above <= diagonal)
            copy_elements(result, i, input, i, 1);
    }
    return true;
}
