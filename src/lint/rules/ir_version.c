#include <inttypes.h>

#include "analysis/ir_version.h"
#include "lint/rule.h"

static const Fix restamp = {"ir-version", true, "stamp the lowest version that suffices", NULL};

static void check(Lint *lint)
{
    const Model *model = lint->model;
    int64_t fitting = model_fitting_ir_version(model);
    if (fitting == model->ir_version)
        return;
    Finding *finding;
    if (fitting > model->ir_version) {
        finding = lint_at_graph(lint, model->graph,
                                "the IR version is %" PRId64 ", but the model needs %" PRId64,
                                model->ir_version, fitting);
        finding->consequence =
            "ONNX's checker refuses it: \"The model does not have an ir_version set "
            "properly\", or \"IR version < 3 cannot have opset_import\".";
    } else {
        finding = lint_at_graph(lint, model->graph,
                                "the IR version is %" PRId64 ", but %" PRId64 " suffices",
                                model->ir_version, fitting);
        finding->severity = SEVERITY_WARNING;
        finding->consequence =
            "ONNX Runtime 1.17 loads up to version 9 and 1.18 up to 10. Past that they say "
            "\"Unsupported model IR version\".";
    }
    lint_fix(lint, finding, &restamp);
}

const Rule ir_version_rule = {
    .name = "ir-version",
    .severity = SEVERITY_ERROR,
    .summary = "the IR version is needlessly new, or missing",
    .detects = "A warning for a model stamped above IR version 9 whose opsets, types and "
               "fields all fit a lower one. An error for a stamp that is missing, or older "
               "than opsets themselves.",
    .harm = "The onnx package stamps its own newest version on every model it makes. An "
            "older runtime then says \"Unsupported model IR version: 11, max supported IR "
            "version: 9\", although it could run every node.",
    .remedy = "onnx-prune writes the lowest version that suffices.",
    .check = check,
};
