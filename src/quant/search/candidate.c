#include "quant/search/candidate.h"

#include "ir/query.h"
#include "passes/quiet.h"
#include "passes/repair/repairs.h"

NodePrecision *candidate_limits(Arena *arena, const Candidate *candidate)
{
    const Recipe *recipe = &candidate->recipe;
    size_t count = recipe->prepared->model->nodes.count;
    NodePrecision *limits = ARENA_ARRAY(arena, NodePrecision, count);
    for (size_t id = 0; limits && id < count; id++)
        limits[id] = recipe->limits ? recipe->limits[id] : NO_LIMIT;
    return limits;
}

Status candidate_make(Candidate *candidate, const PreparedModel *prepared,
                      const NodePrecision *limits, Error *error)
{
    *candidate = (Candidate){0};
    TRY(recipe_make(&candidate->recipe, prepared, limits, error));
    TRY(model_clone(&candidate->model, prepared->model, error));
    TRY(prepared->options->form->write(candidate->model, &candidate->recipe, error));
    /* The Q and DQ nodes make neighbours that the prepared model did not have. */
    return pass_run_quietly(candidate->model, &optimizer_faults_pass, 0, error);
}

Status candidate_measure(Candidate *candidate, Arena *arena, const Evaluator *evaluator,
                         Error *error)
{
    Model *part = NULL;
    Status status = evaluator_runnable_part(&part, evaluator, candidate->model, error);
    if (status == STATUS_OK)
        status = fidelity_measure(&candidate->fidelity, arena, &evaluator->setup,
                                  evaluator->reference, part, error);
    model_free(part);
    if (status == STATUS_OK && evaluator->weights) {
        Fidelity *fidelity = &candidate->fidelity;
        fidelity->loss = 0;
        for (size_t i = 0; i < fidelity->scores.count; i++)
            fidelity->loss += evaluator->weights[i] * fidelity->scores.items[i].total.loss;
    }
    return status == STATUS_OK ? STATUS_OK : error_prefix(error, "the quantized model");
}

void candidate_free(Candidate *candidate)
{
    recipe_free(&candidate->recipe);
    model_free(candidate->model);
    *candidate = (Candidate){0};
}

NodeList candidate_layers(Arena *arena, const Candidate *candidate)
{
    NodeList layers = {0};
    FOR_EACH_PLANNED_NODE(node, candidate->recipe.prepared)
        if (node_is_layer(node) &&
            node_choice(&candidate->recipe, node)->precision != PRECISION_FLOAT)
            VECTOR_PUSH(arena, &layers, node);
    return layers;
}
