#include "passes/opset/lower.h"

#include <inttypes.h>

#include "infer/signature.h"
#include "passes/prepare/prepare.h"

enum { OLDEST_TARGET = 11, OPSET_WITH_RESIZE_AXES = 18 };

/* Attributes that came with a version, and the value at which they change nothing. */
static const struct {
    int version;
    const char *op_type; /* NULL for any */
    const char *name;
    int64_t number;
    const char *word;
} newcomers[] = {
    {12, NULL, "select_last_index", 0, NULL},
    {12, "GatherND", "batch_dims", 0, NULL},
    {14, NULL, "layout", 0, NULL},
    {14, "BatchNormalization", "training_mode", 0, NULL},
    {16, NULL, "reduction", 0, "none"},
    {18, "LpPool", "ceil_mode", 0, NULL},
    {18, "LpPool", "dilations", 1, NULL},
    {18, "Resize", "antialias", 0, NULL},
    {18, "Resize", "keep_aspect_ratio_policy", 0, "stretch"},
    {19, NULL, "saturate", 1, NULL},
    {19, "AveragePool", "dilations", 1, NULL},
    {21, NULL, "block_size", 0, NULL},
    {21, "QuantizeLinear", "output_dtype", 0, NULL},
    {23, "DequantizeLinear", "output_dtype", 0, NULL},
    {23, "QuantizeLinear", "precision", 0, NULL},
    {24, NULL, "round_mode", 0, "up"},
    {27, "Range", "stash_type", 1, NULL},
    {28, "SpaceToDepth", "mode", 0, "DCR"},
};

static bool attribute_is(const Attribute *attribute, int64_t number, const char *word)
{
    if (attribute->kind == ATTRIBUTE_STRING)
        return word && same_string((const char *)attribute->string.data, word);
    if (attribute->kind != ATTRIBUTE_INTS)
        return attribute->kind == ATTRIBUTE_INT && attribute->integer == number;
    for (size_t i = 0; i < attribute->count; i++)
        if (attribute->integers[i] != number)
            return false;
    return true;
}

static void drop_idle_newcomers(Node *node, int64_t version)
{
    const Signature *older = signature_find("", node->op_type, version - 1);
    for (size_t i = 0; older && i < COUNT_OF(newcomers); i++) {
        const Attribute *attribute = node_attribute(node, newcomers[i].name);
        if (attribute && newcomers[i].version == version &&
            (!newcomers[i].op_type || node_is(node, newcomers[i].op_type)) &&
            !signature_attribute(older, attribute->name) &&
            attribute_is(attribute, newcomers[i].number, newcomers[i].word))
            node_remove_attribute(node, newcomers[i].name);
    }
}

static const char *take_step(const LoweringStep *steps, const Conversion *conversion)
{
    for (const LoweringStep *step = steps; step->op_type; step++)
        if (step->version == conversion->source && node_is(conversion->node, step->op_type))
            return step->lower(conversion);
    return NULL;
}

static Status refuse(PassContext *context, const char *node, const char *why, int64_t version,
                     Error *error)
{
    TRY(pass_status(context, error));
    error_set(error, STATUS_UNSUPPORTED, "cannot convert to opset %" PRId64 ": %s %s",
              context->opset, node, why);
    return error_hint(error, "that node can go down to opset %" PRId64, version);
}

/* Those whose operator has a new definition in this version. */
static NodeList nodes_changed_in(PassContext *context, int64_t version)
{
    NodeList nodes = {0};
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        const Signature *signature = node->domain[0] ? NULL : node_signature(node);
        if (signature && signature->since == version)
            VECTOR_PUSH(&context->scratch, &nodes, node);
    }
    return nodes;
}

static Status require_fit(PassContext *context, const Facts *facts, const Node *node,
                          const char *name, int64_t version, Error *error)
{
    Text why = {0};
    const Signature *signature = signature_find("", node->op_type, version);
    if (!signature)
        return refuse(context, name, "has no older form", version + 1, error);
    if (!node_misfits(&why, node, signature, facts))
        return STATUS_OK;
    return refuse(context, name, text_finish(&why, &context->scratch), version + 1, error);
}

static Status lower_node(PassContext *context, const Conversion *conversion, Error *error)
{
    Node *node = conversion->node;
    const char *name = pass_node_name(context, node), *why = "is not valid as it stands";
    if (!node_misfits(NULL, node, node_signature(node), NULL)) {
        drop_idle_newcomers(node, conversion->source);
        why = take_step(older_forms, conversion);
        why = why ? why : take_step(expansions, conversion);
    }
    if (why)
        return refuse(context, name, why, conversion->source, error);
    TRY(pass_status(context, error));
    return require_fit(context, conversion->facts, node, name, conversion->target, error);
}

static Status step_down(size_t *rewritten, PassContext *context, int64_t version, Error *error)
{
    NodeList nodes = nodes_changed_in(context, version);
    const Facts *facts = NULL;
    if (nodes.count > 0)
        TRY(pass_facts(&facts, context, error));
    for (size_t i = 0; i < nodes.count; i++) {
        size_t edits = context->model->edits;
        TRY(lower_node(context, &(Conversion){nodes.items[i], facts, version, version - 1}, error));
        *rewritten += context->model->edits != edits;
    }
    model_set_opset(context->model, "", version - 1);
    return pass_status(context, error);
}

static Status check_request(const Model *model, int64_t target, Error *error)
{
    int64_t source = model_opset(model, ""), newest = domain_newest_opset("");
    if (target < OLDEST_TARGET)
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot convert from opset %" PRId64 " down to %" PRId64 "; the lowest is %d",
                    source, target, OLDEST_TARGET);
    if (source > newest)
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot convert from opset %" PRId64 "; the newest known is %" PRId64, source,
                    newest);
    if (model->functions.count > 0)
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot convert to opset %" PRId64 ": the function '%s' was not inlined",
                    target, model->functions.items[0]->name);
    return STATUS_OK;
}

static Status lower_opset(PassContext *context, Error *error)
{
    int64_t source = model_opset(context->model, ""), target = context->opset;
    TRY(check_request(context->model, target, error));
    if (source >= OPSET_WITH_RESIZE_AXES && target < OPSET_WITH_RESIZE_AXES) {
        TRY(pass_run(context, &resize_axes_pass, error));
        context->pass = &lower_opset_pass;
    }
    size_t rewritten = 0;
    for (int64_t version = source; version > target; version--)
        TRY(step_down(&rewritten, context, version, error));
    pass_report(context, "converted opset %" PRId64 " to %" PRId64 ", in %zu rewrite%s", source,
                target, rewritten, plural(rewritten));
    return STATUS_OK;
}

const Pass lower_opset_pass = {
    .name = "lower-opset",
    .summary = "lower the opset, rewriting the operators that changed or came later",
    .run = lower_opset,
};
