#include "compare/layers/matching.h"

#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/order.h"
#include "ir/query.h"

enum { MOST_STEPS = 64, MOST_READERS = 64 };

typedef struct {
    Arena *arena;
    Table values, nodes; /* the candidate's, by name */
    Table factors;       /* likewise */
    Value **matches;     /* by the reference's ids */
    const ChannelFactors **match_factors;
    bool *is_taken; /* by the candidate's */
} Matcher;

static void index_candidate(Matcher *matcher, const Graph *graph)
{
    for (size_t i = 0; i < graph->inputs.count; i++)
        table_put(&matcher->values, matcher->arena, graph->inputs.items[i].value->name,
                  graph->inputs.items[i].value);
    FOR_EACH_NODE(node, graph) {
        if (node->name[0])
            table_put(&matcher->nodes, matcher->arena, node->name, node);
        for (size_t i = 0; i < node->output_count; i++)
            if (node->outputs[i])
                table_put(&matcher->values, matcher->arena, node->outputs[i]->name,
                          node->outputs[i]);
    }
}

static void take(Matcher *matcher, const Value *value, Value *match)
{
    if (!value || !match)
        return;
    matcher->matches[value->id] = match;
    matcher->is_taken[match->id] = true;
    matcher->is_taken[value_before_rounding(match)->id] = true;
}

static Value *find_named(Matcher *matcher, const char *name)
{
    Value *value = table_get(&matcher->values, name);
    return value ? value
                 : table_get(&matcher->values, arena_printf(matcher->arena, "%s_quantized", name));
}

static void match_by_name(Matcher *matcher, const Value *value)
{
    if (!value)
        return;
    Value *match = find_named(matcher, value->name);
    const char *scaled = arena_printf(matcher->arena, "%s" SCALED_ENDING, value->name);
    const ChannelFactors *factors = table_get(&matcher->factors, scaled);
    if (!match && factors) {
        match = find_named(matcher, scaled);
        matcher->match_factors[value->id] = match ? factors : NULL;
    }
    take(matcher, value, match);
}

static bool same_weight_shape(const Node *a, const Node *b)
{
    const Tensor *ours = value_fixed_tensor(value_before_rounding(node_operand(a, 1)));
    const Tensor *theirs = value_fixed_tensor(value_before_rounding(node_operand(b, 1)));
    return !node_is_weighted(a) || !ours || !theirs || tensor_same_shape(ours, theirs);
}

static bool could_stand_for(const Matcher *matcher, const Node *other, const Node *node)
{
    const Value *output = node_output(other, 0);
    return output && !other->graph->owner && !matcher->is_taken[output->id] &&
           node_float_op(node)[0] && same_string(node_float_op(other), node_float_op(node)) &&
           same_weight_shape(node, other);
}

/* The only node that reads `source`, perhaps through Q and DQ, and could stand for `node`. */
static const Node *only_reader(const Matcher *matcher, const Value *source, const Node *node)
{
    const Value *forms[MOST_READERS] = {source};
    const Node *found = NULL;
    for (size_t next = 0, count = 1, seen = 0; next < count; next++) {
        FOR_EACH_USE(use, forms[next]) {
            const Node *reader = use->node;
            if (++seen == MOST_READERS)
                return NULL;
            if (node_is_conversion(reader) && node_output(reader, 0)) {
                forms[count++] = reader->outputs[0];
            } else if (node_operand(reader, 0) == forms[next] && reader != found &&
                       could_stand_for(matcher, reader, node)) {
                if (found)
                    return NULL;
                found = reader;
            }
        }
    }
    return found;
}

/* A tool that turns "x" into "x_scaled" says that it is no longer the same tensor. */
static bool is_derived_name(const Value *match, const Value *value)
{
    size_t length = strlen(value->name);
    return strncmp(match->name, value->name, length) == 0 && match->name[length] == '_';
}

static void match_by_place(Matcher *matcher, const Node *node)
{
    if (!node_output(node, 0) || matcher->matches[node->outputs[0]->id])
        return;
    const Node *other = table_get(&matcher->nodes, node->name);
    const Value *input = node_operand(node, 0);
    if (other && !could_stand_for(matcher, other, node))
        other = NULL;
    if (!other && input && matcher->matches[input->id])
        other = only_reader(matcher, value_before_rounding(matcher->matches[input->id]), node);
    if (other && is_derived_name(other->outputs[0], node->outputs[0]))
        return;
    /* A layer that has absorbed the node after it stands for that node's output instead. */
    const Node *follower = value_only_user(node->outputs[0]);
    if (other && follower && node_is_weighted(node) &&
        !only_reader(matcher, other->outputs[0], follower))
        return;
    for (size_t i = 0; other && i < node->output_count; i++)
        take(matcher, node->outputs[i], node_output(other, i));
}

