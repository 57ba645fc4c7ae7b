#include "quant/plan/place.h"

#include "analysis/flow/shield_mark.h"
#include "ir/query.h"
#include "quant/ort/attention.h"
#include "quant/ort/head_split.h"
#include "quant/plan/blanks.h"
#include "quant/plan/speed.h"
#include "quant/weights/tables.h"
#include "target/ort_quirks.h"

/* Last layers that do more of the work than this are worth an integer kernel. */
#define LARGEST_FLOAT_HEAD 0.25

static FloatReason first_reason(const Recipe *recipe, const Node *node)
{
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    if (notes->reason)
        return notes->reason;
    if (notes->is_kept)
        return FLOAT_KEPT;
    if (node->graph->owner && target_rejects(recipe->options->target, REJECTS_CONTROL_FLOW))
        return FLOAT_IN_SUBGRAPH;
    return recipe->options->form->refuses(recipe, node);
}

/* The last layers' outputs are few numbers that matter most, and cheap to leave unrounded. */
static bool has_float_head(const Recipe *recipe)
{
    const PreparedModel *prepared = recipe->prepared;
    double head = 0;
    FOR_EACH_PLANNED_NODE(node, prepared)
        if (float_plan_is_last_layer(prepared->plan, node))
            head += notes_of(prepared, node)->work;
    return takes_step(recipe->options, STEP_FLOAT_ENDS) &&
           head <= LARGEST_FLOAT_HEAD * prepared->work;
}

static bool rounds_output(const Recipe *recipe, const Node *node, bool float_head)
{
    if (recipe->options->target->placement == PLACE_BEFORE_WEIGHTED)
        return false;
    if (wants_whole_graph(recipe))
        return true;
    if (!ort_has_layer_kernel(node))
        return false;
    if (ort_kernel_writes_floats(node))
        return recipe->options->form->rounds_products;
    return !float_head || notes_of(recipe->prepared, node)->is_forced ||
           !(float_plan_is_last_layer(recipe->prepared->plan, node) ||
             feeds_split_head(recipe, node) || feeds_attention(recipe, node));
}

static bool leads_to_integers(const Recipe *recipe, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && has_static_reader(recipe, node->outputs[i]))
            return true;
    return false;
}

static bool stands_alone(const Recipe *recipe, const Node *node)
{
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    return notes->kind == KIND_LAYER || notes->kind == KIND_RECURRENT ||
           notes->kind == KIND_PRODUCT || notes->is_forced;
}

static bool reads_blank(const Recipe *recipe, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (node_reads_activation(node, i) && value_choice(recipe, node->inputs[i])->is_blank)
            return true;
    return false;
}

static bool may_round_weights_alone(const Recipe *recipe)
{
    return recipe->options->target->has_mlas_kernels && !wants_whole_graph(recipe);
}

static NodeChoice choice_at(const Recipe *recipe, const Node *node, NodePrecision limit)
{
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    FloatReason reason = first_reason(recipe, node);
    if (!reason && !stands_alone(recipe, node) && !wants_whole_graph(recipe) &&
        !follows_integers(recipe, node))
        reason = FLOAT_ISOLATED;
    /* Weights need no statistics, so those of another release still give a small file. */
    if (reason == FLOAT_UNSEEN && notes->is_unknown && may_round_weights_alone(recipe))
        return (NodeChoice){PRECISION_WEIGHTS, .reason = reason};
    if (reason)
        return (NodeChoice){.reason = reason};
    NodeChoice choice = {.precision = recipe->options->form->precision};
    if (notes->kind == KIND_RECURRENT && choice.precision >= PRECISION_DYNAMIC)
        choice = recurrent_choice(recipe, node);
    if (choice.precision == PRECISION_STATIC && !notes->is_forced && reads_blank(recipe, node)) {
        bool rounds_weights = notes->kind == KIND_LAYER && may_round_weights_alone(recipe);
        choice = (NodeChoice){rounds_weights ? PRECISION_WEIGHTS : PRECISION_FLOAT,
                              .reason = FLOAT_BLANK};
    }
    if (limit < choice.precision)
        return (NodeChoice){limit,
                            .reason = limit < PRECISION_DYNAMIC ? FLOAT_RECOVERED : MAY_BE_INTEGER};
    return choice;
}

static void grow_regions(Recipe *recipe, const NodePrecision *limits)
{
    bool float_head = has_float_head(recipe);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        NodeChoice *choice = node_choice(recipe, node);
        *choice = choice_at(recipe, node, limits ? limits[node->id] : PRECISION_STATIC);
        choice->writes_integers =
            reads_integers(recipe, node) &&
            (!node_has_trait(node, OP_WEIGHTED) || rounds_output(recipe, node, float_head));
    }
}

static void trim_regions(Recipe *recipe, const Graph *graph)
{
    FOR_EACH_NODE_BACKWARD(node, graph) {
        NodeChoice *choice = node_choice(recipe, node);
        if (reads_integers(recipe, node) && !stands_alone(recipe, node) &&
            !leads_to_integers(recipe, node))
            *choice = (NodeChoice){.reason = FLOAT_ISOLATED};
    }
}

static bool ends_integer_branch(const Recipe *recipe, const Value *value)
{
    const Activation *activation = activation_making(&recipe->prepared->activations, value);
    const Node *layer = (activation->input ? activation->input : value)->producer;
    return value->use_count == 1 && node_is(layer, "Conv") && reads_integers(recipe, layer);
}

/* With its skip input quantized, a residual Add can be fused into the Conv of its branch. */
static void place_residual(Recipe *recipe, const Node *node)
{
    NodeChoice *choice = node_choice(recipe, node);
    if (!node_is(node, "Add") || choice->reason != FLOAT_LEFT_TO_TARGET || !node_input(node, 1))
        return;
    for (size_t branch = 0; branch < 2; branch++)
        if (ends_integer_branch(recipe, node->inputs[branch]) &&
            value_is_seen(recipe, node->inputs[1 - branch]) && !reads_blank(recipe, node))
            choice->skip = node->inputs[1 - branch];
}

static void place_table(Recipe *recipe, const Node *node)
{
    FloatReason reason = float_plan_verdict(recipe->prepared->plan, node).reason;
    /* A norm is upset by one scale for its whole input, not by a fine one for each column. */
    if (recipe->options->target->mixes_precisions && !notes_of(recipe->prepared, node)->is_kept &&
        (reason == MAY_BE_INTEGER || reason == FLOAT_NORM || reason == FLOAT_DIVISOR) &&
        !node_is_shielded(node) && node_reads_table(node))
        *node_choice(recipe, node) = (NodeChoice){.reads_table = true};
}

void recipe_place(Recipe *recipe, const NodePrecision *limits)
{
    recipe_find_blanks(recipe);
    grow_regions(recipe, limits);
    for (size_t i = 0; i < recipe->prepared->graphs.count && !wants_whole_graph(recipe); i++)
        trim_regions(recipe, recipe->prepared->graphs.items[i]);
    recipe_drop_slow_regions(recipe);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        place_table(recipe, node);
        if (recipe->options->target->quantizes_residuals)
            place_residual(recipe, node);
        for (size_t i = 0; i < node->input_count; i++)
            if (recipe_reads_integer(recipe, node, i))
                value_choice(recipe, node->inputs[i])->is_quantized = true;
        for (size_t i = 0; i < node->output_count; i++)
            if (node->outputs[i] && node_choice(recipe, node)->writes_integers)
                value_choice(recipe, node->outputs[i])->is_quantized = true;
    }
}
