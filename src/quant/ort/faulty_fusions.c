#include "quant/ort/faulty_fusions.h"

#include "compare/running/default_session.h"
#include "infer/facts.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"

/* A model repeats its blocks, so one pair stands for all the places of a fault. */
enum { MOST_PAIRS = 4 };

static bool can_fence(const Facts *facts, const Value *value)
{
    const Fact *fact = fact_of(facts, value);
    return producer_of(value) && fact->kind == TYPE_TENSOR && fact->element == ELEMENT_FLOAT;
}

static bool lists_pair(const OperatorPairs *pairs, const Node *producer, const Node *reader)
{
    for (size_t i = 0; i < pairs->count; i++)
        if (same_string(pairs->items[i].producer, producer->op_type) &&
            same_string(pairs->items[i].reader, reader->op_type))
            return true;
    return false;
}

Status model_keep_apart(Model *model, const OperatorPairs *pairs, Error *error)
{
    if (pairs->count == 0)
        return STATUS_OK;
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    FOR_EACH_NODE_DEEP(node, model->graph)
        for (size_t i = 0; i < node->input_count; i++) {
            Value *value = node->inputs[i];
            Builder builder = builder_before(node);
            if (can_fence(facts, value) && lists_pair(pairs, value->producer, node))
                node_set_input(node, i, BUILD(&builder, "Sum", value));
        }
    Status status = facts_status(facts, error);
    facts_free(facts);
    return status == STATUS_OK ? model_status(model, error) : status;
}

typedef struct {
    Arena *arena;
    RunSetup plain;
    const Model *model;
    const RoundingLimit *rounding;
    OperatorPairs suspects, guilty;
} Search;

static Status list_suspects(Search *search, Error *error)
{
    Arena *arena = search->arena;
    Facts *facts;
    TRY(facts_infer(&facts, search->model, error));
    FOR_EACH_NODE_DEEP(node, search->model->graph)
        for (size_t i = 0; i < node->input_count; i++) {
            const Value *value = node->inputs[i];
            if (can_fence(facts, value) && !lists_pair(&search->suspects, value->producer, node))
                VECTOR_PUSH(arena, &search->suspects,
                            (OperatorPair){arena_strdup(arena, value->producer->op_type),
                                           arena_strdup(arena, node->op_type)});
        }
    Status status = facts_status(facts, error);
    facts_free(facts);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

/* With the guilty pairs and the first `count` suspects kept apart. */
static Status is_cured_by(bool *is_cured, const Search *search, size_t count, Error *error)
{
    Model *fenced;
    TRY(model_clone(&fenced, search->model, error));
    Runner runner = {0};
    const char *fault = NULL;
    const OperatorPairs first = {search->suspects.items, count, count};
    Status status = model_keep_apart(fenced, &search->guilty, error);
    if (status == STATUS_OK)
        status = model_keep_apart(fenced, &first, error);
    if (status == STATUS_OK)
        status = runner_open(&runner, &search->plain, fenced, error);
    if (status == STATUS_OK)
        status = default_session_fault(&fault, search->arena, &search->plain, &runner,
                                       search->rounding, error);
    *is_cured = !fault;
    runner_close(&runner);
    model_free(fenced);
    return status;
}

/* The shortest run of suspects that cures it ends in a guilty one; the others lie before that. */
static Status convict_one(Search *search, Error *error)
{
    size_t too_few = 0, enough = search->suspects.count;
    while (too_few + 1 < enough) {
        size_t middle = (too_few + enough) / 2;
        bool is_cured;
        TRY(is_cured_by(&is_cured, search, middle, error));
        *(is_cured ? &enough : &too_few) = middle;
    }
    search->suspects.count = enough - 1;
    VECTOR_PUSH(search->arena, &search->guilty, search->suspects.items[enough - 1]);
    return arena_status(search->arena, error);
}

static Status search_pairs(bool *is_cured, Search *search, Error *error)
{
    TRY(model_rounding(&search->rounding, search->arena, search->model, error));
    TRY(is_cured_by(is_cured, search, 0, error));
    if (*is_cured)
        return STATUS_OK;
    TRY(list_suspects(search, error));
    bool is_curable;
    TRY(is_cured_by(&is_curable, search, search->suspects.count, error));
    while (is_curable && !*is_cured && search->suspects.count > 0 &&
           search->guilty.count < MOST_PAIRS) {
        TRY(convict_one(search, error));
        TRY(is_cured_by(is_cured, search, 0, error));
    }
    return STATUS_OK;
}

Status find_faulty_fusions(OperatorPairs *pairs, Arena *arena, const RunSetup *setup,
                           const Model *model, Error *error)
{
    Search search = {.arena = arena, .plain = *setup, .model = model};
    search.plain.optimization = OPTIMIZE_NONE;
    bool is_cured = false;
    Error own;
    Status status = search_pairs(&is_cured, &search, &own);
    *pairs = status == STATUS_OK && is_cured ? search.guilty : (OperatorPairs){0};
    return status == STATUS_NO_MEMORY ? fail_memory(error) : STATUS_OK;
}