/* The Q through which all its readers see the value, or NULL. */
static const Node *rounding_of(const Value *value)
{
    const Node *rounding = NULL;
    FOR_EACH_USE(use, value) {
        if (node_is_quantize(use->node) && use->index == 0 && use->node->graph == value->graph &&
            node_output(use->node, 0))
            rounding = use->node;
        else if (!node_has_trait(use->node, OP_READS_SHAPE))
            return NULL;
    }
    return value_is_output(value) ? NULL : rounding;
}

/* Integers keep their encoding through nodes that only move or pick them. */
static const Node *quantizer_of(const Value *value)
{
    for (size_t step = 0; value && value->producer && step < MOST_STEPS; step++) {
        const Node *node = value->producer;
        if (output_encoding(node).scale)
            return node;
        if (!node_has_trait(node, OP_MOVES_DATA) && !node_is(node, "MaxPool") &&
            !node_is(node, "Resize") && !node_is(node, "Pad") && !node_is(node, "Relu"))
            return NULL;
        value = node_input(node, node_is(node, "Where") ? 1 : 0);
    }
    return NULL;
}

/* Looking between a layer and the activation that its kernel absorbs would stop the fusion. */
static bool is_inside_kernel(const Value *value)
{
    const Node *user = value_only_user(value);
    return node_is_weighted(value->producer) && (node_is(user, "Relu") || node_is(user, "Clip")) &&
           node_output(user, 0) && rounding_of(user->outputs[0]);
}

static MatchedTensor make_matched(Value *value, const ChannelFactors *factors)
{
    if (!value || is_inside_kernel(value))
        return (MatchedTensor){0};
    const Node *rounding = rounding_of(value);
    return rounding ? (MatchedTensor){rounding->outputs[0], rounding, factors}
                    : (MatchedTensor){value, quantizer_of(value), factors};
}

static void match_inputs(Matcher *matcher, const PortList *ours, const PortList *theirs)
{
    for (size_t i = 0; i < ours->count; i++) {
        match_by_name(matcher, ours->items[i].value);
        if (!matcher->matches[ours->items[i].value->id] && i < theirs->count)
            take(matcher, ours->items[i].value, theirs->items[i].value);
    }
}

const MatchedTensor *tensors_match(Arena *arena, const Model *reference, const Model *candidate)
{
    Matcher matcher = {arena, .factors = factors_read(arena, candidate),
                       .matches = ARENA_ARRAY(arena, Value *, reference->values.count),
                       .match_factors =
                           ARENA_ARRAY(arena, const ChannelFactors *, reference->values.count),
                       .is_taken = ARENA_ARRAY(arena, bool, candidate->values.count)};
    MatchedTensor *matched = ARENA_ARRAY(arena, MatchedTensor, reference->values.count);
    if (!matcher.matches || !matcher.match_factors || !matcher.is_taken || !matched)
        return NULL;
    index_candidate(&matcher, candidate->graph);
    match_inputs(&matcher, &reference->graph->inputs, &candidate->graph->inputs);
    NodeList nodes = graph_order(arena, reference->graph).nodes;
    for (size_t i = 0; i < nodes.count; i++)
        for (size_t k = 0; k < nodes.items[i]->output_count; k++)
            match_by_name(&matcher, nodes.items[i]->outputs[k]);
    for (size_t i = 0; i < nodes.count; i++)
        match_by_place(&matcher, nodes.items[i]);
    for (size_t id = 0; id < reference->values.count; id++)
        matched[id] = make_matched(matcher.matches[id], matcher.match_factors[id]);
    return arena->failed ? NULL : matched;
}

static Value *in_clone(const Model *clone, const Value *value)
{
    return value ? clone->values.items[value->id] : NULL;
}

static Value *dequantize(Model *clone, const MatchedTensor *match)
{
    Value *value = in_clone(clone, match->value);
    if (!match->quantizer)
        return value;
    Encoding encoding = output_encoding(match->quantizer);
    Builder builder = {clone->graph, NULL, "exposed"};
    Value *real = BUILD(&builder, "DequantizeLinear", value, in_clone(clone, encoding.scale),
                        in_clone(clone, encoding.zero_point));
    node_trim(producer_of(real));
    if (!node_is_quantize(match->quantizer))
        return real;
    node_set_operator(producer_of(real), match->quantizer->domain, "DequantizeLinear");
    static const char *const shared[] = {"axis", "block_size"};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (node_attribute(match->quantizer, shared[i]))
            node_set_int(producer_of(real), shared[i], node_int(match->quantizer, shared[i], 0));
    return real;
}

Value *matched_expose(Model *clone, const MatchedTensor *match)
{
    Value *real = dequantize(clone, match);
    const ChannelFactors *factors = match->factors;
    if (!factors)
        return real;
    int64_t dims[MAX_RANK] = {(int64_t)factors->count};
    size_t rank = (size_t)-factors->axis;
    for (size_t axis = 1; axis < rank; axis++)
        dims[axis] = 1;
    Builder builder = {clone->graph, NULL, "exposed"};
    const Tensor *divisors = tensor_view(&clone->arena, ELEMENT_FLOAT, rank, dims, factors->values);
    return BUILD(&builder, "Div", real, build_constant(&builder, "factors", divisors));
}
