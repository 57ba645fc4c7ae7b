/* An If whose condition is known gives way to the branch that it takes. */
#include "analysis/flow/shield_mark.h"
#include "ir/names.h"
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

typedef struct {
    PassContext *context;
    Table value_names, node_names; /* each to its only holder, or to the inliner if several */
} Inliner;

static void note_name(Inliner *inliner, Table *names, const char *name, const void *holder)
{
    table_put(names, &inliner->context->scratch, name, table_get(names, name) ? inliner : holder);
}

static void index_names(Inliner *inliner)
{
    const Model *model = inliner->context->model;
    for (size_t i = 0; i < model->values.count; i++) {
        const Value *value = model->values.items[i];
        if (!value->is_removed)
            note_name(inliner, &inliner->value_names, value->name, value);
    }
    FOR_EACH_NODE_DEEP(node, model->graph)
        note_name(inliner, &inliner->node_names, node->name, node);
}

/* Another branch may use the same name, and would now be hiding it. */
static void rename_if_shared(const Inliner *inliner, Value *value)
{
    if (value && table_get(&inliner->value_names, value->name) == inliner)
        value_rename(value, fresh_value_name(inliner->context->model, "%s", value->name));
}

static void hoist(const Inliner *inliner, Graph *branch, Node *owner)
{
    Model *model = inliner->context->model;
    while (branch->first_initializer) {
        rename_if_shared(inliner, branch->first_initializer);
        value_move(branch->first_initializer, owner->graph);
    }
    while (branch->first) {
        Node *node = branch->first;
        if (node->name[0] && table_get(&inliner->node_names, node->name) == inliner)
            node_rename(node, fresh_node_name(model, "%s", node->name));
        for (size_t i = 0; i < node->output_count; i++)
            rename_if_shared(inliner, node->outputs[i]);
        node_move(node, owner->graph, owner);
    }
}

static void inline_branch(Inliner *inliner, Node *node, Graph *branch)
{
    if (!inliner->value_names.entries)
        index_names(inliner);
    hoist(inliner, branch, node);
    Builder builder = builder_before(node);
    for (size_t i = 0; i < node->output_count; i++) {
        Value *output = node->outputs[i], *result = branch->outputs.items[i].value;
        if (output && value_is_output(output))
            node_set_output(build_node(&builder, "Identity", VALUES(result)), 0, output);
        else
            value_replace_uses(output, result);
    }
    node_remove(node);
}

static const char *branch_taken(const Node *node)
{
    const Tensor *condition = value_constant(node_input(node, 0));
    if (!node_is(node, "If") || node_is_shield(node) || !condition || condition->count != 1)
        return NULL;
    return tensor_int(condition, 0) ? "then_branch" : "else_branch";
}

static Status run(PassContext *context, Error *error)
{
    Inliner inliner = {.context = context};
    GraphList graphs = pass_graphs(context);
    for (size_t i = graphs.count; i-- > 0;)
        FOR_EACH_NODE(node, graphs.items[i]) {
            const char *name = branch_taken(node);
            Graph *branch = name ? node_graph(node, name) : NULL;
            if (!branch || branch->inputs.count > 0 || branch->outputs.count != node->output_count)
                continue;
            pass_report(context, "replaced %s by its %s", pass_node_name(context, node), name);
            inline_branch(&inliner, node, branch);
        }
    return model_status(context->model, error);
}

const Pass constant_branches_pass = {
    .name = "constant-branches",
    .summary = "replace an If whose condition is constant by the branch that it takes",
    .run = run,
};
