#include "lint/rule.h"
#include "passes/prepare/prepare.h"
#include "target/ort_support.h"
#include "target/widening.h"

static const Fix widen = {"operand-types", true, "cast to a type that has a kernel and back", NULL};

static void report_type(Lint *lint, const Node *node, const Value *input, const OrtRelease *last)
{
    Finding *finding =
        lint_at_node(lint, node, "ONNX Runtime%s%s has no CPU kernel for %s on %s",
                     last == ort_latest() ? "" : " up to ", last == ort_latest() ? "" : last->name,
                     lint_node(lint, node), element_name(fact_of(lint->facts, input)->element));
    finding->tensor = input;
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

static void examine(Lint *lint, const Node *node)
{
    const char *form = ort_refused_form(node);
    if (form)
        report_form(lint, node, form);
    if (node_is_plugin(node) && op_find(node)) {
        report_plugin(lint, node);
        return;
    }
    for (size_t i = 0; i < node->input_count; i++) {
        const Fact *fact = fact_of(lint->facts, node->inputs[i]);
        const OrtRelease *last =
            fact->kind == TYPE_TENSOR ? ort_lacks_kernel(node, i, fact->element) : NULL;
        if (last) {
            report_type(lint, node, node->inputs[i], last);
            return;
        }
    }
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
    .detects = "A node whose operator allows the type of its input, but for which the CPU provider "
               "has no kernel, such as a Where of bools or a Conv of float64; and a known plugin "
               "of TensorRT or MMDeploy. The kernels are those that the runtime itself lists. "
               "float16 is fine where float32 is, as the runtime casts it.\n\n"
               "It also finds a recurrent layer with layout=1, and an integer operator with "
               "several scales for one activation.\n\n"
               "The rule is silent for a target with a runtime of its own.",
    .harm = "ONNX's checker passes the model, and the runtime refuses it: \"Could not find an "
            "implementation for Where(16) node\".",
    .remedy = "onnx-prune casts integers and bools that are only moved or compared to a type that "
              "has a kernel, and back. Anything else must change in the source.",
    .check = check,
};
