/* Which nodes work on integers, and so which values get a Q and a DQ. */
#include <math.h>

#include "ir/query.h"
#include "quant/plan/recipe.h"
#include "quant/weights/tables.h"

/* Layers at the ends that do more of the work than this are worth an integer kernel. */
#define LARGEST_FLOAT_HEAD 0.25
#define LARGEST_FLOAT_STEM 0.15

enum { KERNEL_CHANNELS = 4 };

static const Hold kept = {"keep-float", "was named by --keep-float"};
static const Hold recovered = {"recovered", "cost too much fidelity as integers"};
static const Hold unseen = {"no-statistics", "has a tensor that calibration saw no value of"};
static const Hold product = {"computed-operands", "multiplies two activations"};
static const Hold left_weights = {"no-weights", "has its weights on the left"};
static const Hold has_constant = {"constant-operand", "has a constant that would lose precision"};
static const Hold no_kernel = {"no-kernel", "has no integer form"};
static const Hold stem = {"stem", "opens the network, where integers would be no faster"};
static const Hold isolated = {"isolated", "does not lie between integer nodes"};
static const Hold compiled = {"left-to-target", "is left to the target, which spreads integers"};

/* An accelerator falls back to the CPU for a float node, so all that can be integer is. */
static bool wants_whole_graph(const Recipe *recipe)
{
    const Target *target = recipe->options->target;
    return target->placement == PLACE_AROUND_NODES && !target->is_onnx_runtime_cpu;
}

static bool is_seen(const Recipe *recipe, const Value *value)
{
    Source source = source_of(&recipe->subject->statistics, value);
    return source_is_seen(&source);
}

static bool is_plain_constant(const Value *value)
{
    const Tensor *tensor = value_constant(value);
    return tensor && tensor->type == ELEMENT_FLOAT && tensor->count > 0 && tensor_is_finite(tensor);
}

static Hold check_operands(const Recipe *recipe, const Node *node, bool takes_constants)
{
    for (size_t i = 0; i < node->input_count; i++) {
        if (!node_reads_activation(node, i))
            continue;
        const Value *input = node->inputs[i];
        if (input->initializer && !(takes_constants && is_plain_constant(input)))
            return has_constant;
        if (!input->initializer && !is_seen(recipe, input))
            return unseen;
    }
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && !is_seen(recipe, node->outputs[i]))
            return unseen;
    return (Hold){0};
}

/* The Conv of the stem that feeds this node, directly or through an activation; or NULL. */
static const Node *stem_feeder(const Recipe *recipe, const Node *node)
{
    const Value *input = node->inputs[0], *before = activation_making(input).input;
    const Node *feeder = (before ? before : input)->producer;
    return node_is(feeder, "Conv") && node_choice(recipe, feeder)->hold.name == stem.name ? feeder
                                                                                          : NULL;
}

static double output_size(const Subject *subject, const Node *node)
{
    Layer layer;
    return layer_of(&layer, node) ? notes_of(subject, node)->work / (double)layer.layout.length : 0;
}

/* Infinite unless all that read the value are Convs with one tap. */
static double pointwise_work(const Subject *subject, const Value *value)
{
    double work = 0;
    FOR_EACH_USE(use, value) {
        Layer layer;
        if (!node_is(use->node, "Conv") || !layer_of(&layer, use->node) || layer.layout.taps > 1)
            return INFINITY;
        work += notes_of(subject, use->node)->work;
    }
    return work;
}

/*
 * ONNX Runtime's fast integer Conv needs four input channels, and an image has three at most. On
 * x86 a second Conv that shrinks the map is as fast in float too, since less is then converted, and
 * so are pointwise ones after that. No maps suffer more from rounding than these first ones.
 */
static bool is_stem(const Recipe *recipe, const Node *node)
{
    const Subject *subject = recipe->subject;
    const Target *target = recipe->options->target;
    Layer layer;
    if (!target->is_onnx_runtime_cpu || !takes_step(recipe->options, STEP_FLOAT_ENDS) ||
        !node_is(node, "Conv") || !layer_of(&layer, node) || layer.groups > 1 ||
        recipe_writes_integer(recipe, node->inputs[0]))
        return false;
    double spare = LARGEST_FLOAT_STEM * subject->work, work = notes_of(subject, node)->work;
    if (layer.depth < KERNEL_CHANNELS)
        return work <= spare;

    const Node *feeder = target->is_x86 ? stem_feeder(recipe, node) : NULL;
    if (!feeder)
        return false;
    spare -= notes_of(subject, feeder)->work;
    const Node *first = stem_feeder(recipe, feeder);
    if (!first)
        return node->inputs[0]->use_count == 1 && work <= spare &&
               output_size(subject, node) < output_size(subject, feeder);
    return !stem_feeder(recipe, first) &&
           pointwise_work(subject, node->inputs[0]) <= spare - notes_of(subject, first)->work;
}

