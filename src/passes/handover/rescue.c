#include "passes/handover/rescue.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "ir/query.h"
#include "passes/handover/rescue/steps.h"

static Status replan(const Facts **facts, const FloatPlan **plan, PassContext *context,
                     Error *error)
{
    TRY(model_status(context->model, error));
    TRY(pass_facts(facts, context, error));
    *plan = float_plan_new(&context->scratch, context->model, *facts);
    return *plan ? STATUS_OK : fail_memory(error);
}

static bool is_quantized(const Model *model)
{
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (node_is_conversion(node) || kernel_of(node))
            return true;
    return false;
}

static void warn_of_lost_scales(PassContext *context)
{
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        Grid grid;
        const Value *output = node_output(node, 0);
        if (output && output->uses && node_is_dequantize(node) &&
            encoding_grid(&grid, operand_encoding(node, 0)) &&
            !(grid.step > 0 && isfinite(grid.step)))
            pass_warn(context, "cannot recover what %s reads: its scale is %g",
                      pass_node_name(context, node), grid.step);
    }
}

static void warn_of_layers(PassContext *context, const FloatPlan *plan)
{
    size_t rounded = 0;
    FOR_EACH_NODE_DEEP(node, context->model->graph)
        rounded += float_plan_is_learned(plan, node) && node_integer_weight(node);
    if (rounded > 0)
        pass_warn(context,
                  "cannot recover what %zu learned layer%s lost to rounded weights and calibrated "
                  "ranges; for that, run onnx-quant on the float model",
                  rounded, plural(rounded));
}

static Status rescue(PassContext *context, Error *error)
{
    if (!is_quantized(context->model)) {
        pass_warn(context, "there is nothing to rescue: the model is not quantized");
        return STATUS_OK;
    }
    size_t edits = context->model->edits;
    const Facts *facts;
    const FloatPlan *plan;
    TRY(replan(&facts, &plan, context, error));
    raise_kernels(context, plan);
    TRY(replan(&facts, &plan, context, error));
    bypass_rounding(context, facts, plan);
    TRY(replan(&facts, &plan, context, error));
    restore_constants(context, plan);
    warn_of_lost_scales(context);
    if (context->model->edits == edits)
        pass_warn(context, "found nothing to rescue; onnx-lint may tell what else is wrong");
    else
        warn_of_layers(context, plan);
    return STATUS_OK;
}

const Pass rescue_pass = {
    .name = "rescue",
    .summary = "return to float what should never have been quantized",
    .run = rescue,
};
