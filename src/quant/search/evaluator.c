#include "quant/search/evaluator.h"
#include "passes/cut/cut.h"
#include "passes/quiet.h"

static bool leaves_runnable_part(const PreparedModel *prepared, const Value *value)
{
    FOR_EACH_USE(use, value)
        if (!notes_of(prepared, node_ancestor_in(use->node, prepared->model->graph))->can_run)
            return true;
    return value_is_output(value);
}

static void find_frontier(Evaluator *evaluator)
{
    const PreparedModel *prepared = evaluator->prepared;
    bool runs_whole = true;
    FOR_EACH_NODE(node, prepared->model->graph) {
        bool can_run = notes_of(prepared, node)->can_run;
        runs_whole &= can_run;
        for (size_t i = 0; can_run && i < node->output_count; i++)
            if (node->outputs[i] && leaves_runnable_part(prepared, node->outputs[i]))
                VECTOR_PUSH(&evaluator->arena, &evaluator->frontier, node->outputs[i]);
    }
    if (runs_whole)
        evaluator->frontier.count = 0;
}

Status evaluator_runnable_part(Model **part, const Evaluator *evaluator, const Model *model,
                               Error *error)
{
    if (evaluator->frontier.count == 0)
        return model_clone(part, model, error);
    return model_clone_up_to(part, model, &evaluator->frontier, error);
}

/* A fault in our own repairs must show, so the reference has only those that let it load. */
static Status record_original(Evaluator *evaluator, const Model *original, Error *error)
{
    TRY(model_clone(&evaluator->original, original, error));
    TRY(model_make_loadable(evaluator->original, error));
    return reference_record_as(&evaluator->reference, &evaluator->setup, evaluator->original,
                               evaluator->prepared->model, error);
}

Status evaluator_open(Evaluator *evaluator, const Model *original, const PreparedModel *prepared,
                      const RunSetup *setup, Error *error)
{
    *evaluator = (Evaluator){.prepared = prepared, .setup = *setup};
    find_frontier(evaluator);
    TRY(arena_status(&evaluator->arena, error));
    if (evaluator->frontier.count == 0) {
        Status status = record_original(evaluator, original, error);
        if (status == STATUS_OK || status == STATUS_NO_MEMORY)
            return status;
        model_free(evaluator->original);
        evaluator->original = NULL;
        evaluator->is_repaired = true;
    }
    TRY(evaluator_runnable_part(&evaluator->original, evaluator, prepared->model, error));
    return reference_record(&evaluator->reference, setup, evaluator->original, error);
}

Status evaluator_add_samples(Evaluator *evaluator, SampleSet samples, Error *error)
{
    RunSetup setup = evaluator->setup;
    setup.samples = samples;
    setup.workers.stage = "running the float model";
    return reference_extend(evaluator->reference, &setup, evaluator->original, error);
}

void evaluator_close(Evaluator *evaluator)
{
    model_free(evaluator->original);
    reference_free(evaluator->reference);
    arena_free(&evaluator->arena);
}
