#include "quant/checks.h"

#include "base/printable.h"
#include "ir/opsets.h"
#include "quant/ort/cpu_fallback.h"

void fit_opset(QuantJob *job)
{
    int64_t opset = model_opset(job->prepared.model, "");
    if (opset == 0 || opset >= PER_CHANNEL_OPSET || job->options.per_tensor ||
        !form_has_integers(job->options.form))
        return;
    job->options.per_tensor = true;
    quant_warn(job->result, "each weight gets one scale: one for each channel needs opset %d",
               PER_CHANNEL_OPSET);
}

Status check_target(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    const PreparedModel *prepared = &job->prepared;
    const Target *target = prepared->options->target;
    const Graph *graph = prepared->model->graph;
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Value *input = graph->inputs.items[i].value;
        int64_t dims[MAX_RANK];
        if (!target_rejects(target, REJECTS_DYNAMIC_SHAPES) ||
            fact_static_shape(dims, fact_of(prepared->facts, input)))
            continue;
        error_set(error, STATUS_INVALID,
                  "the %s target needs fixed sizes, and input '%s' has free ones", target->name,
                  input->name);
        return error_hint(error, "fix them with --input NAME=SIZES or --dim NAME=SIZE");
    }
    FOR_EACH_NODE(node, graph) {
        if (node->subgraphs.count > 0 && target_rejects(target, REJECTS_CONTROL_FLOW)) {
            quant_warn(result, "the %s target cannot run %s '%s', which will fall back to the CPU",
                       target->name, printable(&result->arena, node->op_type),
                       printable(&result->arena, node_label(node)));
            break;
        }
    }
    return STATUS_OK;
}

Status check_layers(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    const Candidate *candidate = &job->candidate;
    const Node *first = NULL;
    size_t earlier = 0;
    FOR_EACH_PLANNED_NODE(node, candidate->recipe.prepared) {
        earlier += node_was_quantized(node);
        if (!first && node_is_layer(node))
            first = node;
    }
    if (earlier > 0)
        quant_warn(result, "the model is already quantized in %zu layer%s, which stay%s unchanged",
                   earlier, plural(earlier), earlier == 1 ? "s" : "");
    if (earlier > 0 || candidate_layers(&result->arena, candidate).count > 0)
        return STATUS_OK;
    TRY(arena_status(&result->arena, error));
    if (!first)
        return fail(error, STATUS_UNSUPPORTED,
                    "nothing to quantize: the model has no Conv, ConvTranspose, Gemm, MatMul or "
                    "recurrent layer");
    return fail(error, STATUS_UNSUPPORTED,
                "nothing to quantize: every layer stays float; the first, %s '%s', because it %s",
                first->op_type, node_label(first),
                float_reason_text(node_choice(&candidate->recipe, first)->reason));
}

void warn_of_float_convs(QuantJob *job)
{
    const Recipe *recipe = &job->candidate.recipe;
    FOR_EACH_NODE(node, job->prepared.model->graph) {
        if (!needs_float16_chip(recipe, node))
            continue;
        quant_warn(job->result,
                   "Conv '%s' stays float, so only a chip with float16 loads the model",
                   printable(&job->result->arena, node_label(node)));
        return;
    }
}
