#include "infer/declare.h"

#include "infer/engine/engine.h"
#include "ir/edit.h"

static Dimension dimension_of(Arena *arena, const Expr *size)
{
    Dimension dimension = {0};
    dimension.has_value = expr_number(&dimension.value, size);
    if (expr_input_name(size))
        dimension.name = arena_strdup(arena, expr_input_name(size));
    else if (!dimension.has_value && !expr_has_symbols(size, SYMBOL_VARYING))
        dimension.name = expr_string(arena, size);
    return dimension;
}

const Type *fact_to_type(Arena *arena, const Fact *fact)
{
    Type type = {.kind = fact->kind, .element = fact->element};
    if (fact->kind == TYPE_UNKNOWN)
        return NULL;
    if (fact->kind == TYPE_TENSOR || fact->kind == TYPE_SPARSE_TENSOR) {
        type.has_shape = fact->has_rank;
        type.rank = fact->rank;
        type.dims = ARENA_ARRAY(arena, Dimension, fact->rank);
        if (!type.dims || fact->element == ELEMENT_UNDEFINED)
            return NULL;
        for (size_t axis = 0; axis < fact->rank; axis++)
            type.dims[axis] = dimension_of(arena, fact->dims[axis]);
    } else {
        type.item = fact->item ? fact_to_type(arena, fact->item) : NULL;
        if (!type.item || (fact->kind == TYPE_MAP && fact->element == ELEMENT_UNDEFINED))
            return NULL;
    }
    return arena_copy(arena, &type, 1, sizeof type);
}

static const Type *better_type(const Facts *facts, Model *model, const Value *value,
                               const Type *declared)
{
    const Fact *fact = fact_of(facts, value);
    if (declared && !fact_is_complete(fact))
        return declared;
    const Type *inferred = fact_to_type(&model->arena, fact);
    return inferred ? inferred : declared;
}

/* A size of -1 means that it is not known, which is said by giving none. */
static const Type *without_negatives(Arena *arena, const Type *declared)
{
    Type *type = type_copy(arena, declared);
    for (size_t axis = 0; type && axis < type->rank; axis++) {
        if (type->dims[axis].value < 0)
            type->dims[axis] = (Dimension){0};
    }
    return type;
}

static void correct_claim(Model *model, const Facts *facts, const Claim *claim)
{
    const Type *type = claim->kind == CLAIM_NEGATIVE
                           ? without_negatives(&model->arena, claim->declared)
                           : fact_to_type(&model->arena, fact_of(facts, claim->value));
    if (claim->port && type)
        port_set_type((Port *)claim->port, type);
    else if (!claim->port)
        value_declare((Value *)claim->value, type);
}

static void declare_graph(Model *model, const Facts *facts, Graph *graph)
{
    FOR_EACH_NODE(node, graph) {
        for (size_t i = 0; i < node->output_count; i++) {
            Value *value = node->outputs[i];
            if (value && value_is_output(value))
                value_declare(value, NULL);
            else if (value)
                value_declare(value, better_type(facts, model, value, value->declared));
        }
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        Port *port = &graph->outputs.items[i];
        port_set_type(port, better_type(facts, model, port->value, port->type));
    }
}

Status model_declare_types(Model *model, const Facts *facts, Error *error)
{
    const Notes *notes = facts_notes(facts);
    for (size_t i = 0; i < notes->claims.count; i++)
        correct_claim(model, facts, &notes->claims.items[i]);
    GraphList graphs = graph_list_deep(&model->arena, model->graph);
    for (size_t i = 0; i < graphs.count; i++)
        declare_graph(model, facts, graphs.items[i]);
    return model_status(model, error);
}
