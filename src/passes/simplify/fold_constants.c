/*
 * Computes what depends on constants alone, unless that would swell the file or turn a quantized
 * weight back into floats.
 */
#include "infer/evaluate.h"
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

/* Folds that make constants larger may add this much to the file, or a share of its weights. */
enum { LEAST_ALLOWANCE = 64 * 1024, WEIGHTS_PER_ALLOWED_BYTE = 4 };

typedef struct {
    PassContext *context;
    const Facts *facts;
    size_t allowance; /* for the growth of one fold */
} Folder;

static bool fact_bytes(size_t *bytes, const Fact *fact)
{
    int64_t dims[MAX_RANK];
    size_t count;
    return fact->kind == TYPE_TENSOR && element_bits(fact->element) > 0 &&
           fact_static_shape(dims, fact) &&
           tensor_measure(&count, bytes, fact->element, fact->rank, dims);
}

static bool dequantizes(const Node *node, const Facts *facts)
{
    const Fact *from = fact_of(facts, node_input(node, 0));
    return node_has_trait(node, OP_CASTS) && from->rank >= 2 && element_is_integer(from->element) &&
           element_bits(from->element) <= 8 &&
           element_bits(fact_of(facts, node->outputs[0])->element) > 8;
}

/* By how many bytes folding it would make the file larger. False if it must not be folded. */
static bool measure_growth(size_t *growth, const Node *node, const Facts *facts)
{
    if (node->input_count == 0 || !node_is_plain(node) ||
        node_has_trait(node, OP_RANDOM | OP_QUANTIZED) || dequantizes(node, facts))
        return false;
    size_t added = 0, freed = 0, bytes;
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && (!fact_bytes(&bytes, fact_of(facts, node->outputs[i])) ||
                                 __builtin_add_overflow(added, bytes, &added)))
            return false;
    for (size_t i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (input && value_only_user(input) && fact_bytes(&bytes, fact_of(facts, input)))
            freed += bytes;
    }
    /* A half-precision weight behind a Cast must be widened for a quantizer to see it. */
    bool widens =
        node_is(node, "Cast") && element_is_float(fact_of(facts, node->inputs[0])->element);
    *growth = widens || added <= freed ? 0 : added - freed;
    return true;
}

static bool reads_only(const Node *node, const bool *is_computable)
{
    for (size_t i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (input && !value_constant(input) && !(is_computable && is_computable[input->id]))
            return false;
    }
    return true;
}

static size_t weight_bytes(const GraphList *graphs)
{
    size_t bytes = 0;
    for (size_t i = 0; i < graphs->count; i++)
        FOR_EACH_INITIALIZER(value, graphs->items[i])
            bytes += value_is_read(value) ? value->initializer->payload.size : 0;
    return bytes;
}

/* The larger folds are made all or none, as a part of them would leave work for a second run. */
static size_t choose_allowance(const Folder *folder, const GraphList *graphs)
{
    PassContext *context = folder->context;
    bool *is_computable = ARENA_ARRAY(&context->scratch, bool, context->model->values.count);
    size_t allowance = MAX(LEAST_ALLOWANCE, weight_bytes(graphs) / WEIGHTS_PER_ALLOWED_BYTE);
    size_t total = 0, growth;
    for (size_t i = 0; i < graphs->count && is_computable; i++)
        FOR_EACH_NODE(node, graphs->items[i]) {
            if (!reads_only(node, is_computable) || !measure_growth(&growth, node, folder->facts) ||
                growth > allowance)
                continue;
            total += growth > SMALL_CONSTANT ? growth : 0;
            for (size_t k = 0; k < node->output_count; k++)
                if (node->outputs[k])
                    is_computable[node->outputs[k]->id] = true;
        }
    return total <= allowance ? allowance : SMALL_CONSTANT;
}

/* A result that is its input in another shape goes on sharing the bytes. */
static const Tensor *keep(PassContext *context, const Tensor *result, const Tensor *input)
{
    Model *model = context->model;
    if (input && result->payload.data == input->payload.data && result->type == input->type &&
        result->count == input->count)
        return tensor_reshaped(&model->arena, input, result->rank, result->dims);
    return weight_store_add(&context->weights, model, result);
}

static void evaluate(const Folder *folder, Arena *arena, Node *node)
{
    PassContext *context = folder->context;
    const Tensor **inputs = ARENA_ARRAY(arena, const Tensor *, node->input_count);
    const Tensor **outputs = ARENA_ARRAY(arena, const Tensor *, node->output_count);
    const Fact **shapes = ARENA_ARRAY(arena, const Fact *, node->output_count);
    if (!inputs || !outputs || !shapes)
        return;
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = value_constant(node->inputs[i]);
    for (size_t i = 0; i < node->output_count; i++)
        shapes[i] = fact_of(folder->facts, node->outputs[i]);
    if (!node_evaluate(outputs, arena, node, inputs, shapes))
        return;
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            outputs[i] = keep(context, outputs[i], inputs[0]);
    for (size_t i = 0; i < node->input_count; i++)
        if (inputs[i])
            tensor_release(inputs[i], 0, inputs[i]->count);
    pass_report(context, "computed %s from its constant inputs", pass_node_name(context, node));
    node_become_constants(node, outputs);
}

static void fold(const Folder *folder, Node *node)
{
    Arena arena = {0};
    evaluate(folder, &arena, node);
    folder->context->scratch.failed |= arena.failed;
    arena_free(&arena);
}

static Status run(PassContext *context, Error *error)
{
    Folder folder = {.context = context};
    TRY(pass_facts(&folder.facts, context, error));
    GraphList graphs = pass_graphs(context);
    folder.allowance = choose_allowance(&folder, &graphs);
    size_t growth;
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_NODE(node, graphs.items[i])
            if (reads_only(node, NULL) && measure_growth(&growth, node, folder.facts) &&
                growth <= folder.allowance)
                fold(&folder, node);
    return STATUS_OK;
}

const Pass fold_constants_pass = {
    .name = "fold-constants",
    .summary = "compute what depends on constants alone",
    .run = run,
};
