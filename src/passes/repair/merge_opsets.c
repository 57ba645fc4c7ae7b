/* ONNX Runtime's quantizer stops when a domain is imported twice, as merging models leaves it. */
#include <inttypes.h>

#include "base/printable.h"
#include "infer/signature.h"
#include "passes/repair/repairs.h"

/* The last import is in force. */
static Status merge(PassContext *context, const Graph *graph, OpsetList *opsets, Error *error)
{
    Table first_imports = {0};
    size_t kept = 0;
    for (size_t i = 0; i < opsets->count; i++) {
        Opset opset = opsets->items[i];
        const char *domain = opset.domain[0] ? opset.domain : "ai.onnx";
        Opset *first = table_get(&first_imports, opset.domain);
        if (first && first->version != opset.version &&
            !domain_fits_its_import(graph, opset.domain)) {
            error_set(error, STATUS_INVALID,
                      "domain '%s' is imported as both version %" PRId64 " and version %" PRId64,
                      domain, first->version, opset.version);
            return error_hint(error, "convert the parts to one opset before merging them");
        }
        if (first) {
            first->version = opset.version;
            pass_report(context, "removed a second import of '%s'",
                        printable(&context->scratch, domain));
            context->model->edits++;
            continue;
        }
        opsets->items[kept] = opset;
        table_put(&first_imports, &context->scratch, opset.domain, &opsets->items[kept++]);
    }
    opsets->count = kept;
    return STATUS_OK;
}

static Status run(PassContext *context, Error *error)
{
    Model *model = context->model;
    for (size_t i = 0; i < model->functions.count; i++)
        TRY(merge(context, model->functions.items[i]->body, &model->functions.items[i]->opsets,
                  error));
    return merge(context, model->graph, &model->opsets, error);
}

const Pass merge_opsets_pass = {
    .name = "merge-opsets",
    .summary = "import each domain once",
    .run = run,
};
