#include "analysis/flow/layers.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/flow/softmax.h"
#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/query.h"
#include "ir/schedule.h"

enum { LARGEST_FIXED_MATRIX = 64 };

size_t node_source_count(const Node *node)
{
    size_t count = node->input_count;
    for (size_t i = 0; i < node->subgraphs.count; i++)
        count += node->subgraphs.items[i]->outputs.count;
    return count;
}

Value *node_source(const Node *node, size_t index)
{
    if (index < node->input_count)
        return node->inputs[index];
    index -= node->input_count;
    for (size_t i = 0; i < node->subgraphs.count; i++) {
        const PortList *outputs = &node->subgraphs.items[i]->outputs;
        if (index < outputs->count)
            return outputs->items[index].value;
        index -= outputs->count;
    }
    return NULL;
}

static Stream stream_of(const Layers *layers, const Value *value)
{
    return value ? layers->streams[value->id] : (Stream){0};
}

/* One weighted sum of each Softmax is an expectation, as distribution focal loss decodes it. */
static bool takes_expectation(const Node *node, const Tensor *weight, Stream data)
{
    if (!data.is_softmax || weight->rank == 0)
        return false;
    if (same_string(node_float_op(node), "Conv"))
        return weight->dims[0] == node_int(node, "group", 1);
    for (size_t axis = 0; axis < weight->rank; axis++)
        if ((size_t)weight->dims[axis] == weight->count)
            return true;
    return false;
}

/* Small, half zeros and with two magnitudes at most, like the one that turns centres to corners. */
static bool is_written_by_hand(const Tensor *weight)
{
    if (weight->count > LARGEST_FIXED_MATRIX)
        return false;
    double magnitudes[2] = {0, 0};
    size_t zeros = 0;
    for (size_t i = 0; i < weight->count; i++) {
        double magnitude = fabs(tensor_real(weight, i));
        size_t slot = magnitudes[0] != 0 && magnitudes[0] != magnitude;
        if (magnitude == 0)
            zeros++;
        else if (magnitudes[slot] == 0 || magnitudes[slot] == magnitude)
            magnitudes[slot] = magnitude;
        else
            return false;
    }
    return 2 * zeros >= weight->count;
}

static bool holds_weighted_node(const Function *function)
{
    if (!function)
        return false;
    FOR_EACH_NODE_DEEP(node, function->body)
        if (node_is_weighted(node) || node_callee(node))
            return true;
    return false;
}

/* Weights that the caller passes in, rather than a second activation as in attention. */
static bool is_given_weights(const Node *node, Stream data, Stream weight)
{
    return weight.depth == 0 && (data.depth == 0 || !same_string(node_float_op(node), "MatMul"));
}

static bool is_learned(const Layers *layers, const Node *node)
{
    if (!node_is_weighted(node))
        return node_has_trait(node, OP_RECURRENT) ||
               (!op_find(node) && holds_weighted_node(node_callee(node)));
    Stream left = stream_of(layers, node_operand(node, 0));
    Stream right = stream_of(layers, node_operand(node, 1));
    if (left.is_activation == right.is_activation)
        return left.is_activation && is_given_weights(node, left, right);
    Stream data = left.is_activation ? left : right;
    const Value *operand = value_before_rounding(node_operand(node, left.is_activation ? 1 : 0));
    const Tensor *weight = value_fixed_tensor(operand);
    if (!weight && operand)
        weight = operand->initializer;
    if (data.depth == 0 || !weight || !tensor_is_readable(weight))
        return true;
    return !takes_expectation(node, weight, data) && !is_written_by_hand(weight);
}

static bool keeps_softmax(const Node *node)
{
    return node_has_trait(node, OP_MOVES_DATA) || node_is(node, "Cast") || node_is_conversion(node);
}

static void flow_forward(Layers *layers, const Node *node)
{
    Stream result = {0};
    for (size_t i = 0; i < node_source_count(node) && !node_has_trait(node, OP_READS_SHAPE); i++) {
        Stream source = stream_of(layers, node_source(node, i));
        result.is_activation |= source.is_activation;
        if (source.depth > result.depth) {
            result.depth = source.depth;
            result.layer = source.layer;
        }
    }
    result.is_softmax = node_ends_softmax(node) ||
                        (keeps_softmax(node) && stream_of(layers, node_input(node, 0)).is_softmax);
    layers->learned[node->id] = is_learned(layers, node);
    if (layers->learned[node->id]) {
        result.depth++;
        result.layer = node;
    }
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            layers->streams[node->outputs[i]->id] = result;
}

bool layers_follow(const Layers *layers, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (stream_of(layers, node->outputs[i]).feeds_layer)
            return true;
    return false;
}

static bool holds_layer(const Layers *layers, const Node *node)
{
    for (size_t i = 0; i < node->subgraphs.count; i++)
        FOR_EACH_NODE_DEEP(inner, node->subgraphs.items[i])
            if (layers->learned[inner->id])
                return true;
    return false;
}

static void flow_backward(Layers *layers, const Node *node)
{
    size_t count = 0;
    if (layers->learned[node->id] || layers_follow(layers, node))
        count = node_has_trait(node, OP_READS_SHAPE) ? 0 : node_source_count(node);
    else if (holds_layer(layers, node))
        count = node->input_count;
    for (size_t i = 0; i < count; i++)
        if (node_source(node, i))
            layers->streams[node_source(node, i)->id].feeds_layer = true;
}

bool layers_find(Layers *layers, Arena *arena, const Model *model)
{
    *layers = (Layers){.streams = ARENA_ARRAY(arena, Stream, model->values.count),
                       .learned = ARENA_ARRAY(arena, bool, model->nodes.count)};
    if (!layers->streams || !layers->learned)
        return false;
    for (size_t id = 0; id < model->values.count; id++) {
        const Value *value = model->values.items[id];
        layers->streams[id].is_activation = value->is_input && !value->initializer;
    }
    layers->order = schedule_deep(arena, model->graph);
    for (size_t i = 0; i < layers->order.count; i++)
        flow_forward(layers, layers->order.items[i]);
    for (size_t i = layers->order.count; i-- > 0;)
        flow_backward(layers, layers->order.items[i]);
    return !arena->failed;
}
