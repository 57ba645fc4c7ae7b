#include "quant/plan/recipe.h"

#include "quant/plan/equalize.h"
#include "quant/plan/place.h"
#include "quant/plan/scales.h"

Status recipe_make(Recipe *recipe, const PreparedModel *prepared, const NodePrecision *limits,
                   Error *error)
{
    *recipe = (Recipe){.prepared = prepared, .options = prepared->options};
    if (limits)
        recipe->limits =
            arena_copy(&recipe->arena, limits, prepared->model->nodes.count, sizeof *limits);
    recipe->nodes = ARENA_ARRAY(&recipe->arena, NodeChoice, prepared->model->nodes.count);
    recipe->values = ARENA_ARRAY(&recipe->arena, ValueChoice, prepared->model->values.count);
    TRY(arena_status(&recipe->arena, error));
    const Form *form = recipe->options->form;
    (form->place ? form->place : recipe_place)(recipe, limits);
    TRY(arena_status(&recipe->arena, error));
    if (!form->needs_statistics)
        return STATUS_OK;
    if (takes_step(recipe->options, STEP_EQUALIZE))
        recipe_equalize(recipe);
    TRY(arena_status(&recipe->arena, error));
    recipe_choose_scales(recipe);
    return arena_status(&recipe->arena, error);
}

void recipe_free(Recipe *recipe)
{
    arena_free(&recipe->arena);
}

typedef struct {
    PlanStep *step;
    void *user;
} PlanSteps;

static Status take_step(void *user, size_t index, size_t worker, Error *error)
{
    (void)worker, (void)error;
    const PlanSteps *steps = user;
    steps->step(steps->user, index);
    return STATUS_OK;
}

void recipe_for_each(Recipe *recipe, size_t count, PlanStep *step, void *user)
{
    Error error;
    recipe->arena.failed |= parallel_for(&recipe->prepared->planners, count, take_step,
                                         &(PlanSteps){step, user}, &error) != STATUS_OK;
}

bool wants_whole_graph(const Recipe *recipe)
{
    return recipe->options->integer_only || recipe->options->target->runs_float_on_cpu;
}

bool value_is_seen(const Recipe *recipe, const Value *value)
{
    Source source = source_of(recipe->prepared, value);
    return source_is_seen(&source);
}

double value_elements(const Recipe *recipe, const Value *value)
{
    Source source = source_of(recipe->prepared, value);
    return source_count(&source) / (double)MAX(recipe->prepared->statistics.sample_count, 1);
}

bool recipe_reads_integer(const Recipe *recipe, const Node *node, size_t index)
{
    const NodeChoice *choice = node_choice(recipe, node);
    return reads_integers(recipe, node) ? node_reads_activation(node, index)
                                        : choice->skip && choice->skip == node->inputs[index];
}

bool has_static_reader(const Recipe *recipe, const Value *value)
{
    FOR_EACH_USE(use, value)
        if (use->node->graph == value->graph && recipe_reads_integer(recipe, use->node, use->index))
            return true;
    return false;
}

bool recipe_writes_integer(const Recipe *recipe, const Value *value)
{
    return value->producer && node_choice(recipe, value->producer)->writes_integers;
}

bool follows_integers(const Recipe *recipe, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (node_reads_activation(node, i) && node->inputs[i]->graph == node->graph &&
            recipe_writes_integer(recipe, node->inputs[i]))
            return true;
    return false;
}

const float *recipe_own_factors(const Recipe *recipe, const Value *value)
{
    const ValueChoice *choice = value_choice(recipe, value);
    return choice->is_smoothed ? NULL : choice->factors;
}
