#include "passes/cut/split_decoder.h"

#include <stdlib.h>

#include "analysis/flow/layers.h"
#include "analysis/flow/quantized.h"
#include "infer/declare.h"
#include "passes/cut/cut.h"
#include "passes/rewrite.h"

enum { MAP_RANK = 4, TYPICAL_SIDE = 640 };

static const Pass split_pass = {.name = "split-decoder",
                                .summary = "part the decode from the body"};

typedef struct {
    PassContext *context;
    const Facts *facts;
    Layers layers;
    bool *in_body;   /* by node id */
    bool *is_needed; /* by value id: by the decoder */
    ValueList cut;
    NodeList measures; /* the decoder's nodes that read only the shape of a tensor of the body */
} Split;

static bool is_activation(const Split *split, const Value *value)
{
    return value && split->layers.streams[value->id].is_activation;
}

static bool is_made_in_body(const Split *split, const Value *value)
{
    return value->producer && split->in_body[value->producer->id];
}

/* Sigmoid, Softmax and Exp are not among them: they decode, and are exact only in float. */
static bool finishes_layer(const Split *split, const Node *node, const Value *input)
{
    static const char *const functions[] = {
        "BatchNormalization", "Clip", "Elu",   "Gelu", "HardSwish",
        "LeakyRelu",          "Mish", "PRelu", "Relu", "Swish"};
    if (!node || node->graph->owner || !node_output(node, 0))
        return false;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] != input && is_activation(split, node->inputs[i]))
            return false;
    return node_is_conversion(node) || node_is_any(node, functions, COUNT_OF(functions)) ||
           (node_is(node, "Add") && split->layers.learned[input->producer->id]);
}

/* The Mul of x * f(x), if that is all that reads x; otherwise NULL. */
static Node *self_gating(const Value *value)
{
    if (value->use_count != 2 || value_is_output(value))
        return NULL;
    Node *first = value->uses->node, *second = value->uses->next->node;
    Node *product = node_is(first, "Mul") ? first : second;
    const Node *gate = product == first ? second : first;
    bool is_gate = node_is(gate, "Sigmoid") || node_is(gate, "HardSigmoid");
    if (!is_gate || !node_is(product, "Mul") || product->graph->owner || !node_output(gate, 0))
        return NULL;
    return value_only_user(gate->outputs[0]) == product ? product : NULL;
}

static const Node *end_of_layer(const Split *split, const Node *layer)
{
    for (const Value *value; (value = node_output(layer, 0));) {
        const Node *next = value_only_user(value);
        next = finishes_layer(split, next, value) ? next : self_gating(value);
        if (!next)
            break;
        layer = next;
    }
    return layer;
}

static bool find_body(Split *split)
{
    Graph *graph = split->context->model->graph;
    bool has_layers = false;
    FOR_EACH_NODE_DEEP(node, graph) {
        if (!split->layers.learned[node->id])
            continue;
        has_layers = true;
        const Node *end = node->graph->owner ? node : end_of_layer(split, node);
        split->in_body[node_ancestor_in(end, graph)->id] = true;
    }
    ValueList reads = {0};
    FOR_EACH_NODE_BACKWARD(node, graph) {
        reads.count = 0;
        if (split->in_body[node->id])
            node_list_reads(&reads, &split->context->scratch, node);
        for (size_t i = 0; i < reads.count; i++)
            if (reads.items[i]->producer)
                split->in_body[reads.items[i]->producer->id] = true;
    }
    return has_layers;
}

static bool is_needed(const Split *split, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && split->is_needed[node->outputs[i]->id])
            return true;
    return false;
}

/* Constants and arithmetic on sizes are copied into the decoder, not handed over. */
static void find_cut(Split *split)
{
    Arena *scratch = &split->context->scratch;
    Graph *graph = split->context->model->graph;
    for (size_t i = 0; i < graph->outputs.count; i++)
        split->is_needed[graph->outputs.items[i].value->id] = true;
    ValueList reads = {0};
    FOR_EACH_NODE_BACKWARD(node, graph) {
        if (!is_needed(split, node) ||
            (split->in_body[node->id] && is_activation(split, node_output(node, 0))))
            continue;
        const Value *input = node_input(node, 0);
        if (node_has_trait(node, OP_READS_SHAPE) && is_activation(split, input) &&
            (input->is_input || is_made_in_body(split, input))) {
            VECTOR_PUSH(scratch, &split->measures, node);
            continue;
        }
        reads.count = 0;
        node_list_reads(&reads, scratch, node);
        for (size_t i = 0; i < reads.count; i++)
            split->is_needed[reads.items[i]->id] = true;
    }
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; split->in_body[node->id] && i < node->output_count; i++)
            if (is_activation(split, node->outputs[i]) && split->is_needed[node->outputs[i]->id])
                VECTOR_PUSH(scratch, &split->cut, node->outputs[i]);
}

/* Of a map that is decoded; 0 for anything else. */
static double map_area(const Split *split, const Value *value)
{
    const Fact *fact = fact_of(split->facts, value);
    if (fact->rank != MAP_RANK || value_is_output(value))
        return 0;
    return expr_estimate(fact->dims[2], TYPICAL_SIDE) * expr_estimate(fact->dims[3], TYPICAL_SIDE);
}

typedef struct {
    Value *value;
    double area;
    size_t place;
} Ranked;

