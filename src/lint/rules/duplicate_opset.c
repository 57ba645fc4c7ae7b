#include <inttypes.h>

#include "infer/signature.h"
#include "lint/rule.h"

static const Fix merge = {"merge-opsets", true, "keep the last import", NULL};

static void report(Lint *lint, const Graph *graph, const Opset *first, const Opset *second)
{
    const char *domain = lint_domain(lint, first->domain);
    Finding *finding =
        lint_at_graph(lint, graph, "%s is imported twice, as version %" PRId64 " and %" PRId64,
                      domain, first->version, second->version);
    if (!first->domain[0])
        finding->consequence =
            "The quantizer of ONNX Runtime 1.17, 1.18 and 1.26 stops with \"ValueError: "
            "Failed to find proper ai.onnx domain\".";
    if (first->version == second->version || domain_fits_its_import(graph, first->domain)) {
        finding->severity = SEVERITY_WARNING;
        lint_fix(lint, finding, &merge);
    } else {
        finding->help =
            "Convert the parts to one version with onnx-prune --opset, then merge them.";
    }
}

static void examine(Lint *lint, const Graph *graph, const OpsetList *opsets)
{
    Table imports = {0};
    for (size_t i = 0; i < opsets->count; i++) {
        const Opset *opset = &opsets->items[i], *first = table_get(&imports, opset->domain);
        if (first)
            report(lint, graph, first, opset);
        else
            table_put(&imports, lint->scratch, opset->domain, opset);
    }
}

static void check(Lint *lint)
{
    const Model *model = lint->model;
    examine(lint, model->graph, &model->opsets);
    for (size_t i = 0; i < model->functions.count; i++)
        examine(lint, model->functions.items[i]->body, &model->functions.items[i]->opsets);
}

const Rule duplicate_opset_rule = {
    .name = "duplicate-opset",
    .severity = SEVERITY_ERROR,
    .summary = "a domain is imported twice",
    .detects = "Two imports of one domain, as merging two models leaves them. The empty name "
               "and ai.onnx are the same domain. It is an error when the versions differ and "
               "some node does not fit the last, and otherwise a warning.",
    .harm = "ONNX's checker passes the model, and ONNX Runtime's quantizer stops with "
            "\"Failed to find proper ai.onnx domain\". With two versions, runtimes obey "
            "the last.",
    .remedy = "onnx-prune keeps the last import, if every node fits it.",
    .check = check,
};
