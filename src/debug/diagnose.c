#include "debug/diagnose.h"

#include "analysis/flow/quantized.h"
#include "debug/capture.h"
#include "debug/part.h"
#include "ir/query.h"

typedef struct {
    Diagnosis *diagnosis;
    KnownFault fault;
} Search;

Status dataset_load_sound(Sample *sample, Arena *arena, Dataset *dataset, size_t index,
                          Error *error)
{
    for (; index < dataset_count(dataset); index++) {
        TRY(dataset_load(sample, arena, dataset, index, error));
        if (!sample->is_skipped)
            return STATUS_OK;
    }
    return fail(error, STATUS_INVALID, "every sample is damaged");
}

static Status first_nodes_fail(bool *fails, void *user, size_t count, Error *error)
{
    const Search *search = user;
    const Diagnosis *diagnosis = search->diagnosis;
    const Model *model = diagnosis->prepared;
    Arena arena = {0};
    bool *kept = ARENA_ARRAY(&arena, bool, model->nodes.count);
    TRY(arena_status(&arena, error));
    size_t place = 0;
    FOR_EACH_NODE(node, model->graph)
        kept[node->id] = place++ < count;
    Model *part = NULL;
    Status status = count > 0 ? model_part(&part, model, diagnosis->facts, kept, error)
                              : model_of_one_node(&part, model, "Identity", 1, error);
    if (status == STATUS_OK)
        status = fault_recurs(fails, NULL, &search->fault, part, &diagnosis->sample.inputs, error);
    model_free(part);
    arena_free(&arena);
    return status;
}

/* A subgraph cannot be loaded in parts, but the runtime names the node in quotes or brackets. */
static const Node *innermost_named(const Node *node, const char *message)
{
    const Node *named = node;
    for (size_t i = 0; i < node->subgraphs.count; i++) {
        FOR_EACH_NODE_DEEP(inner, node->subgraphs.items[i]) {
            const char *at = inner->name[0] ? strstr(message, inner->name) : NULL;
            if (at && at > message && strchr("('\"", at[-1]) &&
                strspn(at + strlen(inner->name), ")'\"") > 0)
                named = inner;
        }
    }
    return named;
}

/* Sets `*count` to the length of the shortest start of the graph that fails, or to 0. */
static Status find_failing_start(size_t *count, Search *search, Error *error)
{
    size_t all = search->diagnosis->prepared->graph->node_count;
    bool fails = false;
    *count = 0;
    /* Versions that the runtime refuses are no node's fault. */
    if (search->fault.symptom.is_at_load)
        TRY(first_nodes_fail(&fails, search, 0, error));
    if (fails || all == 0)
        return STATUS_OK;
    TRY(bisect(count, 1, all, first_nodes_fail, search, error));
    if (*count == all) {
        TRY(first_nodes_fail(&fails, search, all, error));
        *count = fails ? all : 0;
    }
    return STATUS_OK;
}

static Status summarize_inputs(Diagnosis *diagnosis, const Sandbox *sandbox, Error *error)
{
    const Node *node = diagnosis->origin.node;
    WantedList wanted = {0};
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i])
            VECTOR_PUSH(&diagnosis->arena, &wanted, (Wanted){node->inputs[i], 0});
    TensorSummary *inputs = ARENA_ARRAY(&diagnosis->arena, TensorSummary, node->input_count);
    TRY(arena_status(&diagnosis->arena, error));
    Capture capture;
    Status status = capture_tensors(&capture, sandbox, diagnosis->prepared, diagnosis->facts,
                                    &diagnosis->sample.inputs, &wanted, error);
    for (size_t i = 0, place = 0; status == STATUS_OK && i < node->input_count; i++)
        if (node->inputs[i])
            inputs[i] = tensor_summarize(capture.tensors[place++]);
    diagnosis->origin.inputs = inputs;
    capture_free(&capture);
    return status;
}

static bool draws_at_random(const Node *node)
{
    for (size_t i = 0; i < node->subgraphs.count; i++)
        FOR_EACH_NODE_DEEP(inner, node->subgraphs.items[i])
            if (node_has_trait(inner, OP_RANDOM))
                return true;
    return node_has_trait(node, OP_RANDOM);
}

