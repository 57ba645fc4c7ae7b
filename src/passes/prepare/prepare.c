#include "passes/prepare/prepare.h"

#include "analysis/flow/quantized.h"
#include "infer/op.h"
#include "infer/signature.h"
#include "infer/signatures/table.h"
#include "ir/query.h"
#include "passes/convert_opset.h"
#include "passes/prune.h"

/* From here on the writer knows every operator's form, so a model that cannot convert may stay. */
enum { OLDEST_WRITABLE_OPSET = 11 };

static const Pass *const respellings[] = {&resize_axes_pass, &activations_pass, &einsum_pass};

bool node_is_plugin(const Node *node)
{
    if (node_callee(node))
        return false;
    if (node->domain[0])
        return !same_string(node->domain, MICROSOFT_DOMAIN) &&
               !same_string(node->domain, "ai.onnx.ml");
    if (operator_set(node->domain, node->op_type, node_opset(node)).domain == DOMAIN_TENSORRT)
        return true;
    return !op_find(node) && !node_opset_is_newer(node) &&
           signature_first_opset(node->domain, node->op_type) == 0;
}

Status model_prepare(Model *model, ChangeLog *log, Error *error)
{
    bool must_convert = model_opset(model, "") < OLDEST_WRITABLE_OPSET;
    PruneOptions options = {.least_opset = must_convert ? PER_CHANNEL_OPSET : 0};
    TRY(model_prune(model, &options, log, error));

    size_t edits = model->edits;
    PassContext context = {.model = model, .log = log};
    Status status = pass_run(&context, &widen_pass, error);
    if (status == STATUS_OK)
        status = passes_sweep(&context, respellings, COUNT_OF(respellings), error);
    pass_context_close(&context);
    TRY(status);
    return model->edits == edits ? STATUS_OK : model_prune(model, &options, log, error);
}