static Hold first_hold(const Recipe *recipe, const Node *node, const bool *spared)
{
    const NodeNotes *notes = notes_of(recipe->subject, node);
    bool is_eager = notes->is_forced || wants_whole_graph(recipe);
    bool is_weighted = notes->kind == KIND_LAYER || notes->kind == KIND_PRODUCT;
    if (notes->hold.name)
        return notes->hold;
    if (notes->is_kept)
        return kept;
    if (spared && spared[node->id])
        return recovered;
    if (recipe->options->dynamic)
        return notes->kind == KIND_LAYER && !node_is(node, "ConvTranspose") ? (Hold){0} : no_kernel;
    if (!is_weighted && recipe->options->target->placement == PLACE_BEFORE_WEIGHTED)
        return compiled;
    if (notes->kind == KIND_PRODUCT && !is_eager)
        return node->inputs[0]->initializer ? left_weights : product;
    if (notes->kind == KIND_OTHER && !is_eager)
        return no_kernel;
    if (!is_eager && is_stem(recipe, node))
        return stem;
    return check_operands(recipe, node, is_eager && notes->kind != KIND_LAYER);
}

/* The last layers' outputs are few numbers that matter most, and cheap to leave unrounded. */
static bool has_float_head(const Recipe *recipe)
{
    const Subject *subject = recipe->subject;
    double head = 0;
    FOR_EACH_NODE(node, subject->model->graph)
        if (float_plan_is_last_layer(subject->plan, node))
            head += notes_of(subject, node)->work;
    return takes_step(recipe->options, STEP_FLOAT_ENDS) &&
           head <= LARGEST_FLOAT_HEAD * subject->work;
}

static bool rounds_output(const Recipe *recipe, const Node *node, bool float_head)
{
    if (recipe->options->target->placement == PLACE_BEFORE_WEIGHTED)
        return false;
    if (wants_whole_graph(recipe))
        return true;
    /* ONNX Runtime's matrix kernels can write floats, and it has none for ConvTranspose. */
    if (!node_is(node, "Conv"))
        return recipe->options->form == FORM_QOPERATOR && !node_is(node, "ConvTranspose");
    return !float_head || notes_of(recipe->subject, node)->is_forced ||
           !float_plan_is_last_layer(recipe->subject->plan, node);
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
    const NodeNotes *notes = notes_of(recipe->subject, node);
    return notes->kind == KIND_LAYER || notes->kind == KIND_PRODUCT || notes->is_forced;
}

static void grow_regions(Recipe *recipe, const bool *spared)
{
    bool float_head = has_float_head(recipe);
    FOR_EACH_NODE_DEEP(node, recipe->subject->model->graph) {
        NodeChoice *choice = node_choice(recipe, node);
        choice->hold = first_hold(recipe, node, spared);
        if (!choice->hold.name && !stands_alone(recipe, node) && !wants_whole_graph(recipe) &&
            !follows_integers(recipe, node))
            choice->hold = isolated;
        choice->reads_integers = !choice->hold.name;
        choice->writes_integers =
            choice->reads_integers &&
            (!node_has_trait(node, OP_WEIGHTED) || rounds_output(recipe, node, float_head));
    }
}

static void trim_regions(Recipe *recipe)
{
    FOR_EACH_NODE_BACKWARD(node, recipe->subject->model->graph) {
        NodeChoice *choice = node_choice(recipe, node);
        if (choice->reads_integers && !stands_alone(recipe, node) &&
            !leads_to_integers(recipe, node))
            *choice = (NodeChoice){.hold = isolated};
    }
}

static bool ends_integer_branch(const Recipe *recipe, const Value *value)
{
    Activation activation = activation_making(value);
    const Node *layer = (activation.input ? activation.input : value)->producer;
    return value->use_count == 1 && node_is(layer, "Conv") &&
           node_choice(recipe, layer)->reads_integers;
}

/* With its skip input quantized, a residual Add can be fused into the Conv of its branch. */
static void place_residual(Recipe *recipe, const Node *node)
{
    NodeChoice *choice = node_choice(recipe, node);
    if (!node_is(node, "Add") || choice->hold.name != compiled.name || !node_input(node, 1))
        return;
    for (size_t branch = 0; branch < 2; branch++)
        if (ends_integer_branch(recipe, node->inputs[branch]) &&
            is_seen(recipe, node->inputs[1 - branch]))
            choice->skip = node->inputs[1 - branch];
}

static void place_table(Recipe *recipe, const Node *node)
{
    FloatReason reason = float_plan_verdict(recipe->subject->plan, node).reason;
    /* A norm is upset by one scale for its whole input, not by a fine one for each column. */
    if (recipe->options->target->is_onnx_runtime_cpu && !notes_of(recipe->subject, node)->is_kept &&
        (reason == MAY_BE_INTEGER || reason == FLOAT_NORM || reason == FLOAT_DIVISOR) &&
        node_reads_table(node))
        *node_choice(recipe, node) = (NodeChoice){.reads_table = true};
}

void recipe_place(Recipe *recipe, const bool *spared)
{
    grow_regions(recipe, spared);
    if (!wants_whole_graph(recipe))
        trim_regions(recipe);
    FOR_EACH_NODE(node, recipe->subject->model->graph) {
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
