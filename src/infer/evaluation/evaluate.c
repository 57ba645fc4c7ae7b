/* Running a kernel, and the helpers that kernels share. */
#include "infer/evaluate.h"

#include <math.h>

#include "infer/evaluation/kernels.h"

const Tensor *operand(const Evaluation *evaluation, size_t index)
{
    return node_input(evaluation->node, index) ? evaluation->inputs[index] : NULL;
}

const Tensor *numeric_operand(const Evaluation *evaluation, size_t index)
{
    const Tensor *tensor = operand(evaluation, index);
    if (!tensor_is_readable(tensor))
        return NULL;
    for (size_t i = 0; tensor->type == ELEMENT_UINT64 && i < tensor->count; i++)
        if (tensor_int(tensor, i) < 0)
            return NULL;
    return tensor;
}

const Tensor *index_operand(const Evaluation *evaluation, size_t index)
{
    const Tensor *tensor = numeric_operand(evaluation, index);
    return tensor && element_is_integer(tensor->type) ? tensor : NULL;
}

bool read_arguments(Arguments *arguments, const Evaluation *evaluation, size_t index,
                    const char *attribute)
{
    const Tensor *tensor = index_operand(evaluation, index);
    if (!tensor && operand(evaluation, index))
        return false;
    Ints listed = attribute ? node_ints(evaluation->node, attribute) : (Ints){0};
    arguments->given = tensor || listed.count > 0;
    arguments->count = tensor ? tensor->count : listed.count;
    if (arguments->count > COUNT_OF(arguments->items))
        return false;
    for (size_t i = 0; i < arguments->count; i++)
        arguments->items[i] = tensor ? tensor_int(tensor, i) : listed.items[i];
    return true;
}

Tensor *result_new(Evaluation *evaluation, size_t index)
{
    if (!node_output(evaluation->node, index))
        return NULL;
    const Fact *fact = evaluation->shapes[index];
    int64_t dims[MAX_RANK];
    size_t count, bytes;
    if (!fact || fact->kind != TYPE_TENSOR || element_bits(fact->element) == 0 ||
        !fact_static_shape(dims, fact) ||
        !tensor_measure(&count, &bytes, fact->element, fact->rank, dims))
        return NULL;
    Tensor *result = tensor_new(evaluation->arena, fact->element, fact->rank, dims);
    evaluation->outputs[index] = result;
    return result;
}

Tensor *result_like(Evaluation *evaluation, size_t index, const Tensor *source)
{
    if (!source || element_bits(source->type) < 8)
        return NULL;
    Tensor *result = result_new(evaluation, index);
    return result && result->type == source->type ? result : NULL;
}

bool resolve_position(size_t *position, int64_t given, size_t count)
{
    *position = (size_t)given + (given < 0 ? count : 0);
    return *position < count;
}

size_t span_of(const Tensor *tensor, size_t first, size_t end)
{
    size_t span = 1;
    for (size_t axis = first; axis < end; axis++)
        span *= (size_t)tensor->dims[axis];
    return span;
}

bool fits_integer(double value, ElementType type)
{
    bool is_signed = element_is_signed_integer(type);
    unsigned value_bits = MIN(element_bits(type) - is_signed, 63);
    double limit = (double)((uint64_t)1 << value_bits);
    return value < limit && trunc(value) >= (is_signed ? -limit : 0);
}

bool is_exact_as_double(double value)
{
    return fabs(value) < 0x1p53;
}

bool holds_nan(const Tensor *tensor)
{
    if (!element_is_float(tensor->type))
        return false;
    for (size_t i = 0; i < tensor->count; i++)
        if (isnan(tensor_real(tensor, i)))
            return true;
    return false;
}

void copy_elements(Tensor *to, size_t to_index, const Tensor *from, size_t from_index, size_t count)
{
    size_t width = element_bits(from->type) / 8;
    if (count > 0)
        memcpy((uint8_t *)tensor_data(to) + to_index * width,
               from->payload.data + from_index * width, count * width);
}