/* A near tie may fall either way when the optimizer has rounded what comes before differently. */
static Status is_chance(bool *is, Search search, const Node *node, size_t before, Error *error)
{
    *is = draws_at_random(node);
    if (*is || before == 0 || !node_is_discontinuous(node))
        return STATUS_OK;
    search.fault.tolerance = TOLERANCE_NONE;
    return first_nodes_fail(is, &search, before, error);
}

static Status locate_by_halves(Search *search, Error *error)
{
    Diagnosis *diagnosis = search->diagnosis;
    Symptom *symptom = &diagnosis->inspection.symptom;
    size_t count;
    TRY(find_failing_start(&count, search, error));
    if (count == 0)
        return STATUS_OK;
    const Node *node = diagnosis->prepared->graph->first;
    for (size_t place = 1; place < count; place++)
        node = node->next;
    bool is_harmless = false;
    if (symptom->kind == FAULT_OPTIMIZER)
        TRY(is_chance(&is_harmless, *search, node, count - 1, error));
    if (is_harmless) {
        *symptom = (Symptom){0};
        diagnosis->needs_optimizer = false;
        return STATUS_OK;
    }
    /* A fusion is complete only at the Q or the DQ that follows the node which it replaces. */
    while (symptom->kind == FAULT_OPTIMIZER && node_is_conversion(node) && node_input(node, 0) &&
           node->inputs[0]->producer)
        node = node->inputs[0]->producer;
    diagnosis->origin = (Origin){.node = innermost_named(node, symptom->message)};
    return summarize_inputs(diagnosis, search->fault.sandbox, error);
}

static Status ask_if_optimizer_is_needed(Search search, const Model *model, Error *error)
{
    Sandbox plain = *search.fault.sandbox;
    plain.session.optimization = OPTIMIZE_NONE;
    search.fault.sandbox = &plain;
    bool recurs;
    Symptom seen;
    TRY(fault_recurs(&recurs, &seen, &search.fault, model, &search.diagnosis->sample.inputs,
                     error));
    search.diagnosis->needs_optimizer = seen.kind == FAULT_NONE;
    return STATUS_OK;
}

static Status locate(Diagnosis *diagnosis, const Sandbox *sandbox, const Model *model, Error *error)
{
    const Symptom *symptom = &diagnosis->inspection.symptom;
    Search search = {diagnosis, {sandbox, model, *symptom, tolerance_of(model)}};
    if (symptom->kind == FAULT_OPTIMIZER) {
        diagnosis->needs_optimizer = true;
        return locate_by_halves(&search, error);
    }
    if (!symptom->is_at_load) {
        Symptom traced;
        TRY(model_trace(&diagnosis->origin, &traced, &diagnosis->arena, sandbox,
                        diagnosis->prepared, diagnosis->facts, &diagnosis->sample.inputs, error));
        if (traced.kind == symptom->kind && !traced.is_at_load)
            return STATUS_OK;
        diagnosis->origin = (Origin){0};
    }
    TRY(ask_if_optimizer_is_needed(search, model, error));
    /* A start of the graph may end in a mask, so halving could blame that. */
    return symptom->kind == FAULT_NON_FINITE ? STATUS_OK : locate_by_halves(&search, error);
}

Status model_diagnose(Diagnosis *diagnosis, const Sandbox *sandbox, const Model *model,
                      Dataset *dataset, OutputReader *reader, void *user, Error *error)
{
    *diagnosis = (Diagnosis){0};
    InspectOptions options = {dataset, NULL, true, tolerance_of(model), reader, user};
    TRY(model_inspect(&diagnosis->inspection, &diagnosis->arena, sandbox, model, &options, error));
    TRY(model_clone_inlined(&diagnosis->prepared, model, error));
    if (diagnosis->prepared)
        TRY(facts_infer(&diagnosis->facts, diagnosis->prepared, error));
    const Symptom *symptom = &diagnosis->inspection.symptom;
    if (symptom->kind == FAULT_NONE)
        return STATUS_OK;
    TRY(dataset_load_sound(&diagnosis->sample, &diagnosis->arena, dataset, symptom->sample, error));
    return diagnosis->prepared ? locate(diagnosis, sandbox, model, error) : STATUS_OK;
}

void diagnosis_free(Diagnosis *diagnosis)
{
    facts_free(diagnosis->facts);
    model_free(diagnosis->prepared);
    arena_free(&diagnosis->arena);
    *diagnosis = (Diagnosis){0};
}