static int finest_first(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* Vendors' samples read the maps a scale at a time. */
static void order_by_scale(Split *split)
{
    Ranked *ranks = ARENA_ARRAY(&split->context->scratch, Ranked, split->cut.count);
    if (!ranks)
        return;
    for (size_t i = 0; i < split->cut.count; i++)
        ranks[i] = (Ranked){split->cut.items[i], map_area(split, split->cut.items[i]), i};
    qsort(ranks, split->cut.count, sizeof *ranks, finest_first);
    for (size_t i = 0; i < split->cut.count; i++)
        split->cut.items[i] = ranks[i].value;
}

/* The size as a list of one in the decoder, if it is a number or a size of the cut; or NULL. */
static Value *size_from_cut(const Split *split, const Builder *builder, const Expr *size)
{
    int64_t number;
    if (expr_number(&number, size))
        return build_ints(builder, "size", &number, 1);
    for (size_t i = 0; i < split->cut.count; i++) {
        const Fact *fact = fact_of(split->facts, split->cut.items[i]);
        for (size_t axis = 0; axis < fact->rank; axis++) {
            if (expr_equal(fact->dims[axis], size) != ANSWER_YES)
                continue;
            Value *map = builder->graph->model->values.items[split->cut.items[i]->id];
            Value *shape = BUILD(builder, "Shape", map);
            return BUILD(builder, "Gather", shape,
                         build_ints(builder, "axis", INTS((int64_t)axis)));
        }
    }
    return NULL;
}

/*
 * Anchors are made from the shapes of earlier maps, which the cut's own sizes usually tell. The new
 * nodes go first, as they read only what will be inputs.
 */
static bool measure_from_cut(const Split *split, Model *decoder, const Node *measure)
{
    const Fact *result = fact_of(split->facts, measure->outputs[0]);
    size_t count;
    if (!node_is(measure, "Shape") || !result->elements || !fact_static_count(&count, result) ||
        count == 0)
        return false;
    Node *copy = decoder->nodes.items[measure->id];
    Builder builder = {decoder->graph, decoder->graph->first, node_label(measure)};
    Value *sizes[MAX_ELEMENTS];
    for (size_t i = 0; i < count; i++)
        if (!(sizes[i] = size_from_cut(split, &builder, result->elements[i])))
            return false;
    node_become(copy, "Concat", sizes, count);
    node_set_int(copy, "axis", 0);
    return true;
}

static void hand_over_sizes(Split *split, Model *decoder)
{
    for (size_t i = 0; i < split->measures.count; i++) {
        const Node *measure = split->measures.items[i];
        if (split->is_needed[measure->inputs[0]->id] || measure_from_cut(split, decoder, measure))
            continue;
        VECTOR_PUSH(&split->context->scratch, &split->cut, measure->outputs[0]);
        pass_warn(split->context,
                  "the body also gives out the sizes %s; fix the input's sizes to avoid that",
                  pass_value_name(split->context, measure->outputs[0]));
    }
}

static void warn_of_selection(const Split *split)
{
    FOR_EACH_NODE(node, split->context->model->graph) {
        if (!split->in_body[node->id] || !node_has_trait(node, OP_DATA_DEPENDENT))
            continue;
        pass_warn(split->context, "%s stays in the body, as learned layers follow it",
                  pass_node_name(split->context, node));
        return;
    }
}

static ValueList copies_in(Arena *arena, const Model *clone, const ValueList *values)
{
    ValueList copies = {0};
    for (size_t i = 0; i < values->count; i++)
        VECTOR_PUSH(arena, &copies, clone->values.items[values->items[i]->id]);
    return copies;
}

static Status cut_both(Split *split, Model *decoder, ChangeLog *unshown, Error *error)
{
    PassContext *context = split->context;
    ValueList inputs = copies_in(&context->scratch, decoder, &split->cut), outputs = {0};
    for (size_t i = 0; i < inputs.count; i++)
        value_declare(inputs.items[i],
                      fact_to_type(&decoder->arena, fact_of(split->facts, split->cut.items[i])));
    for (size_t i = 0; i < decoder->graph->outputs.count; i++)
        VECTOR_PUSH(&context->scratch, &outputs, decoder->graph->outputs.items[i].value);
    TRY(pass_status(context, error));
    TRY(model_cut(decoder, &inputs, &outputs, unshown, error));
    return model_cut(context->model, &(ValueList){0}, &split->cut, unshown, error);
}

static Status split_model(Model **decoder, PassContext *context, ChangeLog *unshown, Error *error)
{
    Model *model = context->model;
    Split split = {context, .in_body = ARENA_ARRAY(&context->scratch, bool, model->nodes.count),
                   .is_needed = ARENA_ARRAY(&context->scratch, bool, model->values.count)};
    TRY(pass_facts(&split.facts, context, error));
    if (!layers_find(&split.layers, &context->scratch, model))
        return fail_memory(error);
    if (find_body(&split))
        find_cut(&split);
    TRY(pass_status(context, error));
    if (split.cut.count == 0)
        return fail(error, STATUS_INVALID, "cannot split off a decoder: no layer is learned");
    order_by_scale(&split);
    warn_of_selection(&split);
    TRY(model_clone(decoder, model, error));
    hand_over_sizes(&split, *decoder);
    TRY(cut_both(&split, *decoder, unshown, error));
    size_t moved = (*decoder)->graph->node_count;
    if (moved == 0)
        pass_warn(context, "nothing follows the last layers, so the decoder only passes them on");
    pass_report(context, "ended the body at %zu tensor%s", split.cut.count,
                plural(split.cut.count));
    return pass_status(context, error);
}

Status model_split_decoder(Model **decoder, Model *model, ChangeLog *log, Error *error)
{
    *decoder = NULL;
    ChangeLog unshown = {0};
    PassContext context = {.model = model, .log = log, .pass = &split_pass};
    Status status = split_model(decoder, &context, &unshown, error);
    pass_context_close(&context);
    change_log_free(&unshown);
    return status;
}
