#include "quant/plan/place.h"

#include "ir/query.h"
#include "quant/weights/tables.h"
#include "target/ort_quirks.h"

/* Last layers that do more of the work than this are worth an integer kernel. */
#define LARGEST_FLOAT_HEAD 0.25

static FloatReason first_reason(const Recipe *recipe, const Node *node, const NodePrecision *limits)
{
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    if (notes->reason)
        return notes->reason;
    if (notes->is_kept)
        return FLOAT_KEPT;
    if (limits && limits[node->id] == PRECISION_FLOAT)
        return FLOAT_RECOVERED;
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
           !float_plan_is_last_layer(recipe->prepared->plan, node);
}

static bool follows_integers(const Recipe *recipe, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (node_reads_activation(node, i) && recipe_writes_integer(recipe, node->inputs[i]))
            return true;
    return false;
}

static bool has_integer_reader(const Recipe *recipe, const Value *value)
{
    FOR_EACH_USE(use, value)
        if (recipe_reads_integer(recipe, use->node, use->index))
            return true;
    return false;
}

static bool leads_to_integers(const Recipe *recipe, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && has_integer_reader(recipe, node->outputs[i]))
            return true;
    return false;
}

static bool stands_alone(const Recipe *recipe, const Node *node)
{
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    return notes->kind == KIND_LAYER || notes->kind == KIND_PRODUCT || notes->is_forced;
}

static void grow_regions(Recipe *recipe, const NodePrecision *limits)
{
    bool float_head = has_float_head(recipe);
    FOR_EACH_NODE_DEEP(node, recipe->prepared->model->graph) {
        NodeChoice *choice = node_choice(recipe, node);
        choice->reason = first_reason(recipe, node, limits);
        if (!choice->reason && !stands_alone(recipe, node) && !wants_whole_graph(recipe) &&
            !follows_integers(recipe, node))
            choice->reason = FLOAT_ISOLATED;
        choice->precision = choice->reason ? PRECISION_FLOAT : recipe->options->form->precision;
        choice->writes_integers =
            reads_integers(recipe, node) &&
            (!node_has_trait(node, OP_WEIGHTED) || rounds_output(recipe, node, float_head));
    }
}

static void trim_regions(Recipe *recipe)
{
    FOR_EACH_PLANNED_NODE_BACKWARD(node, recipe->prepared)
    {
        NodeChoice *choice = node_choice(recipe, node);
        if (reads_integers(recipe, node) && !stands_alone(recipe, node) &&
            !leads_to_integers(recipe, node))
            *choice = (NodeChoice){.reason = FLOAT_ISOLATED};
    }
}

static bool ends_integer_branch(const Recipe *recipe, const Value *value)
{
    Activation activation = activation_making(value);
    const Node *layer = (activation.input ? activation.input : value)->producer;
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
            value_is_seen(recipe, node->inputs[1 - branch]))
            choice->skip = node->inputs[1 - branch];
}

static void place_table(Recipe *recipe, const Node *node)
{
    FloatReason reason = float_plan_verdict(recipe->prepared->plan, node).reason;
    /* A norm is upset by one scale for its whole input, not by a fine one for each column. */
    if (recipe->options->target->mixes_precisions && !notes_of(recipe->prepared, node)->is_kept &&
        (reason == MAY_BE_INTEGER || reason == FLOAT_NORM || reason == FLOAT_DIVISOR) &&
        node_reads_table(node))
        *node_choice(recipe, node) = (NodeChoice){.reads_table = true};
}

void recipe_place(Recipe *recipe, const NodePrecision *limits)
{
    grow_regions(recipe, limits);
    if (!wants_whole_graph(recipe))
        trim_regions(recipe);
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
