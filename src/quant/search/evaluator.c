#include "quant/search/evaluator.h"
#include "passes/cut/cut.h"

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

Status evaluator_open(Evaluator *evaluator, const PreparedModel *prepared, const RunSetup *setup,
                      Error *error)
{
    *evaluator = (Evaluator){.prepared = prepared, .setup = *setup};
    find_frontier(evaluator);
    TRY(arena_status(&evaluator->arena, error));
    Model *part = NULL;
    Status status = evaluator_runnable_part(&part, evaluator, prepared->model, error);
    if (status == STATUS_OK)
        status = reference_record(&evaluator->reference, setup, part, error);
    model_free(part);
    return status;
}

void evaluator_close(Evaluator *evaluator)
{
    reference_free(evaluator->reference);
    arena_free(&evaluator->arena);
}
