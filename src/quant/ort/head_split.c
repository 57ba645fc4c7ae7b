#include "quant/ort/head_split.h"

#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/query.h"
#include "quant/ort/kernels.h"
#include "quant/ort/projection.h"
#include "target/conv_kernels.h"

enum { BOX_CHANNELS = 4 };

/* Last layers may read one float for so many of the model's multiply-adds: about 3% of a run. */
#define WORK_FOR_A_FLOAT_ELEMENT 2000

static bool can_afford_floats(const PreparedModel *prepared)
{
    double elements = 0;
    FOR_EACH_PLANNED_NODE(node, prepared) {
        Layer layer;
        if (float_plan_is_last_layer(prepared->plan, node) && projection_of(&layer, node))
            elements += notes_of(prepared, node)->work / (double)layer.outputs;
    }
    return elements * WORK_FOR_A_FLOAT_ELEMENT <= prepared->work;
}

static bool is_shape_of_conv(const Node *node)
{
    return node_is(node, "Shape") && node->attributes.count == 0 &&
           node_is(node->inputs[0]->producer, "Conv");
}

const Node *head_step(const Value *value)
{
    const Node *reader = NULL;
    FOR_EACH_USE(use, value) {
        if (use->node->graph != value->graph)
            return NULL;
        if (is_shape_of_conv(use->node))
            continue;
        if (reader || use->index != 0)
            return NULL;
        reader = use->node;
    }
    return value_is_output(value) ? NULL : reader;
}

static const Node *float_reader(const PreparedModel *prepared, const Value *value)
{
    const Node *reader = head_step(value);
    return reader && notes_of(prepared, reader)->reason ? reader : NULL;
}

/* Whether it would do the same to a part of the axis, which it may move. */
static bool keeps_fields(size_t *axis, const Node *node)
{
    if (!node_is(node, "Transpose"))
        return node_has_trait(node, OP_ELEMENTWISE) && !node_has_trait(node, OP_RANDOM) &&
               node->input_count == 1 && node->output_count == 1;
    Ints order = node_ints(node, "perm");
    for (size_t i = 0; i < order.count; i++) {
        if (order.items[i] == (int64_t)*axis) {
            *axis = i;
            return true;
        }
    }
    return false;
}

static bool add_field(HeadSplit *split, const Facts *facts, const Value *value, size_t axis,
                      size_t first)
{
    const Fact *fact = fact_of(facts, value);
    int64_t width;
    if (split->count == MOST_HEAD_FIELDS || !fact->has_rank ||
        !expr_number(&width, fact->dims[axis]) || width == 0)
        return false;
    split->fields[split->count++] =
        (HeadField){.value = value, .first = first, .width = (size_t)width};
    return first + (size_t)width <= split->width;
}

static bool add_fields(HeadSplit *split, const Facts *facts, const Node *node, size_t axis)
{
    size_t first = 0, cut;
    if (node_is(node, "Slice"))
        return slice_start(&first, facts, node, axis) &&
               add_field(split, facts, node->outputs[0], axis, first);
    if (!node_is(node, "Split") ||
        !fact_axis(&cut, fact_of(facts, split->whole), node_int(node, "axis", 0)) || cut != axis)
        return false;
    for (size_t i = 0; i < node->output_count; i++) {
        if (!add_field(split, facts, node->outputs[i], axis, first))
            return false;
        first += split->fields[split->count - 1].width;
    }
    return true;
}

/*
 * The objectness, an anchor's first score, decides which anchor wins an object. Where a Concat
 * joins the fields again, making it apart costs no copy.
 */
static bool has_objectness(const HeadSplit *split, const HeadField *field,
                           const PreparedModel *prepared, size_t axis)
{
    const Node *join = value_only_user(field->value);
    size_t joined;
    return split->has_anchor_axis && field->first == BOX_CHANNELS && field->width > 1 &&
           node_is(join, "Concat") && join->graph == field->value->graph &&
           notes_of(prepared, join)->reason &&
           fact_axis(&joined, fact_of(prepared->facts, field->value), node_int(join, "axis", 0)) &&
           joined == axis;
}

/* The widest stays on integers, as the layer is said to be. */
static bool choose_float_fields(HeadSplit *split, const PreparedModel *prepared, size_t axis)
{
    const HeadField *widest = split->fields;
    size_t total = 0;
    for (const HeadField *field = split->fields; field < split->fields + split->count; field++) {
        total += field->width;
        if (field->width > widest->width ||
            (field->width == widest->width && field->first > widest->first))
            widest = field;
    }
    bool has_float = false;
    for (HeadField *field = split->fields; field < split->fields + split->count; field++) {
        field->is_float = field != widest && split->anchors * field->width <= OUTPUTS_AT_ONCE;
        field->has_objectness = field == widest && has_objectness(split, field, prepared, axis);
        has_float |= field->is_float;
    }
    return has_float && total <= split->width;
}

bool head_split_find(HeadSplit *split, const Recipe *recipe, const Node *node)
{
    const PreparedModel *prepared = recipe->prepared;
    const NodeNotes *notes = notes_of(prepared, node);
    Layer layer;
    if (!fits_kernels(recipe) || !takes_step(recipe->options, STEP_FLOAT_ENDS) || notes->is_kept ||
        notes->is_forced || !float_plan_is_last_layer(prepared->plan, node) ||
        !projection_of(&layer, node))
        return false;
    *split = (HeadSplit){.anchors = 1, .parted = node->outputs[0]};
    const Node *next = float_reader(prepared, split->parted);
    split->has_anchor_axis = reshape_parts_channels(&split->anchors, prepared->facts, next);
    split->width = layer.outputs / split->anchors;
    if (split->has_anchor_axis)
        split->parted = next->outputs[0];

    size_t axis = 1 + split->has_anchor_axis;
    split->whole = split->parted;
    while ((next = float_reader(prepared, split->whole)) && keeps_fields(&axis, next))
        split->whole = next->outputs[0];
    FOR_EACH_USE(use, split->whole)
        if (use->index != 0 || use->node->graph != node->graph ||
            !notes_of(prepared, use->node)->reason ||
            !add_fields(split, prepared->facts, use->node, axis))
            return false;
    return !value_is_output(split->whole) && choose_float_fields(split, prepared, axis) &&
           can_afford_floats(prepared);
}

const Node *split_head_feeder(const Recipe *recipe, const Node *node)
{
    const PreparedModel *prepared = recipe->prepared;
    const Activation *activation = activation_making(&prepared->activations, node_input(node, 0));
    Layer layer;
    HeadSplit split;
    if (!activation->input || !projection_of(&layer, activation->input->producer) ||
        notes_of(prepared, activation->output->producer)->is_forced ||
        (activation->gate && notes_of(prepared, activation->gate)->is_forced))
        return NULL;
    return head_split_find(&split, recipe, node) ? activation->input->producer : NULL;
}

bool feeds_split_head(const Recipe *recipe, const Node *node)
{
    const Value *activated =
        activation_after(&recipe->prepared->activations, node->outputs[0])->output;
    if (!activated)
        return false;
    FOR_EACH_USE(use, activated)
        if (split_head_feeder(recipe, use->node) == node)
            return true;
    return false;
}

double float_field_share(const Recipe *recipe, const Node *node)
{
    Layer layer;
    HeadSplit split;
    if (!projection_writes_floats(&layer, recipe, node) || !head_split_find(&split, recipe, node))
        return 0;
    size_t width = 0;
    for (size_t i = 0; i < split.count; i++)
        width += split.fields[i].is_float ? split.fields[i].width : split.fields[i].has_objectness;
    return (double)width / (double)split.width;
}
