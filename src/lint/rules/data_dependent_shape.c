#include "analysis/flow/float_plan.h"
#include "analysis/values/emptiness.h"
#include "ir/schedule.h"
#include "lint/rule.h"

/* A node whose output can be empty, and the float tensors that are then empty too. */
typedef struct {
    const Node *node;
    const Value *first;
    size_t count;
} Origin;

typedef struct {
    Lint *lint;
    Origin **by_value;
    const FloatPlan *plan; /* made on first use */
    VECTOR(Origin *) exposed;
} Search;

/* Among the layers, such a size is a length that the caller gives, rather than a selection. */
static bool keeps_counted_part(Search *search, const Node *node)
{
    const Lint *lint = search->lint;
    if ((!node_is(node, "Slice") && !node_is(node, "TopK")) ||
        !fact_can_run_empty(fact_of(lint->facts, node_output(node, 0))))
        return false;
    if (!search->plan)
        search->plan = float_plan_new(lint->scratch, lint->model, lint->facts);
    return search->plan && float_plan_protects(search->plan, node);
}

static Origin *origin_of(Search *search, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && search->by_value[node->inputs[i]->id])
            return search->by_value[node->inputs[i]->id];
    if (!node_has_trait(node, OP_DATA_DEPENDENT) && !keeps_counted_part(search, node))
        return NULL;
    return arena_copy(search->lint->arena, &(Origin){.node = node}, 1, sizeof(Origin));
}

static void visit(Search *search, const Node *node)
{
    Lint *lint = search->lint;
    Origin *origin = origin_of(search, node);
    for (size_t i = 0; origin && i < node->output_count; i++) {
        const Value *output = node->outputs[i];
        const Fact *fact = fact_of(lint->facts, output);
        if (!output || (fact->has_rank && !fact_can_run_empty(fact)))
            continue;
        search->by_value[output->id] = origin;
        if (!element_is_float(fact->element) || !lint_awaits_quantizer(lint, node))
            continue;
        if (origin->count++ == 0) {
            origin->first = output;
            VECTOR_PUSH(lint->arena, &search->exposed, origin);
        }
    }
}

static void report(Lint *lint, const Origin *origin)
{
    Finding *finding = lint_at_node(
        lint, origin->node, "%s can keep nothing, which leaves %zu float tensor%s empty",
        lint_node(lint, origin->node), origin->count, plural(origin->count));
    finding->tensor = origin->first;
    lint_detail(lint, finding, "the first is %s %s", lint_name(lint, origin->first),
                lint_shape(lint, origin->first));
    finding->consequence =
        "The calibrator of ONNX Runtime 1.17 and 1.18 measures each with a ReduceMax of "
        "its own, and on such a sample stops with \"RUNTIME_EXCEPTION : Non-zero status "
        "code returned while running ReduceMax node\".";
    finding->help = "onnx-quant does not calibrate them. For another quantizer, shield them first:";
    lint_suggest_quant(lint, finding, NULL);
    lint_fix(lint, finding, &shield_fix);
    lint_blame_emptiness(lint, finding, origin->first);
}

static void check(Lint *lint)
{
    if (lint->is_quantized)
        return;
    Search search = {lint,
                     .by_value = ARENA_ARRAY(lint->scratch, Origin *, lint->model->values.count)};
    NodeList schedule = schedule_deep(lint->scratch, lint->model->graph);
    for (size_t i = 0; search.by_value && i < schedule.count; i++)
        visit(&search, schedule.items[i]);
    for (size_t i = 0; i < search.exposed.count; i++)
        report(lint, search.exposed.items[i]);
}

const Rule data_dependent_shape_rule = {
    .name = "data-dependent-shape",
    .severity = SEVERITY_WARNING,
    .summary = "float tensors after NMS or NonZero can be empty",
    .detects = "NonMaxSuppression, NonZero, Compress or the like, followed by float tensors "
               "that have no elements when it keeps nothing. A Slice or a TopK after the "
               "last layers counts too, when the data decides how much it keeps. "
               "A model that ends with the "
               "indices themselves is fine, and so is one that is already shielded or "
               "quantized.",
    .harm = "ONNX Runtime's calibrator adds a ReduceMin and a ReduceMax to each float "
            "tensor, also of the nodes in nodes_to_exclude. In 1.17 and 1.18, the first "
            "sample without a detection stops it with \"Non-zero status code returned while "
            "running ReduceMax node. Name:'TENSOR_ReduceMax'\". That node is not in the "
            "model.",
    .remedy = "onnx-quant leaves these tensors in float and does not measure them. onnx-prune "
              "--shield hides them from ONNX Runtime's quantizer, and onnx-prune --to cuts "
              "them off.",
    .check = check,
};
