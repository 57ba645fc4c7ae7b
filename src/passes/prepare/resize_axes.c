/*
 * ONNX Runtime moves a Resize near an integer Conv to channels-last, and in doing so takes its
 * operands to cover every axis. With the `axes` attribute, the model then fails to load or to run.
 */
#include "analysis/flow/resampling.h"
#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/prepare/prepare.h"

enum { REGION = 1, SCALES = 2, SIZES = 3 };

typedef struct {
    Builder builder;
    Node *node;
    size_t rank, count;
    size_t axes[MAX_RANK];
} Resize;

/* The operand is `lists` lists over the named axes, and `defaults` as many over all axes. */
static void complete_operand(const Resize *resize, size_t index, Value *defaults, size_t lists)
{
    int64_t picks[2 * MAX_RANK];
    size_t length = lists * resize->rank;
    for (size_t i = 0; i < length; i++)
        picks[i] = (int64_t)i;
    for (size_t list = 0; list < lists; list++)
        for (size_t i = 0; i < resize->count; i++)
            picks[list * resize->rank + resize->axes[i]] =
                (int64_t)(length + list * resize->count + i);
    const Builder *builder = &resize->builder;
    Value *both = BUILD(builder, "Concat", defaults, resize->node->inputs[index]);
    node_set_int(producer_of(both), "axis", 0);
    node_set_input(resize->node, index,
                   BUILD(builder, "Gather", both, build_ints(builder, "picks", picks, length)));
}

static Value *zeros_then_ones(const Resize *resize, ElementType type, size_t zeros)
{
    Tensor *tensor = tensor_new(&resize->node->graph->model->arena, type, 1,
                                (const int64_t[]){(int64_t)(zeros + resize->rank)});
    for (size_t i = zeros; tensor && i < tensor->count; i++)
        tensor_set_real(tensor, i, 1);
    return build_constant(&resize->builder, "defaults", tensor);
}

static bool is_given(const Facts *facts, const Value *operand)
{
    return operand && fact_is_empty(fact_of(facts, operand)) != ANSWER_YES;
}

static bool read_axes(Resize *resize, const Facts *facts, Node *node)
{
    Ints axes = node_ints(node, "axes");
    const Fact *input = fact_of(facts, node_input(node, 0));
    if (axes.count == 0 || !input->has_rank || axes.count > input->rank)
        return false;
    *resize = (Resize){builder_before(node), node, .rank = input->rank, .count = axes.count};
    for (size_t i = 0; i < axes.count; i++)
        if (!fact_axis(&resize->axes[i], input, axes.items[i]))
            return false;
    return true;
}

static bool cover_all_axes(PassContext *context, const Facts *facts, Node *node)
{
    Resize resize;
    if (!node_is(node, "Resize") || !read_axes(&resize, facts, node))
        return false;
    bool has_sizes = is_given(facts, node_input(node, SIZES));
    ElementType region = fact_of(facts, node_input(node, REGION))->element;
    bool crops = resize_crops(node);
    /* A kept aspect ratio would spread to the other axes. */
    bool stretches =
        same_string(node_string(node, "keep_aspect_ratio_policy", "stretch"), "stretch");
    if (has_sizes == is_given(facts, node_input(node, SCALES)) || (has_sizes && !stretches) ||
        (crops && !element_is_float(region)))
        return false;

    if (crops)
        complete_operand(&resize, REGION, zeros_then_ones(&resize, region, resize.rank), 2);
    else
        node_set_input(node, REGION, NULL);
    if (has_sizes)
        complete_operand(&resize, SIZES, BUILD(&resize.builder, "Shape", node->inputs[0]), 1);
    else
        complete_operand(&resize, SCALES, zeros_then_ones(&resize, ELEMENT_FLOAT, 0), 1);
    node_remove_attribute(node, "axes");
    pass_report(context, "gave %s operands for every axis", pass_node_name(context, node));
    return true;
}

const Pass resize_axes_pass = {
    .name = "resize-axes",
    .summary = "give a Resize operands for every axis, in place of its axes attribute",
    .rewrite = cover_all_axes,
};
