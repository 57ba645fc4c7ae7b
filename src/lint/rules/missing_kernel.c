#include "lint/rule.h"
#include "passes/prepare/prepare.h"
#include "target/ort_support.h"
#include "target/widening.h"

static const Fix widen = {"operand-types", true, "cast to a type that has a kernel and back", NULL};
static const Fix list_sizes = {"empty-split-outputs", true, "list the sizes of the parts", NULL};

/* "int32, int64 and float32" */
static const char *list_types(Lint *lint, const Node *node, const KernelGap *gap)
{
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(gap->operands) && gap->operands[i].types; i++) {
        const GapOperand *operand = &gap->operands[i];
        bool is_last = i + 1 == COUNT_OF(gap->operands) || !operand[1].types;
        text_append(&text, i == 0 ? "" : is_last ? " and " : ", ");
        text_printf(&text, "%s%s", operand->is_output ? "a result of " : "",
                    element_name(fact_of(lint->facts, gap_value(operand, node))->element));
    }
    return text_finish(&text, lint->arena);
}

static void report_types(Lint *lint, const Node *node, const KernelGap *gap)
{
    const OrtRelease *last = &ort_releases[gap->release];
    Finding *finding =
        lint_at_node(lint, node, "ONNX Runtime%s%s has no CPU kernel for %s %s %s",
                     last == ort_latest() ? "" : " up to ", last == ort_latest() ? "" : last->name,
                     lint_node(lint, node), gap->operands[0].is_output ? "with" : "on",
                     list_types(lint, node, gap));
    finding->tensor = gap_value(&gap->operands[0], node);
    finding->consequence = "Unless another provider takes the node, the model fails to load with "
                           "\"Could not find an implementation\".";
    Widening widening;
    if (widening_find(&widening, lint->facts, node))
        lint_fix(lint, finding, &widen);
    else
        finding->help = "Cast to another type, usually float32, before this node in the source.";
}

static void report_plugin(Lint *lint, const Node *node)
{
    Finding *finding = lint_at_node(lint, node, "%s is a vendor's plugin", lint_node(lint, node));
    finding->consequence = "Without the vendor's library, ONNX Runtime cannot load the model: "
                           "\"is not a registered function/op\".";
    finding->help = "Cut it off with onnx-prune --to. If the model is meant for that vendor's "
                    "runtime, lint it with --target.";
}

static void report_form(Lint *lint, const Node *node, const char *form)
{
    Finding *finding = lint_at_node(lint, node, "ONNX Runtime has no CPU kernel for %s with %s",
                                    lint_node(lint, node), form);
    finding->consequence = "Unless another provider takes the node, the model fails to load or "
                           "stops on the first run.";
    finding->help = "Export or quantize the model again without that.";
}

static void report_empty_part(Lint *lint, const Node *node)
{
    Finding *finding =
        lint_at_node(lint, node, "ONNX Runtime up to 1.26 cannot run %s, whose last part is empty",
                     lint_node(lint, node));
    finding->consequence = "It loads the model, and stops on the first run.";
    lint_fix(lint, finding, &list_sizes);
}

static void examine(Lint *lint, const Node *node)
{
    const char *form = ort_refused_form(node);
    if (form)
        report_form(lint, node, form);
    if (ort_refuses_empty_part(lint->facts, node))
        report_empty_part(lint, node);
    const KernelGap *gap = ort_kernel_gap(lint->facts, node, node_opset(node));
    if (node_is_plugin(node) && op_find(node))
        report_plugin(lint, node);
    else if (gap)
        report_types(lint, node, gap);
}

static void check(Lint *lint)
{
    if (lint_runs_on_ort(lint))
        FOR_EACH_NODE_DEEP(node, lint->model->graph)
            examine(lint, node);
}

const Rule missing_kernel_rule = {
    .name = "missing-kernel",
    .severity = SEVERITY_WARNING,
    .summary = "ONNX Runtime has no kernel for a valid node",
    .detects = "A node whose operator allows its types, but for which the CPU provider has no "
               "kernel, such as a Where of bools, a Conv of float64 or a OneHot that mixes int32 "
               "and int64; and a known plugin of TensorRT or MMDeploy. The kernels are those that "
               "the runtime itself lists. An operator that it spells out in others, such as Gelu, "
               "needs a kernel for each. float16 is fine where float32 is, as the runtime casts "
               "it.\n\n"
               "It also finds a recurrent layer with layout=1, an integer operator with several "
               "scales for one activation, and a Split whose num_outputs leaves a part empty.\n\n"
               "The rule is silent for a target with a runtime of its own.",
    .harm = "ONNX's checker passes the model, and the runtime refuses it: \"Could not find an "
            "implementation for Where(16) node\".",
    .remedy = "onnx-prune casts integers and bools that are only moved or compared to a type that "
              "has a kernel, and back, and lists the sizes of such a Split. Anything else must "
              "change in the source.",
    .check = check,
};
