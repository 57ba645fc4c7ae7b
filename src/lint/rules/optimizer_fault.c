#include "lint/rule.h"
#include "target/ort_optimizer.h"

static const Fix keep_apart = {"optimizer-faults", true, "keep the two nodes apart", NULL};

static void examine(Lint *lint, const Use *use)
{
    const Value *value = use->node->inputs[use->index];
    const OptimizerFault *fault = ort_optimizer_fault(lint->facts, value, use);
    if (!fault)
        return;
    const Node *producer = ort_producer(lint->facts, value);
    Finding *finding = lint_at_node(lint, use->node, "ONNX Runtime misoptimizes %s after %s",
                                    lint_node(lint, use->node), lint_node(lint, producer));
    finding->tensor = value;
    if (fault->is_past)
        finding->severity = SEVERITY_NOTE;
    finding->consequence = arena_printf(lint->arena, "In ONNX Runtime %s, a default session %s.",
                                        fault->releases, fault->harm);
    lint_blame(lint, finding, producer);
    lint_fix(lint, finding, &keep_apart);
}

static void check(Lint *lint)
{
    if (!lint_runs_on_ort(lint))
        return;
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        for (size_t i = 0; i < node->input_count; i++)
            examine(lint, &(Use){.node = node, .index = i});
}

const Rule optimizer_fault_rule = {
    .name = "optimizer-fault",
    .severity = SEVERITY_WARNING,
    .summary = "ONNX Runtime's optimizer will break the model",
    .detects = "Two nodes that some release of ONNX Runtime fuses wrongly, such as a Pad of zeros "
               "before a "
               "pool, a Transpose before a cubic Resize that may shrink, a Transpose that is an "
               "output and feeds a Gemm, an Add before a LayerNormalization over several axes, a "
               "spelled-out norm whose power is not 2, a DequantizeLinear of signed integers "
               "before a Reshape or the like, and an activation with a scale for each channel.\n\n"
               "A Pad before a MaxPool is fine where the values cannot be negative. A fault of "
               "releases before 1.24 alone is a note.",
    .harm = "The model is valid, and right with graph optimizations off. A default session "
            "computes other numbers, or fails.",
    .remedy = "onnx-prune writes the pair in a way that is not fused and gives the same result. "
              "onnx-run finds such faults by running the model.",
    .check = check,
};