static bool has_sound_inputs(const Node *node, const Tensor *const *inputs)
{
    for (size_t i = 0; i < node->input_count; i++) {
        const Tensor *input = inputs[i];
        if (node->inputs[i] && (!input || input->state != TENSOR_SOUND || input->rank > MAX_RANK))
            return false;
    }
    return true;
}

static bool has_attribute_references(const Node *node)
{
    for (size_t i = 0; i < node->attributes.count; i++)
        if (node->attributes.items[i].reference)
            return true;
    return false;
}

/* Kernels are spared this case, in which the other sizes may be of any magnitude. */
static bool has_only_empty_outputs(const Evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->node->output_count; i++) {
        const Fact *fact = evaluation->node->outputs[i] ? evaluation->shapes[i] : NULL;
        if (!fact || fact_is_empty(fact) != ANSWER_YES)
            return false;
    }
    return true;
}

static bool make_empty_outputs(Evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->node->output_count; i++)
        if (!result_new(evaluation, i))
            return false;
    return true;
}

static bool computes_in_halves(const Evaluation *evaluation)
{
    const Node *node = evaluation->node;
    if (node_has_trait(node, OP_MOVES_DATA | OP_CASTS) || !evaluation->shapes[0] ||
        evaluation->shapes[0]->element != ELEMENT_FLOAT16)
        return false;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && evaluation->inputs[i]->type == ELEMENT_FLOAT16)
            return true;
    return false;
}

/* NULL if the type cannot hold each element exactly. */
static const Tensor *retyped(Arena *arena, const Tensor *tensor, ElementType type)
{
    Tensor *result = tensor_new(arena, type, tensor->rank, tensor->dims);
    for (size_t i = 0; result && i < result->count; i++) {
        double element = tensor_real(tensor, i);
        tensor_set_real(result, i, element);
        if (tensor_real(result, i) != element && !isnan(element))
            return NULL;
    }
    return result;
}

/*
 * A runtime computes float16 nodes in float32 and keeps that between them, so what rounding would
 * take here a later node can bring back. Only a result that needs no rounding is known.
 */
static bool evaluate_in_singles(const Op *op, Evaluation *evaluation)
{
    const Node *node = evaluation->node;
    Arena *arena = evaluation->arena;
    const Tensor **inputs =
        arena_copy(arena, evaluation->inputs, node->input_count, sizeof *inputs);
    const Fact **shapes = arena_copy(arena, evaluation->shapes, node->output_count, sizeof *shapes);
    for (size_t i = 0; inputs && i < node->input_count; i++)
        if (node->inputs[i] && inputs[i]->type == ELEMENT_FLOAT16)
            inputs[i] = retyped(arena, inputs[i], ELEMENT_FLOAT);
    if (arena->failed)
        return false;
    Fact wide = *shapes[0];
    wide.element = ELEMENT_FLOAT;
    shapes[0] = &wide;
    const Tensor **outputs = evaluation->outputs;
    if (!op->evaluate(&(Evaluation){node, arena, inputs, shapes, outputs}) || !outputs[0])
        return false;
    outputs[0] = retyped(arena, outputs[0], ELEMENT_FLOAT16);
    return outputs[0] != NULL;
}

static bool run_kernel(const Op *op, Evaluation *evaluation)
{
    if (evaluation->node->input_count > 0 && has_only_empty_outputs(evaluation))
        return make_empty_outputs(evaluation);
    return computes_in_halves(evaluation) ? evaluate_in_singles(op, evaluation)
                                          : op->evaluate(evaluation);
}

bool node_evaluate(const Tensor **outputs, Arena *arena, const Node *node,
                   const Tensor *const *inputs, const Fact *const *shapes)
{
    const Op *op = op_find(node);
    if (!op || !op->evaluate || node_opset_is_newer(node) || node_callee(node))
        return false;
    if (!node_output(node, 0) || !has_sound_inputs(node, inputs) || has_attribute_references(node))
        return false;
    for (size_t i = 0; i < node->output_count; i++)
        outputs[i] = NULL;

    Evaluation evaluation = {node, arena, inputs, shapes, outputs};
    if (!run_kernel(op, &evaluation))
        return false;
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && !outputs[i])
            return false;
    return !arena->failed;
}
