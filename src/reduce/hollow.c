/* A subgraph cannot be given new inputs, so what is cut from it leaves constants. */
#include "debug/capture.h"
#include "debug/part.h"
#include "infer/declare.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "reduce/search.h"
#include "reduce/stages.h"

typedef struct {
    Reduction *reduction;
    Reproducer whole;
    Facts *facts;
    bool *is_outer; /* by node id: it is in the main graph */
    bool is_changed;
} Hollower;

/* Returns the values that are still read. With those of its last iteration, a loop still ends. */
static WantedList remove_inner_nodes(Model *model, const Hollower *hollower, const bool *kept)
{
    const Model *whole = hollower->whole.model;
    FOR_EACH_NODE_DEEP(node, whole->graph)
        if (node->graph->owner && !kept[node->id])
            node_remove(model->nodes.items[node->id]);
    WantedList wanted = {0};
    for (size_t id = 0; id < model->values.count; id++) {
        Value *value = model->values.items[id];
        if (value->is_removed || !value->graph->owner || value->is_input || value->producer)
            continue;
        if (!value_is_read(value))
            value_remove(value);
        else if (!value->initializer)
            VECTOR_PUSH(&model->arena, &wanted, (Wanted){whole->values.items[id], LAST_SIGHTING});
    }
    return wanted;
}

/* A branch that was not taken computed nothing, and gets zeros. */
static bool make_constant(Model *model, const Facts *facts, const Value *cut, const Tensor *tensor)
{
    const Fact *fact = fact_of(facts, cut);
    tensor = tensor ? tensor : fact->constant;
    tensor = tensor ? tensor_copy(&model->arena, tensor)
                    : tensor_zeros_of(&model->arena, fact_to_type(&model->arena, fact));
    value_declare(model->values.items[cut->id], NULL);
    value_set_initializer(model->values.items[cut->id], tensor);
    return tensor != NULL;
}

static Status hollow(bool *is_whole, Model *model, const Hollower *hollower, const bool *kept,
                     Error *error)
{
    const Reproducer *whole = &hollower->whole;
    WantedList wanted = remove_inner_nodes(model, hollower, kept);
    Capture capture;
    Status status = capture_tensors(&capture, hollower->reduction->options.sandbox, whole->model,
                                    hollower->facts, &whole->inputs, &wanted, error);
    *is_whole = status == STATUS_OK;
    for (size_t i = 0; *is_whole && i < wanted.count; i++)
        *is_whole =
            make_constant(model, hollower->facts, wanted.items[i].value, capture.tensors[i]);
    capture_free(&capture);
    TRY(status);
    return model_status(model, error);
}

static Status try_hollowed(bool *fails, void *user, const bool *kept, Error *error)
{
    Hollower *hollower = user;
    Model *hollowed;
    TRY(model_clone(&hollowed, hollower->whole.model, error));
    Reproducer part = {0};
    bool is_whole;
    Status status = hollow(&is_whole, hollowed, hollower, kept, error);
    if (status == STATUS_OK && is_whole)
        status = model_part(&part.model, hollowed, hollower->facts, hollower->is_outer, error);
    model_free(hollowed);
    *fails = false;
    if (!part.model)
        return status;
    reproducer_take_inputs(&part, &hollower->whole.inputs);
    TRY(reduction_try(fails, hollower->reduction, &part, error));
    hollower->is_changed |= *fails;
    return STATUS_OK;
}

static Status search(Hollower *hollower, Error *error)
{
    Model *model = hollower->whole.model;
    TRY(facts_infer(&hollower->facts, model, error));
    hollower->is_outer = ARENA_ARRAY(&model->arena, bool, model->nodes.count);
    TRY(model_status(model, error));
    NodeList inner = {0};
    FOR_EACH_NODE_DEEP(node, model->graph) {
        hollower->is_outer[node->id] = !node->graph->owner;
        if (node->graph->owner)
            VECTOR_PUSH(&model->arena, &inner, node);
    }
    TRY(model_status(model, error));
    return search_needed_nodes(model, inner, try_hollowed, hollower, error);
}

Status reduction_hollow_subgraphs(bool *is_changed, Reduction *reduction, Error *error)
{
    *is_changed = false;
    /* Any loop hangs once its condition is a constant, which would show nothing. */
    if (reduction->diagnosis.inspection.symptom.is_hang)
        return STATUS_OK;
    Hollower hollower = {.reduction = reduction};
    TRY(reproducer_clone(&hollower.whole, &reduction->best, error));
    Status status = search(&hollower, error);
    *is_changed = hollower.is_changed;
    facts_free(hollower.facts);
    reproducer_free(&hollower.whole);
    return status;
}
