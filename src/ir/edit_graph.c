#include "ir/edit.h"

Graph *graph_new(Model *model, const char *name)
{
    Graph *graph = ARENA_NEW(&model->arena, Graph);
    if (graph) {
        graph->model = model;
        graph->name = arena_strdup(&model->arena, name);
    }
    return graph;
}

static bool add_port(Graph *graph, PortList *ports, Value *value, const Type *type)
{
    size_t count = ports->count;
    VECTOR_PUSH(&graph->model->arena, ports, (Port){.value = value, .type = type});
    graph->model->edits++;
    return ports->count > count;
}

void graph_add_input(Graph *graph, Value *value, const Type *type)
{
    if (graph && value && add_port(graph, &graph->inputs, value, type))
        value->is_input = true;
}

void graph_add_output(Graph *graph, Value *value, const Type *type)
{
    if (graph && value && add_port(graph, &graph->outputs, value, type))
        value->output_count++;
}

void graph_set_output(Graph *graph, size_t index, Value *value)
{
    if (!graph || !value)
        return;
    Port *port = &graph->outputs.items[index];
    port->value->output_count--;
    port->value = value;
    value->output_count++;
    graph->model->edits++;
}

void graph_remove_input(Graph *graph, size_t index)
{
    if (!graph)
        return;
    graph->inputs.items[index].value->is_input = false;
    VECTOR_REMOVE(&graph->inputs, index);
    graph->model->edits++;
}

void graph_remove_output(Graph *graph, size_t index)
{
    if (!graph)
        return;
    graph->outputs.items[index].value->output_count--;
    VECTOR_REMOVE(&graph->outputs, index);
    graph->model->edits++;
}

void port_set_type(Port *port, const Type *type)
{
    if (!port)
        return;
    port->type = type;
    port->value->graph->model->edits++;
}
