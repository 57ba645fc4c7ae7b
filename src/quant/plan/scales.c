#include "quant/plan/scales.h"

#include "ir/query.h"
#include "quant/plan/sets.h"
#include "target/ort_quirks.h"

/*
 * A value that others read too joins a Concat's scale only if that is at most so much coarser. At
 * the root of 2, what they lose equals the second rounding that the Concat is spared.
 */
#define LARGEST_COARSENING 1.4
/* Beyond this, a Sigmoid is within half an 8-bit step of 0 or 1. */
#define GATE_REACH 6.4F

typedef struct {
    Distribution distribution;
    Extremes fixed; /* what it must cover, whatever the method */
    bool is_whole;  /* nothing may be clipped */
    bool has_members;
    Grid grid;
} Group;

typedef struct {
    Recipe *recipe;
    Arena arena;
    size_t *sharing; /* sets of value ids */
    Group *groups;   /* at their leaders */
} Chooser;

Grid gate_input_grid(const QuantOptions *options)
{
    return grid_covering((Extremes){-GATE_REACH, GATE_REACH}, options);
}

static void add_value(Chooser *chooser, Distribution *distribution, const Value *value)
{
    Source source = source_of(chooser->recipe->prepared, value);
    distribution_add(distribution, &chooser->arena, &source,
                     value_choice(chooser->recipe, value)->factors);
}

static Extremes extremes_of(Chooser *chooser, const Value *value)
{
    Distribution distribution = {0};
    add_value(chooser, &distribution, value);
    return distribution_extremes(&distribution);
}

/* A float node neither reads nor makes the factors that a smoothed value is rounded with. */
static void share(Chooser *chooser, const Node *node, const Value *a, const Value *b)
{
    const Recipe *recipe = chooser->recipe;
    if (a && b &&
        (reads_integers(recipe, node) ||
         (!value_choice(recipe, a)->is_smoothed && !value_choice(recipe, b)->is_smoothed)))
        sets_unite(chooser->sharing, a->id, b->id);
}

/* Where its elements were rounded, before any Split, pool or Resize that only picks among them. */
static const Value *last_rounded(bool *has_other_readers, const Recipe *recipe, const Value *value)
{
    *has_other_readers = value->use_count > 1;
    while (recipe_writes_integer(recipe, value) &&
           notes_of(recipe->prepared, value->producer)->kind == KIND_MOVER) {
        *has_other_readers |= value->producer->output_count > 1;
        value = value->producer->inputs[0];
        *has_other_readers |= value->use_count > 1;
    }
    return value;
}

/* Sharing spares the input a second rounding, and the kernel a table look-up. */
static void share_concat(Chooser *chooser, const Node *node)
{
    bool is_demanded = chooser->recipe->options->target->shares_concat_scale;
    Extremes joined = extremes_of(chooser, node->outputs[0]);
    for (size_t i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (!input)
            continue;
        bool has_other_readers;
        Extremes own =
            extremes_of(chooser, last_rounded(&has_other_readers, chooser->recipe, input));
        bool is_near =
            joined.greatest - joined.least <= LARGEST_COARSENING * (own.greatest - own.least);
        bool keeps_relu =
            activation_making(&chooser->recipe->prepared->activations, input)->curve.kind !=
                CURVE_CLIP ||
            joined.least == 0;
        if (is_demanded || (keeps_relu && (is_near || !has_other_readers)))
            share(chooser, node, node->outputs[0], input);
    }
}

static void share_around(Chooser *chooser, const Node *node)
{
    const Recipe *recipe = chooser->recipe;
    NodeKind kind = notes_of(recipe->prepared, node)->kind;
    bool is_integer = node_choice(recipe, node)->writes_integers;
    if (kind == KIND_JOIN && (is_integer || (recipe->options->target->shares_concat_scale &&
                                             !notes_of(recipe->prepared, node)->reason)))
        share_concat(chooser, node);
    if (!is_integer)
        return;
    const Activation *activation =
        activation_after(&chooser->recipe->prepared->activations, node->inputs[0]);
    if (kind == KIND_MOVER || activation->curve.kind == CURVE_CLIP)
        for (size_t i = 0; i < node->output_count; i++)
            share(chooser, node, node->inputs[0], node->outputs[i]);
}

static void cover(Extremes *extremes, float value)
{
    *extremes = (Extremes){MIN(extremes->least, value), MAX(extremes->greatest, value)};
}

static void join_group(Chooser *chooser, const Value *value)
{
    const PreparedModel *prepared = chooser->recipe->prepared;
    Group *group = &chooser->groups[set_leader(chooser->sharing, value->id)];
    group->has_members = true;
    if (value->initializer) {
        for (size_t i = 0; i < value->initializer->count; i++)
            cover(&group->fixed, (float)tensor_real(value->initializer, i));
    } else if (value_is_gate(&chooser->recipe->prepared->activations, value)) {
        cover(&group->fixed, 1);
    } else {
        add_value(chooser, &group->distribution, value);
    }
    /* The runtime also fuses a float Softmax that it finds between a DQ and a Q. */
    if (node_is(value->producer, "Softmax"))
        cover(&group->fixed, ort_least_softmax_reach(prepared->facts, value->producer));
    /* The rare high logits of a last layer are the answers. */
    group->is_whole |= value->producer && float_plan_is_last_layer(prepared->plan, value->producer);
}

static void choose_grid(void *user, size_t leader)
{
    const Chooser *chooser = user;
    const QuantOptions *options = chooser->recipe->options;
    Group *group = &chooser->groups[leader];
    if (!group->has_members)
        return;
    Method method = group->is_whole ? METHOD_MINMAX : options->method;
    Extremes range = range_choose(&group->distribution, method, options);
    group->grid = grid_covering(extremes_join(range, group->fixed), options);
}

static void choose_scales(Chooser *chooser)
{
    Recipe *recipe = chooser->recipe;
    const Model *model = recipe->prepared->model;
    for (size_t id = 0; id < model->values.count; id++)
        chooser->sharing[id] = id;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        share_around(chooser, node);
    for (size_t id = 0; id < model->values.count; id++)
        if (recipe->values[id].is_quantized)
            join_group(chooser, model->values.items[id]);
    recipe_for_each(recipe, model->values.count, choose_grid, chooser);
    for (size_t id = 0; id < model->values.count; id++) {
        ValueChoice *choice = &recipe->values[id];
        if (!choice->is_quantized)
            continue;
        choice->leader = set_leader(chooser->sharing, id);
        choice->grid = chooser->groups[choice->leader].grid;
    }
}

void recipe_choose_scales(Recipe *recipe)
{
    size_t count = recipe->prepared->model->values.count;
    Chooser chooser = {.recipe = recipe};
    chooser.sharing = ARENA_ARRAY(&chooser.arena, size_t, count);
    chooser.groups = ARENA_ARRAY(&chooser.arena, Group, count);
    if (!chooser.arena.failed)
        choose_scales(&chooser);
    recipe->arena.failed |= chooser.arena.failed;
    arena_free(&chooser.arena);
}
