/* The steps of Softmax and its kin, BatchNormalization and GroupNormalization. */
#include "passes/opset/steps.h"

enum { OPSET_WITH_ALLOWZERO = 14 };

/* The one axis that holds all the elements from `first` on, if there is such. */
static bool find_only_axis(int64_t *only, const Fact *input, int64_t first)
{
    *only = -1;
    if (first == -1)
        return true;
    int64_t rank = (int64_t)input->rank;
    if (!input->has_rank || first < -rank || first >= rank)
        return false;
    size_t candidates = 0;
    for (int64_t axis = first < 0 ? first + rank : first; axis < rank; axis++) {
        if (expr_is(input->dims[axis], 1) != ANSWER_YES) {
            *only = axis;
            candidates++;
        }
    }
    return candidates <= 1;
}

/* The old forms worked on all the axes from `axis` on, as if they were one. */
void softmax_along_one_axis(const Conversion *conversion)
{
    Node *node = conversion->node;
    int64_t first = node_int(node, "axis", 1), only;
    if (find_only_axis(&only, conversion_fact(conversion, 0), first)) {
        if (only != first || !node_attribute(node, "axis"))
            node_set_int(node, "axis", only);
        return;
    }
    Builder builder = builder_before(node);
    Value *shape = BUILD(&builder, "Shape", node_input(node, 0));
    Value *rows = BUILD(&builder, "Flatten", node_input(node, 0));
    node_set_int(producer_of(rows), "axis", first);
    node_set_input(node, 0, rows);
    node_set_int(node, "axis", -1);

    Node *restore = build_after(node, 0, "Reshape");
    node_set_input(restore, 1, shape);
    if (conversion->target >= OPSET_WITH_ALLOWZERO &&
        fact_is_empty(conversion_fact(conversion, 0)) != ANSWER_NO)
        node_set_int(restore, "allowzero", 1);
}

const char *batch_norm_per_element(const Conversion *conversion)
{
    return node_int(conversion->node, "spatial", 1) ? NULL : "has statistics for each element";
}

void batch_norm_drop_spatial(const Conversion *conversion)
{
    node_remove_attribute(conversion->node, "spatial");
}

const char *batch_norm_training(const Conversion *conversion)
{
    for (size_t i = 1; i < conversion->node->output_count; i++)
        if (conversion->node->outputs[i])
            return "is in training mode";
    return NULL;
}

void batch_norm_drop_statistics(const Conversion *conversion)
{
    node_trim(conversion->node);
}

/* 0 when it is not known. */
static int64_t channels_per_group(const Conversion *conversion)
{
    const Fact *input = conversion_fact(conversion, 0);
    int64_t channels, groups = node_int(conversion->node, "num_groups", 0);
    if (!input->has_rank || input->rank < 2 || !expr_number(&channels, input->dims[1]))
        return 0;
    return groups > 0 && channels % groups == 0 ? channels / groups : 0;
}

const char *group_norm_open_channels(const Conversion *conversion)
{
    return channels_per_group(conversion) > 0 ? NULL : "has an unknown number of channels";
}

/* The scale and the bias had an element for each group. */
void group_norm_per_channel(const Conversion *conversion)
{
    Builder builder = builder_before(conversion->node);
    Value *column = build_ints(&builder, "column", INTS(-1, 1));
    Value *repeats = build_ints(&builder, "repeats", INTS(1, channels_per_group(conversion)));
    Value *flat = build_ints(&builder, "flat", INTS(-1));
    for (size_t i = 1; i < conversion->node->input_count; i++) {
        Value *groups = BUILD(&builder, "Reshape", node_input(conversion->node, i), column);
        Value *channels = BUILD(&builder, "Expand", groups, repeats);
        node_set_input(conversion->node, i, BUILD(&builder, "Reshape", channels, flat));
    }
}

const char *mean_variance_only_centres(const Conversion *conversion)
{
    bool divides = node_int(conversion->node, "normalize_variance", 1);
    return divides ? NULL : "leaves the variance alone, which later versions cannot";
}

void mean_variance_list_axes(const Conversion *conversion)
{
    Node *node = conversion->node;
    if (node_int(node, "across_channels", 0))
        node_set_ints(node, "axes", INTS(0, 1, 2, 3));
    node_remove_attribute(node, "across_channels");
    node_remove_attribute(node, "normalize_variance");
}
