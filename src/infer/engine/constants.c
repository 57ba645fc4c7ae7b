/* Gives small outputs their contents: from the evaluator, or from elements that are all numbers. */
#include "infer/engine/contents.h"
#include "infer/engine/engine.h"
#include "infer/evaluate.h"

enum { MOST_EVALUATED = 1024, MOST_OPERANDS = 64 };

static void set_constant(Inference *in, size_t output, const Tensor *tensor)
{
    int64_t dims[MAX_RANK];
    Fact fact = *infer_value(in, in->node->outputs[output]);
    if (!tensor || !tensor_is_readable(tensor) || tensor->type != fact.element ||
        tensor->rank != fact.rank || !fact_static_shape(dims, &fact))
        return;
    for (size_t axis = 0; axis < fact.rank; axis++) {
        if (dims[axis] != tensor->dims[axis])
            return;
    }
    fact_set_constant(in, &fact, tensor);
    infer_output_fact(in, output, infer_fact(in, fact));
}

/* Tiny results are always worth having; larger ones until an allowance is spent. */
static bool is_affordable(Inference *in, const Fact **shapes)
{
    size_t total = 0;
    for (size_t i = 0; i < in->node->output_count; i++) {
        size_t count = 0;
        shapes[i] = in->node->outputs[i] ? infer_value(in, in->node->outputs[i]) : NULL;
        if (shapes[i] && (shapes[i]->constant || !fact_static_count(&count, shapes[i]) ||
                          count > MOST_EVALUATED))
            return false;
        total += count;
    }
    if (total <= MAX_ELEMENTS)
        return true;
    if (total > in->engine->elements_left)
        return false;
    in->engine->elements_left -= total;
    return true;
}

static bool evaluate(Inference *in, const Op *op)
{
    const Node *node = in->node;
    const Tensor *inputs[MOST_OPERANDS], *outputs[MOST_OPERANDS];
    const Fact *shapes[MOST_OPERANDS];
    if (!op->evaluate || op->traits & OP_RANDOM || node->input_count > MOST_OPERANDS ||
        node->output_count > MOST_OPERANDS)
        return false;
    for (size_t i = 0; i < node->input_count; i++) {
        inputs[i] = infer_constant(in, i);
        if (node->inputs[i] && (!inputs[i] || inputs[i]->count > MOST_EVALUATED))
            return false;
    }
    if (!is_affordable(in, shapes) || !node_evaluate(outputs, in->arena, node, inputs, shapes))
        return false;
    for (size_t i = 0; i < node->output_count; i++) {
        if (node->outputs[i])
            set_constant(in, i, outputs[i]);
    }
    return true;
}

static Ratio item_of(const Fact *fact, size_t index)
{
    return fact->ratios ? fact->ratios[index] : (Ratio){fact->elements[index], 1};
}

static void store_numbers(Inference *in, size_t output)
{
    const Fact *fact = infer_value(in, in->node->outputs[output]);
    int64_t dims[MAX_RANK];
    size_t count;
    if (fact->constant || (!fact->elements && !fact->ratios) || !fact_static_shape(dims, fact) ||
        !fact_static_count(&count, fact) ||
        !tensor_measure(&count, &(size_t){0}, fact->element, fact->rank, dims))
        return;
    for (size_t i = 0; i < count; i++) {
        /* A ratio does not tell a float's two zeros apart. */
        const Expr *numerator = item_of(fact, i).numerator;
        if (!expr_number(NULL, numerator) || (fact->ratios && expr_least(numerator) == 0))
            return;
    }
    Tensor *tensor = tensor_new(in->arena, fact->element, fact->rank, dims);
    for (size_t i = 0; tensor && i < count; i++) {
        Ratio item = item_of(fact, i);
        int64_t numerator = expr_least(item.numerator);
        if (fact->ratios)
            tensor_set_real(tensor, i, (double)numerator / (double)item.denominator);
        else
            tensor_set_int(tensor, i, numerator);
    }
    set_constant(in, output, tensor);
}

void infer_constants(Inference *in, const Op *op)
{
    if (evaluate(in, op))
        return;
    for (size_t i = 0; i < in->node->output_count; i++)
        store_numbers(in, i);
}
