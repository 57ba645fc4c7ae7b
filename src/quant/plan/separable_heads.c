#include "quant/plan/separable_heads.h"

#include "ir/query.h"
#include "quant/plan/region_time.h"

/* Of the time that all Convs and static nodes take. */
#define LARGEST_TIME_SHARE 0.05
/* Of the time that integers save. A model that is separable throughout has little to give back. */
#define LARGEST_GAIN_SHARE 0.5

typedef struct {
    const Recipe *recipe;
    Arena *arena;
    NodeList nodes;
    double time_lost; /* in float */
} Heads;

static bool is_conv(const Recipe *recipe, const Node *node)
{
    return node_is(node, "Conv") && notes_of(recipe->prepared, node)->kind == KIND_LAYER;
}

/* Part of a head may be float already, as when recovery has chosen it. */
static void add_if_static(Heads *heads, Node *node)
{
    if (reads_integers(heads->recipe, node))
        VECTOR_PUSH(heads->arena, &heads->nodes, node);
}

/* The Conv whose result only this one reads, directly or through an activation; or NULL. */
static Node *previous_conv(const Recipe *recipe, const Node *conv)
{
    const Value *input = conv->inputs[0];
    const Activations *activations = &recipe->prepared->activations;
    const Value *before = activation_making(activations, input)->input;
    if (value_only_user(input) != conv ||
        (before && activation_after(activations, before)->output != input))
        return NULL;
    Node *previous = (before ? before : input)->producer;
    return is_conv(recipe, previous) && previous->graph == conv->graph ? previous : NULL;
}

/* The nodes from a Conv's result to `value`, which its activation makes. */
static void add_activation(Heads *heads, const Node *conv, const Value *value)
{
    const Activations *activations = &heads->recipe->prepared->activations;
    const Activation *activation = activation_holding(activations, value->producer);
    for (Node *node = value->producer; node != conv; node = node_previous(node))
        if (activation_holding(activations, node) == activation)
            add_if_static(heads, node);
}

static void add_head(Heads *heads, Node *last)
{
    const Recipe *recipe = heads->recipe;
    size_t start = heads->nodes.count;
    bool is_separable = false;
    const Node *first = last;
    for (Node *conv = last, *previous; conv; first = conv, conv = previous) {
        Layer layer;
        is_separable |= layer_of(&layer, conv) && layer.groups > 1 && layer.depth == 1;
        add_if_static(heads, conv);
        previous = previous_conv(recipe, conv);
        if (previous)
            add_activation(heads, previous, conv->inputs[0]);
    }
    Region head = {0}, entry = {.has_conv = true};
    for (size_t i = start; i < heads->nodes.count; i++)
        region_add_node(&head, recipe, heads->nodes.items[i]);
    if (reads_integers(recipe, first) && recipe_writes_integer(recipe, first->inputs[0]))
        region_add_border(&entry, recipe, first->inputs[0]);
    if (is_separable && !head.is_forced)
        heads->time_lost += region_time_lost(&entry) - region_time_lost(&head);
    else
        heads->nodes.count = start;
}

/* Float Convs count, or sparing a layer of the trunk would put the heads on integers. */
static double time_to_spare(const Recipe *recipe)
{
    Region all = {0};
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        if (reads_integers(recipe, node) || is_conv(recipe, node))
            region_add_node(&all, recipe, node);
    double gain = MAX(-region_time_lost(&all), 0);
    return MIN(LARGEST_TIME_SHARE * all.integer_time, LARGEST_GAIN_SHARE * gain);
}

NodeList cheap_separable_heads(Arena *arena, const Recipe *recipe)
{
    if (!takes_step(recipe->options, STEP_FLOAT_ENDS))
        return (NodeList){0};
    Heads heads = {.recipe = recipe, .arena = arena};
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        if (is_conv(recipe, node) && float_plan_is_last_layer(recipe->prepared->plan, node))
            add_head(&heads, node);
    if (heads.nodes.count == 0 || heads.time_lost > time_to_spare(recipe))
        return (NodeList){0};
    return heads.nodes;
}
