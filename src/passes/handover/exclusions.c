#include "passes/handover/exclusions.h"

#include "analysis/flow/float_plan.h"
#include "analysis/flow/shield_mark.h"
#include "base/json.h"
#include "base/printable.h"
#include "ir/edit.h"
#include "ir/names.h"

static bool is_excluded(const FloatPlan *plan, const Node *node)
{
    return float_plan_protects(plan, node) && node->subgraphs.count == 0 &&
           !node_is(node, "Constant") && !node_is_shielded(node);
}

static bool is_utf8(const char *string)
{
    for (size_t length; *string; string += length) {
        uint32_t code_point;
        length = utf8_decode(&code_point, string);
        if (length == 0)
            return false;
    }
    return true;
}

static Status find_plan(const FloatPlan **plan, PassContext *context, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    *plan = float_plan_new(&context->scratch, context->model, facts);
    return *plan ? STATUS_OK : fail_memory(error);
}

static Status name_excluded_nodes(PassContext *context, Error *error)
{
    const FloatPlan *plan;
    TRY(find_plan(&plan, context, error));
    Graph *graph = context->model->graph;
    Table taken = {0};
    FOR_EACH_NODE_DEEP(node, graph)
        if (!is_excluded(plan, node))
            table_put(&taken, &context->scratch, node->name, node);
    FOR_EACH_NODE_DEEP(node, graph) {
        if (!is_excluded(plan, node))
            continue;
        if (!node->name[0] || !is_utf8(node->name) || table_get(&taken, node->name)) {
            const char *before = pass_node_name(context, node);
            const char *stem = is_utf8(node->op_type) ? node->op_type : "node";
            node_rename(node, fresh_node_name(context->model, "%s_float", stem));
            pass_report(context, "named %s '%s', so that it can be excluded", before,
                        printable(&context->scratch, node->name));
        }
        table_put(&taken, &context->scratch, node->name, node);
    }
    return STATUS_OK;
}

static const Pass naming_pass = {
    .name = "exclusions",
    .summary = "give each excluded node a name of its own",
    .run = name_excluded_nodes,
};

static Status write_document(Text *text, PassContext *context, const char *model_path, Error *error)
{
    TRY(pass_run(context, &naming_pass, error));
    const FloatPlan *plan;
    TRY(find_plan(&plan, context, error));

    Json json = {0};
    json_t *root = json_versioned_root(&json);
    json_add_string(&json, root, "model", model_path);
    json_t *names = json_add_array(&json, root, "nodes_to_exclude");
    json_t *reasons = json_add_object(&json, root, "reasons");
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        if (!is_excluded(plan, node))
            continue;
        json_add_string(&json, names, NULL, node->name);
        json_add_string(&json, reasons, node->name,
                        float_reason_name(float_plan_verdict(plan, node).reason));
    }
    return json_finish(text, &json, error);
}

Status model_list_exclusions(Text *json, Model *model, const char *model_path, ChangeLog *log,
                             Error *error)
{
    PassContext context = {.model = model, .log = log};
    Status status = write_document(json, &context, model_path, error);
    pass_context_close(&context);
    return status;
}
