#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"

static void link_node(Node *node, Graph *graph, Node *before)
{
    node->graph = graph;
    node->next = before;
    node->previous = before ? before->previous : graph->last;
    *(node->previous ? &node->previous->next : &graph->first) = node;
    *(before ? &before->previous : &graph->last) = node;
    graph->node_count++;
    graph->model->edits++;
}

static void unlink_node(Node *node)
{
    Graph *graph = node->graph;
    *(node->previous ? &node->previous->next : &graph->first) = node->next;
    *(node->next ? &node->next->previous : &graph->last) = node->previous;
    graph->node_count--;
    graph->model->edits++;
}

Node *node_new(Graph *graph, Node *before, const char *op_type)
{
    if (!graph)
        return NULL;
    Model *model = graph->model;
    Node *node = ARENA_NEW(&model->arena, Node);
    if (!node)
        return NULL;
    node->id = model->nodes.count;
    VECTOR_PUSH(&model->arena, &model->nodes, node);
    if (model->nodes.count == node->id)
        return NULL;
    node->op_type = arena_strdup(&model->arena, op_type);
    node->domain = node->overload = node->name = "";
    node->position = -1;
    link_node(node, graph, before && before->is_removed ? node_next(before) : before);
    return node;
}

void node_rename(Node *node, const char *name)
{
    if (!node)
        return;
    Model *model = node->graph->model;
    node->name = arena_strdup(&model->arena, name);
    names_note(model, &model->node_names, node->name);
    model->edits++;
}

void node_set_operator(Node *node, const char *domain, const char *op_type)
{
    if (!node)
        return;
    Model *model = node->graph->model;
    node->domain = arena_strdup(&model->arena, domain);
    node->op_type = arena_strdup(&model->arena, op_type);
    node->overload = "";
    model->edits++;
}

/* A value's uses are in the order of their making; the first one's `previous` is the last. */
static void link_use(Node *node, size_t index)
{
    Value *value = node->inputs[index];
    Use *use = &node->input_uses[index];
    if (!value)
        return;
    *use = (Use){.node = node, .index = index, .previous = use};
    if (value->uses) {
        use->previous = value->uses->previous;
        use->previous->next = use;
        value->uses->previous = use;
    } else {
        value->uses = use;
    }
    value->use_count++;
}

static void unlink_use(Node *node, size_t index)
{
    Value *value = node->inputs[index];
    Use *use = &node->input_uses[index];
    if (!value)
        return;
    (use->next ? use->next : value->uses)->previous = use->previous;
    *(use == value->uses ? &value->uses : &use->previous->next) = use->next;
    value->use_count--;
}

static bool reserve_inputs(Node *node, size_t count)
{
    if (count <= node->input_capacity)
        return true;
    Arena *arena = &node->graph->model->arena;
    size_t capacity = MAX(count, 2 * node->input_capacity);
    Value **inputs = ARENA_ARRAY(arena, Value *, capacity);
    Use *uses = ARENA_ARRAY(arena, Use, capacity);
    if (!inputs || !uses)
        return false;
    for (size_t i = 0; i < node->input_count; i++) {
        inputs[i] = node->inputs[i];
        unlink_use(node, i);
    }
    node->inputs = inputs;
    node->input_uses = uses;
    node->input_capacity = capacity;
    for (size_t i = 0; i < node->input_count; i++)
        link_use(node, i);
    return true;
}

void node_set_input(Node *node, size_t index, Value *value)
{
    if (!node || !reserve_inputs(node, index + 1))
        return;
    node->input_count = MAX(node->input_count, index + 1);
    unlink_use(node, index);
    node->inputs[index] = value;
    link_use(node, index);
    node->graph->model->edits++;
}

void node_add_input(Node *node, Value *value)
{
    if (node)
        node_set_input(node, node->input_count, value);
}

void node_insert_input(Node *node, size_t index, Value *value)
{
    for (size_t i = node ? node->input_count : 0; i > index; i--)
        node_set_input(node, i, node_input(node, i - 1));
    node_set_input(node, index, value);
}

void node_remove_input(Node *node, size_t index)
{
    if (!node || index >= node->input_count)
        return;
    for (size_t i = index; i < node->input_count; i++)
        node_set_input(node, i, node_input(node, i + 1));
    node->input_count--;
}

static bool reserve_outputs(Node *node, size_t count)
{
    if (count <= node->output_capacity)
        return true;
    size_t capacity = MAX(count, 2 * node->output_capacity);
    Value **outputs = ARENA_ARRAY(&node->graph->model->arena, Value *, capacity);
    if (!outputs)
        return false;
    for (size_t i = 0; i < node->output_count; i++)
        outputs[i] = node->outputs[i];
    node->outputs = outputs;
    node->output_capacity = capacity;
    return true;
}

static void disown(Value *value)
{
    if (value && value->producer) {
        value->producer->outputs[value->output_index] = NULL;
        value->producer = NULL;
    }
}

void node_set_output(Node *node, size_t index, Value *value)
{
    if (!node || !reserve_outputs(node, index + 1))
        return;
    node->output_count = MAX(node->output_count, index + 1);
    disown(node->outputs[index]);
    disown(value);
    node->outputs[index] = value;
    if (value) {
        value_set_initializer(value, NULL);
        value->graph = node->graph;
        value->producer = node;
        value->output_index = index;
    }
    node->graph->model->edits++;
}

void node_trim(Node *node)
{
    if (!node)
        return;
    for (; node->input_count > 0 && !node->inputs[node->input_count - 1]; node->input_count--)
        node->graph->model->edits++;
    for (; node->output_count > 0 && !node->outputs[node->output_count - 1]; node->output_count--)
        node->graph->model->edits++;
}

void node_move(Node *node, Graph *graph, Node *before)
{
    if (!node || !graph || node == before)
        return;
    unlink_node(node);
    link_node(node, graph, before);
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            node->outputs[i]->graph = graph;
}

/* Something outside may still read a value of a subgraph that is being inlined. */
static void remove_if_unread(Value *value)
{
    if (value && !value_is_read(value))
        value_remove(value);
}

static void empty_graph(Graph *graph)
{
    while (graph->outputs.count > 0)
        graph_remove_output(graph, graph->outputs.count - 1);
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->input_count; i++)
            node_set_input(node, i, NULL);
    while (graph->last)
        node_remove(graph->last);
    FOR_EACH_INITIALIZER(value, graph)
        remove_if_unread(value);
    while (graph->inputs.count > 0) {
        Value *value = graph->inputs.items[graph->inputs.count - 1].value;
        graph_remove_input(graph, graph->inputs.count - 1);
        remove_if_unread(value);
    }
}

void node_remove(Node *node)
{
    if (!node || node->is_removed)
        return;
    for (size_t i = 0; i < node->subgraphs.count; i++)
        empty_graph(node->subgraphs.items[i]);
    for (size_t i = 0; i < node->input_count; i++)
        node_set_input(node, i, NULL);
    for (size_t i = 0; i < node->output_count; i++) {
        Value *value = node->outputs[i];
        disown(value);
        remove_if_unread(value);
    }
    unlink_node(node);
    node->is_removed = true;
}
