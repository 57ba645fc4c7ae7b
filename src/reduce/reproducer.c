#include "reduce/reproducer.h"

#include "infer/facts.h"
#include "ir/edit.h"
#include "ir/query.h"

enum { MOST_LOOSE_SETTINGS = 8, MOST_FILLED_BYTES = 1 << 30 };

Status reproducer_clone(Reproducer *clone, const Reproducer *reproducer, Error *error)
{
    *clone = (Reproducer){0};
    TRY(model_clone(&clone->model, reproducer->model, error));
    reproducer_take_inputs(clone, &reproducer->inputs);
    return STATUS_OK;
}

void reproducer_free(Reproducer *reproducer)
{
    model_free(reproducer->model);
    *reproducer = (Reproducer){0};
}

void reproducer_take_inputs(Reproducer *reproducer, const TensorList *inputs)
{
    const PortList *ports = &reproducer->model->graph->inputs;
    for (size_t i = 0; i < ports->count; i++) {
        const char *name = ports->items[i].value->name;
        const Tensor *tensor = tensors_find(inputs, name);
        if (tensor)
            VECTOR_PUSH(&reproducer->model->arena, &reproducer->inputs,
                        (NamedTensor){name, tensor});
    }
}

const Tensor *tensor_zeros_of(Arena *arena, const Type *type)
{
    if (!type || type->kind != TYPE_TENSOR || !type->has_shape || type->rank > MAX_RANK ||
        !element_is_numeric(type->element))
        return NULL;
    int64_t dims[MAX_RANK];
    for (size_t axis = 0; axis < type->rank; axis++)
        dims[axis] =
            type->dims[axis].has_value && type->dims[axis].value >= 0 ? type->dims[axis].value : 1;
    size_t count, bytes;
    return tensor_measure(&count, &bytes, type->element, type->rank, dims) &&
                   bytes <= MOST_FILLED_BYTES
               ? tensor_new(arena, type->element, type->rank, dims)
               : NULL;
}

void reproducer_fill_inputs(Reproducer *reproducer)
{
    const PortList *ports = &reproducer->model->graph->inputs;
    for (size_t i = 0; i < ports->count; i++)
        if (!reproducer_tensor(reproducer, ports->items[i].value))
            reproducer_set_tensor(reproducer, ports->items[i].value,
                                  tensor_zeros_of(&reproducer->model->arena, ports->items[i].type));
}

ValueList reproducer_sources(Arena *arena, const Reproducer *reproducer)
{
    ValueList sources = {0};
    const ValueList *values = &reproducer->model->values;
    for (size_t id = 0; id < values->count; id++)
        if (!values->items[id]->is_removed && reproducer_tensor(reproducer, values->items[id]))
            VECTOR_PUSH(arena, &sources, values->items[id]);
    return sources;
}

static NamedTensor *find_feed(const Reproducer *reproducer, const Value *value)
{
    if (!value->is_input || value->graph != reproducer->model->graph)
        return NULL;
    for (size_t i = 0; i < reproducer->inputs.count; i++)
        if (same_string(reproducer->inputs.items[i].name, value->name))
            return &reproducer->inputs.items[i];
    return NULL;
}

const Tensor *reproducer_tensor(const Reproducer *reproducer, const Value *value)
{
    const NamedTensor *feed = find_feed(reproducer, value);
    return feed ? feed->tensor : value->initializer;
}

void reproducer_set_tensor(Reproducer *reproducer, Value *value, const Tensor *tensor)
{
    NamedTensor *feed = find_feed(reproducer, value);
    if (!tensor)
        return;
    if (feed)
        feed->tensor = tensor;
    if (value->initializer)
        value_set_initializer(value, tensor);
    else if (!feed)
        VECTOR_PUSH(&reproducer->model->arena, &reproducer->inputs,
                    (NamedTensor){value->name, tensor});
}

bool reproducer_is_setting(const Reproducer *reproducer, const Value *value)
{
    const Tensor *tensor = reproducer_tensor(reproducer, value);
    bool is_index = tensor->type == ELEMENT_INT64;
    if (value->initializer && (is_index || tensor->type == ELEMENT_BOOL) &&
        tensor->count <= MOST_LOOSE_SETTINGS)
        return true;
    FOR_EACH_USE(use, value)
        if (node_input_decides_shape(use->node, use->index))
            return tensor->count <= MAX_ELEMENTS && (is_index || value->initializer);
    return false;
}

size_t model_count_nodes(const Model *model)
{
    size_t count = 0;
    FOR_EACH_NODE_DEEP(node, model->graph)
        count++;
    return count;
}
