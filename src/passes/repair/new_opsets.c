/* The onnx package stamps its own newest opset, which the runtimes of its day do not load yet. */
#include "passes/repair/new_opsets.h"

#include <inttypes.h>

#include "base/printable.h"
#include "ir/query.h"
#include "passes/opset/lower.h"
#include "passes/quiet.h"
#include "target/ort_support.h"

Status model_try_baseline_opset(const Model *model, Error *error)
{
    Model *clone;
    TRY(model_clone(&clone, model, error));
    Status status =
        pass_run_quietly(clone, &lower_opset_pass, ort_newest_opset(ort_baseline(), ""), error);
    model_free(clone);
    return status;
}

static Status lower_to_baseline(PassContext *context, Error *error)
{
    int64_t present = model_opset(context->model, "");
    context->opset = ort_newest_opset(ort_baseline(), "");
    if (present <= context->opset)
        return STATUS_OK;
    Status status = model_try_baseline_opset(context->model, error);
    if (status == STATUS_OK)
        return lower_opset_pass.run(context, error);
    if (status == STATUS_NO_MEMORY)
        return status;
    pass_warn(context, "stayed at opset %" PRId64 ", which ONNX Runtime %s does not load: %s",
              present, ort_baseline()->name, error->message);
    return STATUS_OK;
}

const Pass new_opset_pass = {
    .name = "new-opset",
    .summary = "lower an opset that only the latest runtimes load, or none",
    .run = lower_to_baseline,
};

bool domain_has_one_version(const char *domain)
{
    return ort_newest_opset(ort_latest(), domain) == 1;
}

static void import_only_versions(PassContext *context, OpsetList *opsets)
{
    for (size_t i = 0; i < opsets->count; i++) {
        Opset *opset = &opsets->items[i];
        if (opset->version <= 1 || !domain_has_one_version(opset->domain))
            continue;
        pass_report(context, "imported '%s' as version 1, as there is no version %" PRId64,
                    opset->domain, opset->version);
        opset->version = 1;
        context->model->edits++;
    }
}

/* Scripts give com.microsoft the version of ONNX's own domain. */
static Status restamp(PassContext *context, Error *error)
{
    Model *model = context->model;
    for (size_t i = 0; i < model->functions.count; i++)
        import_only_versions(context, &model->functions.items[i]->opsets);
    import_only_versions(context, &model->opsets);
    return pass_status(context, error);
}

const Pass only_version_pass = {
    .name = "only-version",
    .summary = "import a domain that has one version, such as com.microsoft, as that version",
    .run = restamp,
};

static bool graph_uses_domain(const Graph *graph, const char *domain)
{
    FOR_EACH_NODE_DEEP(node, graph)
        if (same_string(node->domain, domain))
            return true;
    return false;
}

bool model_uses_domain(const Model *model, const char *domain)
{
    for (size_t i = 0; i < model->functions.count; i++) {
        const Function *function = model->functions.items[i];
        if (same_string(function->domain, domain) || graph_uses_domain(function->body, domain))
            return true;
    }
    return !domain[0] || graph_uses_domain(model->graph, domain);
}

/* Only the few domains on which a runtime sets a limit are searched for. */
static Status remove_unused(PassContext *context, Error *error)
{
    Model *model = context->model;
    for (size_t i = model->opsets.count; i-- > 0;) {
        const Opset *opset = &model->opsets.items[i];
        if (ort_newest_opset(ort_latest(), opset->domain) == INT64_MAX ||
            model_uses_domain(model, opset->domain))
            continue;
        pass_report(context, "removed the import of '%s', which no node uses",
                    printable(&context->scratch, opset->domain));
        VECTOR_REMOVE(&model->opsets, i);
        model->edits++;
    }
    return pass_status(context, error);
}

const Pass unused_opsets_pass = {
    .name = "unused-opsets",
    .summary = "remove unused imports whose version a runtime would check",
    .run = remove_unused,
};
