#include "data/inputs.h"

#include "infer/facts.h"

static Input *copy_input(Arena *arena, const Port *port)
{
    Input *input = ARENA_NEW(arena, Input);
    if (!input)
        return NULL;
    const Type *type = port->type;
    input->name = arena_strdup(arena, port->value->name);
    input->element = type->element;
    input->has_shape = type->has_shape;
    input->rank = type->has_shape ? type->rank : 0;
    for (size_t i = 0; i < input->rank; i++) {
        const Dimension *dim = &type->dims[i];
        input->dims[i] = dim->has_value && dim->value >= 0 ? dim->value : FREE_SIZE;
        input->dim_names[i] = dimension_name(dim) ? arena_strdup(arena, dim->name) : NULL;
    }
    Text shown = {0};
    text_append_type(&shown, type);
    input->shown = text_finish(&shown, arena);
    return input;
}

Status inputs_list(InputList *inputs, Arena *arena, const Model *model, Error *error)
{
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        const Port *port = &model->graph->inputs.items[i];
        const Type *type = port->type;
        if (port->value->initializer || (type && type->kind == TYPE_OPTIONAL))
            continue;
        if (!type || type->kind != TYPE_TENSOR || !element_is_numeric(type->element) ||
            type->rank > MAX_RANK)
            return fail(error, STATUS_UNSUPPORTED,
                        "input '%s' is not a tensor of numbers, so no sample can be made for it",
                        port->value->name);
        VECTOR_PUSH(arena, inputs, copy_input(arena, port));
    }
    return arena_status(arena, error);
}

Input *inputs_find(const InputList *inputs, const char *name)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (same_string(inputs->items[i]->name, name))
            return inputs->items[i];
    return NULL;
}

const char *inputs_names(Arena *arena, const InputList *inputs)
{
    Text names = {0};
    for (size_t i = 0; i < inputs->count; i++)
        text_printf(&names, "%s'%s'", i > 0 ? ", " : "", inputs->items[i]->name);
    return text_finish(&names, arena);
}

bool input_accepts_shape(const Input *input, size_t rank, const int64_t *dims)
{
    if (!input->has_shape)
        return true;
    if (rank != input->rank)
        return false;
    for (size_t i = 0; i < rank; i++)
        if (input->dims[i] != FREE_SIZE && input->dims[i] != dims[i])
            return false;
    return true;
}
