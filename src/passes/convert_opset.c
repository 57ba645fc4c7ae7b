#include "passes/convert_opset.h"

#include <inttypes.h>

#include "analysis/ir_version.h"
#include "infer/signature.h"
#include "passes/opset/steps.h"
#include "target/ort_support.h"

enum { OLDEST_OPSET = 7 };

/* The main graph, and then the body of each function. NULL past the end. */
static Graph *top_graph(const Model *model, size_t index)
{
    if (index == 0)
        return model->graph;
    return index <= model->functions.count ? model->functions.items[index - 1]->body : NULL;
}

static Conversion conversion_of(Node *node, const Graph *top, const Facts *facts, int64_t target)
{
    /* Facts about a function's body hold for one call only. */
    return (Conversion){node, top->function ? NULL : facts, node_opset(node), target};
}

static bool is_affected(const Conversion *conversion)
{
    const Node *node = conversion->node;
    return !node->domain[0] && conversion->source < conversion->target && !node_callee(node);
}

static bool applies(const Step *step, const Conversion *conversion)
{
    return step->version > conversion->source && step->version <= conversion->target &&
           same_string(step->op_type, conversion->node->op_type);
}

static const char *step_obstacle(const Step *step, const Conversion *conversion)
{
    const Node *node = conversion->node;
    for (size_t i = 0; i < node->attributes.count; i++)
        if (node->attributes.items[i].reference)
            return "takes an attribute from its function's caller";
    if (node_misfits(NULL, node, node_signature(node), NULL))
        return "is not valid as it stands";
    return step->obstacle ? step->obstacle(conversion) : NULL;
}

static bool loses_kernel(const Conversion *conversion)
{
    const Facts *facts = conversion->facts;
    return facts && ort_kernel_gap(facts, conversion->node, conversion->target) &&
           !ort_kernel_gap(facts, conversion->node, conversion->source);
}

/* Why the node cannot be converted, with the node as the subject; or NULL. */
static const char *node_obstacle(const Conversion *conversion)
{
    const Node *node = conversion->node;
    if (!is_affected(conversion))
        return NULL;
    const Signature *signature = node_signature(node);
    if (!signature)
        return "is not an operator of the model's opset";
    if (conversion->source < OLDEST_OPSET &&
        signature != signature_find("", node->op_type, MIN(OLDEST_OPSET, conversion->target)))
        return "has a form from before opset 7";
    for (const Step *step = opset_steps; step->op_type; step++) {
        const char *why = applies(step, conversion) ? step_obstacle(step, conversion) : NULL;
        if (why)
            return why;
    }
    return loses_kernel(conversion) ? "would lose its kernel in ONNX Runtime" : NULL;
}

static const Node *find_obstacle(const char **why, const Model *model, const Facts *facts,
                                 int64_t target)
{
    Graph *top;
    for (size_t i = 0; (top = top_graph(model, i)); i++) {
        FOR_EACH_NODE_DEEP(node, top) {
            Conversion conversion = conversion_of(node, top, facts, target);
            *why = node_obstacle(&conversion);
            if (*why)
                return node;
        }
    }
    return NULL;
}

const Node *opset_obstacle(const Model *model, const Facts *facts, int64_t target)
{
    const char *why;
    return find_obstacle(&why, model, facts, target);
}

/* Returns how many nodes were rewritten. New nodes are born converted, so the list comes first. */
static size_t convert_graph(PassContext *context, Graph *top, const Facts *facts)
{
    NodeList nodes = {0};
    FOR_EACH_NODE_DEEP(node, top)
        VECTOR_PUSH(&context->scratch, &nodes, node);
    size_t rewritten = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        Conversion conversion = conversion_of(nodes.items[i], top, facts, context->opset);
        if (!is_affected(&conversion))
            continue;
        size_t edits = context->model->edits;
        for (const Step *step = opset_steps; step->op_type; step++)
            if (step->convert && applies(step, &conversion))
                step->convert(&conversion);
        rewritten += context->model->edits != edits;
    }
    return rewritten;
}

static void raise_import(OpsetList *opsets, int64_t target)
{
    for (size_t i = 0; i < opsets->count; i++)
        if (!opsets->items[i].domain[0])
            opsets->items[i].version = MAX(opsets->items[i].version, target);
}

static void stamp(PassContext *context)
{
    Model *model = context->model;
    for (size_t i = 0; i < model->functions.count; i++)
        raise_import(&model->functions.items[i]->opsets, context->opset);
    model_set_opset(model, "", context->opset);
    int64_t needed = MAX(opset_ir_version(context->opset), IR_WITH_TRUE_INITIALIZERS);
    if (model->ir_version < needed) {
        pass_report(context, "raised the IR version from %" PRId64 " to %" PRId64,
                    model->ir_version, needed);
        model->ir_version = needed;
    }
}

static Status check_target(int64_t source, int64_t target, Error *error)
{
    int64_t newest = domain_newest_opset("");
    if (target < source)
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot convert from opset %" PRId64 " down to %" PRId64 ", only upward",
                    source, target);
    if (target > newest)
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot convert to opset %" PRId64 "; the newest known is %" PRId64, target,
                    newest);
    return STATUS_OK;
}

static Status convert_opset(PassContext *context, Error *error)
{
    Model *model = context->model;
    int64_t source = model_opset(model, ""), target = context->opset;
    if (target == 0 || target == source)
        return STATUS_OK;
    TRY(check_target(source, target, error));

    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    const char *why = NULL;
    const Node *obstacle = find_obstacle(&why, model, facts, target);
    if (obstacle)
        return fail(error, STATUS_UNSUPPORTED, "cannot convert to opset %" PRId64 ": %s %s", target,
                    pass_node_name(context, obstacle), why);

    size_t rewritten = 0;
    Graph *top;
    for (size_t i = 0; (top = top_graph(model, i)); i++)
        rewritten += convert_graph(context, top, facts);
    pass_report(context, "converted opset %" PRId64 " to %" PRId64 ", rewriting %zu node%s", source,
                target, rewritten, plural(rewritten));
    stamp(context);
    return STATUS_OK;
}

const Pass convert_opset_pass = {
    .name = "convert-opset",
    .summary = "raise the opset, rewriting the operators that changed",
    .run = convert_opset,
};
