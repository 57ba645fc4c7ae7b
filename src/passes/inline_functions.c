/* Replaces each call of a model-local function with a copy of its body. */
#include "passes/inline_functions.h"

#include "base/printable.h"
#include "infer/signature.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/function_body.h"

/* Nested calls multiply, so a few kilobytes could otherwise become millions of nodes. */
enum { MOST_GROWTH = 256 };

/* What a call comes to once all the calls within it are replaced too. */
typedef struct {
    size_t nodes;
    size_t depth;         /* of nested calls and subgraphs */
    const char *obstacle; /* has the function as its subject */
} Expansion;

typedef struct {
    PassContext *context;
    Table expansions; /* by function */
    size_t room;      /* for more nodes */
} Inliner;

static const char too_deep[] = "calls itself, or nests too deeply";

static Function *callee_of(const Node *node)
{
    return op_find(node) ? NULL : node_callee(node);
}

static size_t nesting_of(const Node *node)
{
    size_t depth = 0;
    for (const Graph *graph = node->graph; graph->owner; graph = graph->owner->graph)
        depth++;
    return depth;
}

/* Whether the node means the same under the model's imports as under its function's. */
static bool keeps_meaning(const Node *node, const Model *model)
{
    int64_t imported = model_opset(model, node->domain);
    if (imported == 0 || imported == node_opset(node))
        return true;
    const Signature *signature = node_signature(node);
    return signature && signature == signature_find(node->domain, node->op_type, imported);
}

static bool has_graph_default(const Function *function)
{
    for (size_t i = 0; i < function->defaults.count; i++) {
        AttributeKind kind = function->defaults.items[i].kind;
        if (kind == ATTRIBUTE_GRAPH || kind == ATTRIBUTE_GRAPHS)
            return true;
    }
    return false;
}

static Expansion expansion_of(Inliner *inliner, const Node *call, size_t level);

static Expansion measure_body(Inliner *inliner, const Function *function, size_t level)
{
    Expansion total = {0};
    FOR_EACH_NODE_DEEP(node, function->body) {
        Expansion part = {0};
        if (callee_of(node))
            part = expansion_of(inliner, node, level + 1);
        else if (!keeps_meaning(node, inliner->context->model))
            part.obstacle = "imports another version of an operator than the model does";
        if (part.obstacle)
            return part;
        total.nodes = MIN(total.nodes + part.nodes + 1, MAX_NODES);
        total.depth = MAX(total.depth, nesting_of(node) + part.depth + 1);
    }
    return total;
}

static Expansion expansion_of(Inliner *inliner, const Node *call, size_t level)
{
    const Function *function = callee_of(call);
    if (call->subgraphs.count > 0 || has_graph_default(function))
        return (Expansion){.obstacle = "takes a graph as an attribute"};
    if (call->output_count > function->body->outputs.count)
        return (Expansion){.obstacle = "has fewer outputs than a call of it"};
    Expansion *known = table_get_bytes(&inliner->expansions, &function->body, sizeof(Graph *));
    if (known)
        return *known;

    /* While its body is measured, a call of the function finds this. */
    Expansion pending = {.obstacle = too_deep};
    Arena *arena = &inliner->context->scratch;
    known = arena_copy(arena, &pending, 1, sizeof pending);
    if (!known || level > MAX_GRAPH_DEPTH)
        return pending;
    table_put_bytes(&inliner->expansions, arena, &function->body, sizeof(Graph *), known);
    *known = arena->failed ? pending : measure_body(inliner, function, level);
    return *known;
}

static const char *call_obstacle(Inliner *inliner, const Node *call)
{
    Expansion expansion = expansion_of(inliner, call, 0);
    if (expansion.obstacle)
        return expansion.obstacle;
    if (nesting_of(call) + expansion.depth > MAX_GRAPH_DEPTH)
        return too_deep;
    if (expansion.nodes >= inliner->room)
        return "would make the graph too large";
    inliner->room -= expansion.nodes;
    return NULL;
}

/* Returns whether every call can be replaced. */
static bool choose_calls(NodeList *calls, PassContext *context)
{
    Model *model = context->model;
    size_t count = MIN(model->nodes.count, MAX_NODES);
    Inliner inliner = {context, .room = MIN(MAX_NODES - count, MOST_GROWTH * count)};
    bool is_complete = true;
    FOR_EACH_NODE_DEEP(node, model->graph) {
        if (!callee_of(node))
            continue;
        const char *why = call_obstacle(&inliner, node);
        if (!why) {
            VECTOR_PUSH(&context->scratch, calls, node);
            pass_report(context, "replaced %s with its function's body",
                        pass_node_name(context, node));
        } else if (is_complete) {
            pass_warn(context, "left %s, whose function %s", pass_node_name(context, node), why);
            is_complete = false;
        }
    }
    return is_complete;
}

static void empty_body(Graph *body)
{
    while (body->outputs.count > 0)
        graph_remove_output(body, body->outputs.count - 1);
    while (body->last)
        node_remove(body->last);
    while (body->inputs.count > 0) {
        Value *input = body->inputs.items[body->inputs.count - 1].value;
        graph_remove_input(body, body->inputs.count - 1);
        value_remove(input);
    }
}

/* With them go the imports of the domains that only they defined. */
static void remove_functions(PassContext *context)
{
    Model *model = context->model;
    Table unused = {0};
    for (size_t i = 0; i < model->functions.count; i++) {
        Function *function = model->functions.items[i];
        pass_report(context, "removed the function '%s'",
                    printable(&context->scratch, function->name));
        table_put(&unused, &context->scratch, function->domain, function);
        empty_body(function->body);
    }
    model_clear_functions(model);

    table_put(&unused, &context->scratch, "", NULL);
    FOR_EACH_NODE_DEEP(node, model->graph)
        table_put(&unused, &context->scratch, node->domain, NULL);
    for (size_t i = model->opsets.count; i-- > 0;)
        if (table_get(&unused, model->opsets.items[i].domain))
            VECTOR_REMOVE(&model->opsets, i);
}

static Status inline_functions(PassContext *context, Error *error)
{
    Model *model = context->model;
    if (model->functions.count == 0)
        return STATUS_OK;
    NodeList calls = {0};
    bool is_complete = choose_calls(&calls, context);
    BodyCopier *copier = body_copier_new(&context->scratch, model);
    TRY(arena_status(&context->scratch, error));

    for (size_t i = 0; i < calls.count; i++) {
        size_t first_new = model->nodes.count;
        replace_with_body(copier, calls.items[i], callee_of(calls.items[i]));
        TRY(model_status(model, error));
        for (size_t id = first_new; id < model->nodes.count; id++)
            if (callee_of(model->nodes.items[id]))
                VECTOR_PUSH(&context->scratch, &calls, model->nodes.items[id]);
    }
    if (is_complete)
        remove_functions(context);
    return STATUS_OK;
}

const Pass inline_functions_pass = {
    .name = "inline-functions",
    .summary = "replace calls of the model's own functions with their bodies",
    .run = inline_functions,
};
