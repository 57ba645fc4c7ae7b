#include "ir/edit.h"
#include "ir/names.h"

Value *value_new(Graph *graph, const char *name)
{
    if (!graph)
        return NULL;
    Model *model = graph->model;
    Value *value = ARENA_NEW(&model->arena, Value);
    if (!value)
        return NULL;
    value->id = model->values.count;
    value->graph = graph;
    VECTOR_PUSH(&model->arena, &model->values, value);
    if (model->values.count == value->id)
        return NULL;
    value_rename(value, name);
    return value;
}

void value_rename(Value *value, const char *name)
{
    if (!value)
        return;
    Model *model = value->graph->model;
    value->name = arena_strdup(&model->arena, name);
    names_note(model, &model->value_names, value->name);
    model->edits++;
}

void value_declare(Value *value, const Type *type)
{
    if (!value)
        return;
    Model *model = value->graph->model;
    if (type && value->declared_order == 0)
        value->declared_order = ++model->declarations;
    if (!type)
        value->declared_order = 0;
    value->declared = type;
    model->edits++;
}

static void link_initializer(Value *value)
{
    Graph *graph = value->graph;
    value->previous = graph->last_initializer;
    value->next = NULL;
    *(value->previous ? &value->previous->next : &graph->first_initializer) = value;
    graph->last_initializer = value;
}

static void unlink_initializer(Value *value)
{
    Graph *graph = value->graph;
    *(value->previous ? &value->previous->next : &graph->first_initializer) = value->next;
    *(value->next ? &value->next->previous : &graph->last_initializer) = value->previous;
}

void value_set_initializer(Value *value, const Tensor *tensor)
{
    if (!value)
        return;
    if (tensor && !value->initializer)
        link_initializer(value);
    else if (!tensor && value->initializer)
        unlink_initializer(value);
    value->initializer = tensor;
    value->graph->model->edits++;
}

void value_move(Value *value, Graph *graph)
{
    if (!value || !graph)
        return;
    const Tensor *initializer = value->initializer;
    value_set_initializer(value, NULL);
    value->graph = graph;
    value_set_initializer(value, initializer);
}

void value_remove(Value *value)
{
    if (!value)
        return;
    value_set_initializer(value, NULL);
    value->is_removed = true;
}

void value_replace_uses_except(Value *old, Value *value, const Node *except)
{
    if (!old || !value || old == value)
        return;
    for (Use *use = old->uses, *next; use; use = next) {
        next = use->next;
        if (use->node != except)
            node_set_input(use->node, use->index, value);
    }
}

void value_replace_uses(Value *old, Value *value)
{
    value_replace_uses_except(old, value, NULL);
}
