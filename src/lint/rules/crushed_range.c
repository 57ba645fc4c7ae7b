#include <math.h>

#include "analysis/flow/float_plan.h"
#include "analysis/flow/quantized.h"
#include "analysis/values/mixed.h"
#include "lint/rule.h"

/* With fewer steps than this, a score can no longer rank or pass a threshold as it did. */
enum { FEWEST_STEPS = 8 };

/* Attention scores differ by a few units. */
static const double COARSEST_MASKED_STEP = 2;

/* In pixels: a small object is no wider. */
static const double COARSEST_BOX_STEP = 16;

typedef struct {
    Lint *lint;
    const FloatPlan *plan;
    bool *is_reported; /* by the id of the value that is lost: its first Q is to blame */
} Search;

static bool is_first_report(const Search *search, const Value *lost)
{
    bool is_first = !search->is_reported[lost->id];
    search->is_reported[lost->id] = true;
    return is_first;
}

/* What a kernel computes, or what any other node is given. */
static const Value *subject_of(const Node *node)
{
    return kernel_of(node) ? node_output(node, 0) : node_input(node, 0);
}

static void advise(const Search *search, Finding *finding, const Node *node)
{
    finding->tensor = subject_of(node);
    lint_blame_ancestors(search->lint, finding, finding->tensor);
    if (float_plan_protects(search->plan, node)) {
        finding->help = "This part should have stayed float. With the float model at hand, "
                        "onnx-quant does better than a rescue.";
        lint_fix(search->lint, finding, &rescue_fix);
    } else {
        finding->help = "Quantize the float model again, and keep this tensor in float.";
    }
}

static void describe_parts(Lint *lint, Finding *finding, const Range *range,
                           const RangePart *narrow, const char *fate)
{
    for (const RangePart *part = range->parts; part < range->parts + range->part_count; part++) {
        bool repeats = part > range->parts && part != narrow && part[-1].source == part->source;
        if (!part->source || repeats)
            continue;
        Text text = {0};
        if (part->interval.certainty == CERTAINTY_PROVEN)
            text_append_interval(&text, part->interval);
        else
            text_append(&text, "wide");
        if (part == narrow)
            text_printf(&text, ": %s", fate);
        const char *remark = text_finish(&text, lint->arena);
        lint_detail(lint, finding, "%s\t%s", lint_name(lint, value_before_rounding(part->source)),
                    remark);
        lint_label(lint, finding, part->source, remark);
    }
    if (narrow->source)
        lint_blame_ancestors(lint, finding, narrow->source);
}

static void check_parts(const Search *search, const Node *node, const Grid *grid)
{
    Lint *lint = search->lint;
    const Value *subject = subject_of(node);
    const Range *range = range_of(lint_ranges(lint), subject);
    const RangePart *narrow = range_narrowest(range);
    if (!narrow)
        return;
    double steps = (narrow->interval.high - narrow->interval.low) / grid->step;
    const Value *lost = narrow->source ? narrow->source : subject;
    if (!(steps > 0 && steps < FEWEST_STEPS) || !is_first_report(search, lost))
        return;
    Finding *finding = lint_at_node(
        lint, node, "%s rounds values from %.3g to %.3g with a scale of %.3g",
        lint_node(lint, node), narrow->interval.low, narrow->interval.high, grid->step);
    bool is_erased = steps <= 0.5;
    describe_parts(lint, finding, range, narrow,
                   is_erased ? "all round to one value"
                             : arena_printf(lint->arena, "%.0f values remain", round(steps) + 1));
    finding->consequence =
        is_erased ? "If these are a detector's scores, nothing is detected and mAP is 0."
                  : "If these are a detector's scores, weak detections vanish and the rest cannot "
                    "be ranked.";
    advise(search, finding, node);
}

static void check_mask(const Search *search, const Node *node, const Grid *grid)
{
    Lint *lint = search->lint;
    FloatVerdict verdict = float_plan_verdict(search->plan, node);
    if (verdict.reason != FLOAT_MASK || grid->step < COARSEST_MASKED_STEP ||
        !node_output(verdict.cause, 0) || !is_first_report(search, verdict.cause->outputs[0]))
        return;
    Finding *finding = lint_at_node(lint, node, "%s rounds masked values with a scale of %.3g",
                                    lint_node(lint, node), grid->step);
    finding->consequence = "The mask has set the scale, so the values that it lets through all "
                           "become 0, and a Softmax after them is uniform.";
    advise(search, finding, node);
}

static void check_boxes(const Search *search, const Node *suppression)
{
    Lint *lint = search->lint;
    const Value *boxes = node_input(suppression, 0);
    Grid grid;
    if (!boxes || !node_is_dequantize(boxes->producer) ||
        !encoding_grid(&grid, operand_encoding(boxes->producer, 0)) ||
        grid.step < COARSEST_BOX_STEP)
        return;
    Finding *finding =
        lint_at_node(lint, suppression, "%s reads boxes rounded with a scale of %.3g",
                     lint_node(lint, suppression), grid.step);
    finding->consequence = "An offset for each class has probably set the scale. Boxes narrower "
                           "than that collapse, so duplicates are kept.";
    advise(search, finding, suppression);
}

static void check(Lint *lint)
{
    if (!lint->is_quantized)
        return;
    Search search = {lint, float_plan_new(lint->arena, lint->model, lint->facts),
                     ARENA_ARRAY(lint->arena, bool, lint->model->values.count)};
    if (!search.plan || !search.is_reported)
        return;
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        if (node_is(node, "NonMaxSuppression"))
            check_boxes(&search, node);
        Grid grid;
        if (!encoding_grid(&grid, output_encoding(node)) || !isfinite(grid.step) ||
            !float_plan_is_activation(search.plan, subject_of(node)))
            continue;
        check_parts(&search, node, &grid);
        check_mask(&search, node, &grid);
    }
}

const Rule crushed_range_rule = {
    .name = "crushed-range",
    .severity = SEVERITY_WARNING,
    .summary = "a quantization scale erases part of a tensor",
    .detects = "A QuantizeLinear or an integer operator has a scale so coarse that some part of "
               "its tensor, whose bounds the graph proves, spans fewer than 8 levels. The usual "
               "case is a Sigmoid's scores joined to boxes in pixels. It also fires where a "
               "mask's fill value has set the scale, and where NMS reads boxes with a scale of 16 "
               "or more.\n\n"
               "Only the first node that erases the part is reported. The same tensor in 16 bits, "
               "or scores with a scale of their own, are fine.",
    .harm = "The model loads and runs, and detects nothing.",
    .remedy = "onnx-prune --rescue returns the decode to float, and needs neither data nor the "
              "float model. If you have both, onnx-quant gives a more accurate result.",
    .check = check,
};
