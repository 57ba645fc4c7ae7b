#include "quant/search/trial.h"

#include "ir/query.h"

static bool leaves_runnable_part(const Subject *subject, const Value *value)
{
    FOR_EACH_USE(use, value)
        if (!notes_of(subject, node_ancestor_in(use->node, subject->model->graph))->can_run)
            return true;
    return value_is_output(value);
}

static void find_frontier(Judge *judge)
{
    const Subject *subject = judge->subject;
    bool runs_whole = true;
    FOR_EACH_NODE(node, subject->model->graph) {
        bool can_run = notes_of(subject, node)->can_run;
        runs_whole &= can_run;
        for (size_t i = 0; can_run && i < node->output_count; i++)
            if (node->outputs[i] && leaves_runnable_part(subject, node->outputs[i]))
                VECTOR_PUSH(&judge->arena, &judge->frontier, node->outputs[i]);
    }
    if (runs_whole)
        judge->frontier.count = 0;
}

Status judge_runnable_part(Model **part, const Judge *judge, const Model *model, Error *error)
{
    if (judge->frontier.count == 0)
        return model_clone(part, model, error);
    return clone_up_to(part, model, &judge->frontier, error);
}

Status judge_open(Judge *judge, const Subject *subject, const Bench *bench, Error *error)
{
    *judge = (Judge){.subject = subject, .bench = *bench};
    find_frontier(judge);
    TRY(arena_status(&judge->arena, error));
    Model *part = NULL;
    Status status = judge_runnable_part(&part, judge, subject->model, error);
    if (status == STATUS_OK)
        status = reference_record(&judge->reference, bench, part, error);
    model_free(part);
    return status;
}

void judge_close(Judge *judge)
{
    reference_free(judge->reference);
    arena_free(&judge->arena);
}

Status trial_make(Trial *trial, const Subject *subject, const bool *spared, Error *error)
{
    *trial = (Trial){0};
    TRY(recipe_make(&trial->recipe, subject, spared, error));
    return recipe_write(&trial->model, &trial->recipe, error);
}

Status trial_measure(Trial *trial, Arena *arena, const Judge *judge, Error *error)
{
    Model *part = NULL;
    Status status = judge_runnable_part(&part, judge, trial->model, error);
    if (status == STATUS_OK)
        status =
            fidelity_measure(&trial->fidelity, arena, &judge->bench, judge->reference, part, error);
    model_free(part);
    return status == STATUS_OK ? STATUS_OK : error_prefix(error, "the quantized model");
}

void trial_free(Trial *trial)
{
    recipe_free(&trial->recipe);
    model_free(trial->model);
    *trial = (Trial){0};
}

NodeList trial_layers(Arena *arena, const Trial *trial)
{
    NodeList layers = {0};
    FOR_EACH_NODE(node, trial->recipe.subject->model->graph)
        if (node_has_trait(node, OP_WEIGHTED) && node_choice(&trial->recipe, node)->reads_integers)
            VECTOR_PUSH(arena, &layers, node);
    return layers;
}
