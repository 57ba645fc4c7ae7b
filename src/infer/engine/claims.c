/* Holds the types that a model declares against the facts. */
#include "infer/engine/engine.h"

const char *claim_kind_name(ClaimKind kind)
{
    static const char *const names[] = {[CLAIM_STALE] = "stale",
                                        [CLAIM_NEGATIVE] = "negative",
                                        [CLAIM_CONTRADICTED] = "contradicted"};
    return names[kind];
}

static bool is_contradicted(const Type *type, const Fact *fact)
{
    if (!type || !fact || type->kind == TYPE_UNKNOWN || fact->kind == TYPE_UNKNOWN)
        return false;
    /* A sparse initializer is read as a plain tensor, and an optional may be given as its item. */
    if (type->kind == TYPE_SPARSE_TENSOR || type->kind == TYPE_OPTIONAL ||
        fact->kind == TYPE_OPTIONAL)
        return type->kind == fact->kind && is_contradicted(type->item, fact->item);
    if (type->kind != fact->kind)
        return true;
    if (type->kind != TYPE_TENSOR)
        return type->kind == TYPE_SEQUENCE && is_contradicted(type->item, fact->item);
    if (type->element && fact->element && type->element != fact->element)
        return true;
    if (!type->has_shape || !fact->has_rank)
        return false;
    if (type->rank != fact->rank)
        return true;
    for (size_t axis = 0; axis < type->rank; axis++) {
        const Dimension *size = &type->dims[axis];
        if (size->has_value && size->value >= 0 &&
            expr_is(fact->dims[axis], size->value) == ANSWER_NO)
            return true;
    }
    return false;
}

static bool is_negative(const Type *type)
{
    for (size_t axis = 0; type->has_shape && axis < type->rank; axis++) {
        if (type->dims[axis].has_value && type->dims[axis].value < 0)
            return true;
    }
    return false;
}

static bool is_stale(const Type *type, const Fact *fact)
{
    for (size_t axis = 0; type->has_shape && axis < MIN(type->rank, fact->rank); axis++) {
        const Expr *size = fact->dims[axis];
        if (type->dims[axis].has_value && type->dims[axis].value >= 0 && expr_is_determined(size) &&
            !expr_number(NULL, size))
            return true;
    }
    return false;
}

static void check_claim(Facts *facts, const Value *value, const Type *type, const Port *port)
{
    if (!value || !type)
        return;
    const Fact *fact = fact_of(facts, value);
    Claim claim = {.value = value, .declared = type, .port = port};
    if (is_contradicted(type, fact))
        claim.kind = CLAIM_CONTRADICTED;
    else if (is_stale(type, fact))
        claim.kind = CLAIM_STALE;
    else if (is_negative(type))
        claim.kind = CLAIM_NEGATIVE;
    else
        return;
    VECTOR_PUSH(&facts->arena, &facts->notes.claims, claim);
}

static void check_ports(Facts *facts, const PortList *ports)
{
    for (size_t i = 0; i < ports->count; i++)
        check_claim(facts, ports->items[i].value, ports->items[i].type, &ports->items[i]);
}

void note_claims(Engine *engine)
{
    Facts *facts = engine->facts;
    GraphList graphs = graph_list_deep(&engine->scratch, facts->model->graph);
    for (size_t i = 0; i < graphs.count; i++) {
        check_ports(facts, &graphs.items[i]->inputs);
        check_ports(facts, &graphs.items[i]->outputs);
    }
    for (size_t id = 0; id < facts->count; id++) {
        const Value *value = facts->model->values.items[id];
        if (!value->is_removed)
            check_claim(facts, value, value->declared, NULL);
    }
}
