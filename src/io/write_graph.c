#include <stdlib.h>

#include "io/writer.h"
#include "ir/query.h"

static char **write_names(Writer *writer, Value *const *values, size_t count)
{
    char **names = ARENA_ARRAY(&writer->arena, char *, count);
    for (size_t i = 0; names && i < count; i++)
        names[i] = (char *)(values[i] ? values[i]->name : "");
    return names;
}

static Onnx__NodeProto *write_node(Writer *writer, const Node *node)
{
    Onnx__NodeProto *proto = message_from(writer, &onnx__node_proto__descriptor, node->origin);
    if (!proto)
        return NULL;
    set_string(&proto->name, node->name);
    set_string(&proto->op_type, node->op_type);
    set_domain(&proto->domain, node->domain);
    proto->n_input = node->input_count;
    proto->input = write_names(writer, node->inputs, node->input_count);
    proto->n_output = node->output_count;
    proto->output = write_names(writer, node->outputs, node->output_count);
    proto->n_attribute = node->attributes.count;
    proto->attribute = ARENA_ARRAY(&writer->arena, Onnx__AttributeProto *, proto->n_attribute);
    for (size_t i = 0; proto->attribute && i < proto->n_attribute; i++)
        proto->attribute[i] = write_attribute(writer, &node->attributes.items[i]);
    return proto;
}

Onnx__NodeProto **write_nodes(Writer *writer, const Graph *graph)
{
    Onnx__NodeProto **nodes = ARENA_ARRAY(&writer->arena, Onnx__NodeProto *, graph->node_count);
    size_t count = 0;
    for (const Node *node = graph->first; nodes && node; node = node->next)
        nodes[count++] = write_node(writer, node);
    return nodes;
}

static Onnx__ValueInfoProto *write_port(Writer *writer, const Port *port)
{
    Onnx__ValueInfoProto *proto =
        message_from(writer, &onnx__value_info_proto__descriptor, port->origin);
    if (proto) {
        set_string(&proto->name, port->value->name);
        proto->type = write_type(writer, port->type);
    }
    return proto;
}

static Onnx__ValueInfoProto **write_ports(Writer *writer, const PortList *ports)
{
    Onnx__ValueInfoProto **protos =
        ARENA_ARRAY(&writer->arena, Onnx__ValueInfoProto *, ports->count);
    for (size_t i = 0; protos && i < ports->count; i++)
        protos[i] = write_port(writer, &ports->items[i]);
    return protos;
}

static void write_initializers(Writer *writer, Onnx__GraphProto *proto, const Graph *graph)
{
    VECTOR(Onnx__TensorProto *) dense = {0};
    VECTOR(Onnx__SparseTensorProto *) sparse = {0};
    FOR_EACH_INITIALIZER(value, graph) {
        const Tensor *tensor = value->initializer;
        if (tensor->state == TENSOR_SPARSE)
            VECTOR_PUSH(&writer->arena, &sparse, write_sparse_tensor(writer, tensor, value));
        else
            VECTOR_PUSH(&writer->arena, &dense, write_tensor(writer, tensor, value));
    }
    proto->n_initializer = dense.count;
    proto->initializer = dense.items;
    proto->n_sparse_initializer = sparse.count;
    proto->sparse_initializer = sparse.items;
}

static void note_declared(PortList *declared, Arena *arena, Value *value)
{
    if (value && value->declared)
        VECTOR_PUSH(arena, declared, (Port){value, value->declared, value->origin});
}

static int by_declared_order(const void *left, const void *right)
{
    size_t a = ((const Port *)left)->value->declared_order;
    size_t b = ((const Port *)right)->value->declared_order;
    return (a > b) - (a < b);
}

static void write_declarations(Writer *writer, Onnx__GraphProto *proto, const Graph *graph)
{
    PortList declared = {0};
    for (size_t i = 0; i < graph->inputs.count; i++)
        note_declared(&declared, &writer->arena, graph->inputs.items[i].value);
    FOR_EACH_INITIALIZER(value, graph)
        note_declared(&declared, &writer->arena, value->is_input ? NULL : value);
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->output_count; i++)
            note_declared(&declared, &writer->arena, node->outputs[i]);
    if (declared.count > 1)
        qsort(declared.items, declared.count, sizeof *declared.items, by_declared_order);

    VECTOR(Onnx__ValueInfoProto *) infos = {0};
    for (size_t i = 0; i < declared.count; i++)
        VECTOR_PUSH(&writer->arena, &infos, write_port(writer, &declared.items[i]));
    for (size_t i = 0; i < graph->stray_declarations.count; i++)
        VECTOR_PUSH(&writer->arena, &infos, (void *)graph->stray_declarations.items[i]);
    proto->n_value_info = infos.count;
    proto->value_info = infos.items;
}

Onnx__GraphProto *write_graph(Writer *writer, const Graph *graph)
{
    Onnx__GraphProto *proto = message_from(writer, &onnx__graph_proto__descriptor, graph->origin);
    if (!proto)
        return NULL;
    set_string(&proto->name, graph->name);
    proto->n_node = graph->node_count;
    proto->node = write_nodes(writer, graph);
    proto->n_input = graph->inputs.count;
    proto->input = write_ports(writer, &graph->inputs);
    proto->n_output = graph->outputs.count;
    proto->output = write_ports(writer, &graph->outputs);
    write_initializers(writer, proto, graph);
    write_declarations(writer, proto, graph);
    return proto;
}
