#include "reduce/crop.h"

#include "infer/declare.h"
#include "infer/notes.h"
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"

static int64_t cropped_size(Crop crop, int64_t size, size_t axis)
{
    if (size <= SMALL_SIZE || (crop.size != CROP_ANY && crop.size != size) ||
        (crop.axis != CROP_ANY && crop.axis != (int64_t)axis))
        return size;
    return crop.halves ? size - size / 2 : SMALL_SIZE;
}

static void copy_corner(Tensor *small, const Tensor *large, bool keeps_end)
{
    size_t width = element_bits(large->type) / 8;
    for (size_t i = 0; i < small->count; i++) {
        size_t source = 0, stride = 1, rest = i;
        for (size_t axis = small->rank; axis-- > 0;) {
            size_t size = (size_t)small->dims[axis], whole = (size_t)large->dims[axis];
            source += (rest % size + (keeps_end ? whole - size : 0)) * stride;
            stride *= whole;
            rest /= size;
        }
        memcpy((uint8_t *)tensor_data(small) + i * width, large->payload.data + source * width,
               width);
    }
}

/* NULL if it stays as it is. */
static const Tensor *crop_tensor(Arena *arena, const Tensor *tensor, Crop crop)
{
    if (tensor->state != TENSOR_SOUND || element_bits(tensor->type) < 8 || tensor->rank > MAX_RANK)
        return NULL;
    int64_t dims[MAX_RANK];
    bool is_changed = false;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        dims[axis] = cropped_size(crop, tensor->dims[axis], axis);
        is_changed |= dims[axis] != tensor->dims[axis];
    }
    Tensor *small = is_changed ? tensor_new(arena, tensor->type, tensor->rank, dims) : NULL;
    if (small)
        copy_corner(small, tensor, crop.keeps_end);
    return small;
}

/* Such as Reshape's target, or Split's sizes. */
static const Tensor *crop_setting(Arena *arena, const Tensor *tensor, Crop crop)
{
    Tensor *small = tensor->type == ELEMENT_INT64 && tensor_is_readable(tensor)
                        ? tensor_new(arena, tensor->type, tensor->rank, tensor->dims)
                        : NULL;
    for (size_t i = 0; small && i < tensor->count; i++) {
        int64_t size = tensor_int(tensor, i);
        tensor_set_int(small, i, size >= INT32_MAX ? size : cropped_size(crop, size, i));
    }
    return small;
}

static bool crop_sources(Reproducer *reproducer, Crop crop)
{
    Arena *arena = &reproducer->model->arena;
    ValueList sources = reproducer_sources(arena, reproducer);
    bool is_changed = false;
    for (size_t i = 0; i < sources.count; i++) {
        const Tensor *tensor = reproducer_tensor(reproducer, sources.items[i]);
        bool is_setting = reproducer_is_setting(reproducer, sources.items[i]);
        tensor = is_setting ? crop_setting(arena, tensor, crop) : crop_tensor(arena, tensor, crop);
        reproducer_set_tensor(reproducer, sources.items[i], tensor);
        is_changed |= tensor && !is_setting;
    }
    FOR_EACH_NODE_DEEP(node, reproducer->model->graph) {
        int64_t groups = node_int(node, "group", 1);
        if (cropped_size(crop, groups, 0) != groups)
            node_set_int(node, "group", cropped_size(crop, groups, 0));
    }
    return is_changed;
}

static void forget_shapes(PortList *ports, Arena *arena)
{
    for (size_t i = 0; i < ports->count; i++) {
        const Type *type = ports->items[i].type;
        /* A loop's counter and condition must keep their shapes. */
        if (type && type->kind == TYPE_TENSOR && type->element != ELEMENT_BOOL && type->rank > 0)
            port_set_type(&ports->items[i], type_unranked(arena, type->element));
    }
}

/* Free sizes stay free, since that may be what a tool fails on. */
static void follow_tensor(Port *port, Arena *arena, const Tensor *tensor)
{
    Type *type = tensor && port->type && port->type->rank == tensor->rank
                     ? type_copy(arena, port->type)
                     : NULL;
    for (size_t axis = 0; type && axis < type->rank; axis++)
        if (type->dims[axis].has_value && type->dims[axis].value >= 0)
            type->dims[axis].value = tensor->dims[axis];
    if (type)
        port_set_type(port, type);
}

static void follow_sources(Reproducer *reproducer)
{
    Model *model = reproducer->model;
    for (size_t id = 0; id < model->values.count; id++)
        value_declare(model->values.items[id], NULL);
    GraphList graphs = graph_list_deep(&model->arena, model->graph);
    for (size_t i = 0; i < graphs.count; i++) {
        forget_shapes(&graphs.items[i]->outputs, &model->arena);
        if (graphs.items[i]->owner)
            forget_shapes(&graphs.items[i]->inputs, &model->arena);
    }
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        Port *port = &model->graph->inputs.items[i];
        follow_tensor(port, &model->arena, reproducer_tensor(reproducer, port->value));
    }
}

/* A size that is the product of others, as 6400 is of 80 and 80, is left for the node to find. */
static void free_largest_size(Model *model, const Node *reshape)
{
    const Tensor *target = value_constant(node_input(reshape, 1));
    if (!target || target->count == 0)
        return;
    size_t largest = 0;
    for (size_t i = 0; i < target->count; i++) {
        if (tensor_int(target, i) < 0)
            return;
        largest = tensor_int(target, i) >= tensor_int(target, largest) ? i : largest;
    }
    Tensor *freed = tensor_copy(&model->arena, target);
    if (freed) {
        tensor_set_int(freed, largest, -1);
        value_set_initializer(reshape->inputs[1], freed);
    }
}

static Status crop_and_infer(bool *is_sound, Facts **facts, Reproducer *reproducer, Crop crop,
                             Error *error)
{
    Model *model = reproducer->model;
    TRY(facts_refresh(facts, model, error));
    size_t allowed = facts_notes(*facts)->conflicts.count;
    if (!crop_sources(reproducer, crop))
        return model_status(model, error);
    follow_sources(reproducer);
    TRY(model_status(model, error));
    TRY(facts_refresh(facts, model, error));
    const Notes *notes = facts_notes(*facts);
    for (size_t i = 0; notes->conflicts.count > allowed && i < notes->conflicts.count; i++)
        if (node_is(notes->conflicts.items[i].node, "Reshape"))
            free_largest_size(model, notes->conflicts.items[i].node);
    TRY(facts_refresh(facts, model, error));
    *is_sound = facts_notes(*facts)->conflicts.count <= allowed;
    for (size_t i = 0; i < model->graph->outputs.count; i++) {
        Port *port = &model->graph->outputs.items[i];
        const Fact *fact = fact_of(*facts, port->value);
        if (fact_is_complete(fact))
            port_set_type(port, fact_to_type(&model->arena, fact));
    }
    return model_status(model, error);
}

Status reproducer_crop(bool *is_sound, Reproducer *reproducer, Crop crop, Error *error)
{
    *is_sound = false;
    Facts *facts = NULL;
    Status status = crop_and_infer(is_sound, &facts, reproducer, crop, error);
    facts_free(facts);
    return status;
}
