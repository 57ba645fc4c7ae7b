/* Facts about the values that no node computes: the model's inputs and stored tensors. */
#include "infer/engine/contents.h"
#include "infer/engine/engine.h"

/* Exporters put these on sizes that have nothing to do with each other. */
static bool is_placeholder(const char *name)
{
    static const char *const placeholders[] = {"", "?", "*", "-1", "None", "unk", "dynamic"};
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        if (same_string(name, placeholders[i]))
            return true;
    }
    return false;
}

const char *dimension_name(const Dimension *dimension)
{
    bool is_number = dimension->has_value && dimension->value >= 0;
    return !is_number && dimension->name && !is_placeholder(dimension->name) ? dimension->name
                                                                             : NULL;
}

const char *unnamed_size_name(Arena *arena, const Value *input, size_t axis)
{
    return arena_printf(arena, "%s_dim%zu", input->name, axis);
}

static const Expr *named_size(Facts *facts, const char *name)
{
    bool is_new = !symbol_name_is_taken(facts->pool, name);
    const Expr *size = symbol_input(facts->pool, name);
    if (is_new)
        VECTOR_PUSH(&facts->arena, &facts->input_sizes, size);
    return size;
}

static const Expr *input_size(Facts *facts, const Port *port, size_t axis)
{
    const Dimension *dimension = &port->type->dims[axis];
    if (dimension->has_value && dimension->value >= 0)
        return expr_int(facts->pool, dimension->value);
    const char *name = dimension_name(dimension);
    if (name)
        return named_size(facts, name);
    name = unnamed_size_name(&facts->arena, port->value, axis);
    for (size_t copy = facts->input_sizes.count;
         symbol_name_is_taken(facts->pool, name) && !facts->arena.failed; copy++)
        name = arena_printf(&facts->arena, "%s_dim%zu_%zu", port->value->name, axis, copy);
    return named_size(facts, name);
}

static bool is_ranked_tensor(const Type *type)
{
    return type && type->kind == TYPE_TENSOR && type->has_shape && type->rank <= MAX_RANK;
}

static const Fact *input_fact(Inference *in, const Port *port)
{
    if (!is_ranked_tensor(port->type))
        return infer_type_fact(in, port->type);
    Shape shape = shape_scalar();
    for (size_t axis = 0; axis < port->type->rank; axis++)
        shape_append(&shape, input_size(in->engine->facts, port, axis));
    return infer_tensor_fact(in, port->type->element, &shape);
}

void engine_set_model_inputs(Engine *engine)
{
    Facts *facts = engine->facts;
    Inference in = {.arena = &facts->arena, .engine = engine};
    const PortList *inputs = &facts->model->graph->inputs;
    /* The declared names come first, so that none that we make up can be one of them. */
    for (size_t i = 0; i < inputs->count; i++) {
        const Type *type = inputs->items[i].type;
        for (size_t axis = 0; is_ranked_tensor(type) && axis < type->rank; axis++) {
            if (dimension_name(&type->dims[axis]))
                named_size(facts, type->dims[axis].name);
        }
    }
    for (size_t i = 0; i < inputs->count; i++) {
        const Value *value = inputs->items[i].value;
        if (!value)
            continue;
        const Tensor *constant = value_constant(value);
        engine->from_data[value->id] = !value->initializer;
        engine_set(engine, value,
                   constant ? infer_stored_fact(&in, constant)
                            : input_fact(&in, &inputs->items[i]));
    }
}

const Fact *infer_stored_fact(Inference *in, const Tensor *tensor)
{
    if (!tensor)
        return &unknown_fact;
    Shape shape = shape_scalar();
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->dims[axis] < 0)
            return infer_tensor_fact(in, tensor->type, NULL);
        shape_append(&shape, infer_number(in, tensor->dims[axis]));
    }
    Fact *fact = infer_new_tensor(in, tensor->type, &shape);
    if (!fact)
        return &unknown_fact;
    if (tensor_is_readable(tensor) && shape.has_rank)
        fact_set_constant(in, fact, tensor);
    return fact;
}

static const Fact *type_fact(Inference *in, const Type *type, SymbolKind kind)
{
    if (!type || type->kind == TYPE_UNKNOWN)
        return &unknown_fact;
    if (type->kind != TYPE_TENSOR && type->kind != TYPE_SPARSE_TENSOR) {
        const Fact *item =
            type_fact(in, type->item, type->kind == TYPE_OPTIONAL ? kind : SYMBOL_VARYING);
        return infer_fact(in, (Fact){.kind = type->kind, .element = type->element, .item = item});
    }
    Shape shape = {.has_rank = type->has_shape};
    for (size_t axis = 0; type->has_shape && axis < type->rank; axis++) {
        const Dimension *dimension = &type->dims[axis];
        bool is_number = dimension->has_value && dimension->value >= 0;
        shape_append(&shape, is_number ? infer_number(in, dimension->value)
                                       : symbol_fresh(in->engine->facts->pool, kind, 0, NULL));
    }
    Fact fact = *infer_tensor_fact(in, type->element, &shape);
    fact.kind = type->kind;
    return infer_fact(in, fact);
}

const Fact *infer_type_fact(Inference *in, const Type *type)
{
    return type_fact(in, type, SYMBOL_UNKNOWN);
}
