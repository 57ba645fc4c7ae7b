/*
 * A node is dropped when an earlier one of its graph does the same to the same inputs, or gives
 * provably the same sizes by another way. Q and DQ are left: quantizers repeat them on purpose.
 */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"
#include "passes/size_checks.h"

#define APPEND(key, object) text_append_bytes((key), &(object), sizeof(object))

static void append_run(Text *key, const void *data, size_t size)
{
    APPEND(key, size);
    text_append_bytes(key, data, size);
}

static void append_string(Text *key, const char *string)
{
    append_run(key, string, strlen(string));
}

static bool describe_tensor(Text *key, const Tensor *tensor)
{
    if (!tensor_is_readable(tensor) || tensor->payload.size > SMALL_CONSTANT)
        return false;
    APPEND(key, tensor->type);
    append_run(key, tensor->dims, tensor->rank * sizeof *tensor->dims);
    append_run(key, tensor->payload.data, tensor->payload.size);
    return true;
}

static bool describe_attribute(Text *key, const Attribute *attribute)
{
    append_string(key, attribute->name);
    APPEND(key, attribute->kind);
    switch (attribute->reference ? ATTRIBUTE_OPAQUE : attribute->kind) {
    case ATTRIBUTE_FLOAT:
        APPEND(key, attribute->real);
        return true;
    case ATTRIBUTE_INT:
        APPEND(key, attribute->integer);
        return true;
    case ATTRIBUTE_STRING:
        append_run(key, attribute->string.data, attribute->string.size);
        return true;
    case ATTRIBUTE_FLOATS:
        append_run(key, attribute->reals, attribute->count * sizeof *attribute->reals);
        return true;
    case ATTRIBUTE_INTS:
        append_run(key, attribute->integers, attribute->count * sizeof *attribute->integers);
        return true;
    case ATTRIBUTE_TENSOR:
        return describe_tensor(key, attribute->tensor);
    default:
        return false;
    }
}

static bool describe_operation(Text *key, const Node *node)
{
    append_string(key, node->op_type);
    append_string(key, node->domain);
    APPEND(key, node->input_count);
    APPEND(key, node->output_count);
    bool swaps = node->input_count == 2 && node_has_trait(node, OP_COMMUTATIVE) &&
                 node->inputs[0] && node->inputs[1] && node->inputs[0]->id > node->inputs[1]->id;
    for (size_t i = 0; i < node->input_count; i++)
        APPEND(key, node->inputs[swaps ? 1 - i : i]);
    for (size_t i = 0; i < node->output_count; i++)
        text_append(key, node->outputs[i] ? "+" : "-");
    for (size_t i = 0; i < node->attributes.count; i++)
        if (!describe_attribute(key, &node->attributes.items[i]))
            return false;
    return true;
}

/* Expressions are interned, so their addresses identify them. */
static bool describe_sizes(Text *key, const Node *node, const Facts *facts)
{
    const Fact *fact = fact_of(facts, node->outputs[0]);
    size_t count;
    if (node->output_count != 1 || !fact->elements || !fact_static_count(&count, fact))
        return false;
    append_string(key, "");
    APPEND(key, fact->element);
    append_run(key, fact->dims, fact->rank * sizeof *fact->dims);
    append_run(key, fact->elements, count * sizeof *fact->elements);
    return true;
}

static void merge(PassContext *context, Node *node, const Node *twin)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && !value_can_forward(node->outputs[i], twin->outputs[i]))
            return;
    pass_report(context, "replaced %s by %s, which gives the same", pass_node_name(context, node),
                pass_node_name(context, twin));
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            value_forward(node->outputs[i], twin->outputs[i]);
    node_remove(node);
}

static void merge_in(PassContext *context, const Facts *facts, const SizeChecks *checks,
                     const Graph *graph, Text *key)
{
    Table seen = {0};
    FOR_EACH_NODE(node, graph) {
        text_truncate(key, 0);
        if (!node_is_plain(node) || size_checks_hold(checks, node) ||
            node_has_trait(node, OP_RANDOM | OP_QUANTIZED) ||
            !(describe_sizes(key, node, facts) || describe_operation(key, node)) || key->failed)
            continue;
        const Node *twin = table_get_bytes(&seen, key->data, key->length);
        const void *kept = twin ? NULL : arena_copy(&context->scratch, key->data, key->length, 1);
        if (twin)
            merge(context, node, twin);
        else if (kept)
            table_put_bytes(&seen, &context->scratch, kept, key->length, node);
    }
}

static Status run(PassContext *context, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    SizeChecks checks = size_checks_find(&context->scratch, context->model, facts);
    Text key = {0};
    GraphList graphs = pass_graphs(context);
    for (size_t i = 0; i < graphs.count; i++)
        merge_in(context, facts, &checks, graphs.items[i], &key);
    Status status = text_status(&key, error);
    text_free(&key);
    return status;
}

const Pass common_subexpressions_pass = {
    .name = "common-subexpressions",
    .summary = "compute each result once",
    .run = run,
};
