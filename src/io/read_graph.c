/*
 * Names become pointers in two rounds, so that an unsorted or cyclic graph loads: the first makes
 * every value, and the second binds the nodes' inputs. Where a name is defined twice, a reader
 * gets the latest definition before it.
 */
#include "io/reader.h"
#include "ir/attribute.h"
#include "ir/edit.h"

struct Scope {
    Graph *graph;
    Table values;
    Table pending; /* node outputs, also those that the second round has not reached */
    bool has_pending;
    Scope *outer;
};

static void bind(Reader *reader, Table *table, Value *value)
{
    if (value)
        table_put(table, &reader->scratch, value->name, value);
}

static Value *define(Reader *reader, const char *name)
{
    Value *value = value_new(reader->scope->graph, name);
    bind(reader, &reader->scope->values, value);
    return value;
}

/* Only a read that nothing earlier satisfies needs the table, and sound graphs have none. */
static void index_pending(Reader *reader, Scope *scope)
{
    scope->has_pending = true;
    for (const Node *node = scope->graph->last; node; node = node->previous)
        for (size_t i = 0; i < node->output_count; i++)
            bind(reader, &scope->pending, node->outputs[i]);
}

/* What is defined by now, here or outside, comes before what is only defined later. */
static Value *resolve(Reader *reader, const char *name)
{
    Value *value = NULL;
    for (const Scope *scope = reader->scope; scope && !value; scope = scope->outer)
        value = table_get(&scope->values, name);
    for (Scope *scope = reader->scope; scope && !value; scope = scope->outer) {
        if (!scope->has_pending)
            index_pending(reader, scope);
        value = table_get(&scope->pending, name);
    }
    return value ? value : define(reader, name);
}

static Status reader_status(const Reader *reader, Error *error)
{
    TRY(arena_status(&reader->scratch, error));
    return arena_status(reader->arena, error);
}

static Status add_node(Reader *reader, const Onnx__NodeProto *proto, Error *error)
{
    Graph *graph = reader->scope->graph;
    Node *node = node_new(graph, NULL, or_empty(proto->op_type));
    if (!node)
        return fail_memory(error);
    node->name = or_empty(proto->name);
    node->domain = plain_domain(proto->domain);
    node->overload = read_newer_string(reader->arena, &proto->base, NODE_OVERLOAD_FIELD);
    node->position = (ptrdiff_t)graph->node_count - 1;
    node->origin = proto;
    for (size_t i = 0; i < proto->n_output; i++)
        node_set_output(node, i, *proto->output[i] ? value_new(graph, proto->output[i]) : NULL);
    return reader_status(reader, error);
}

static Status connect_node(Reader *reader, Node *node, Error *error)
{
    const Onnx__NodeProto *proto = node->origin;
    for (size_t i = 0; i < proto->n_input; i++)
        node_set_input(node, i, *proto->input[i] ? resolve(reader, proto->input[i]) : NULL);
    for (size_t i = 0; i < proto->n_attribute; i++) {
        Attribute attribute;
        TRY(read_attribute(&attribute, reader, proto->attribute[i], error));
        node_append_attribute(node, attribute);
    }
    for (size_t i = 0; i < node->output_count; i++)
        bind(reader, &reader->scope->values, node->outputs[i]);
    return reader_status(reader, error);
}

static Status read_nodes(Reader *reader, Onnx__NodeProto *const *nodes, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(add_node(reader, nodes[i], error));
    for (Node *node = reader->scope->graph->first; node; node = node->next)
        TRY(connect_node(reader, node, error));
    return STATUS_OK;
}

static void add_initializer(Reader *reader, const char *name, const Tensor *tensor)
{
    Value *value = table_get(&reader->scope->values, or_empty(name));
    if (!value || value->initializer)
        value = define(reader, or_empty(name));
    value_set_initializer(value, tensor);
}

static Status read_initializers(Reader *reader, const Onnx__GraphProto *proto, Error *error)
{
    const Tensor *tensor;
    for (size_t i = 0; i < proto->n_initializer; i++) {
        TRY(read_tensor(&tensor, reader, proto->initializer[i], error));
        add_initializer(reader, proto->initializer[i]->name, tensor);
    }
    for (size_t i = 0; i < proto->n_sparse_initializer; i++) {
        TRY(read_sparse_tensor(&tensor, reader, proto->sparse_initializer[i], error));
        add_initializer(reader, proto->sparse_initializer[i]->values->name, tensor);
    }
    return reader_status(reader, error);
}

static Status read_port(Reader *reader, const Onnx__ValueInfoProto *proto, bool is_input,
                        Error *error)
{
    Graph *graph = reader->scope->graph;
    const Type *type;
    TRY(read_type(&type, reader->arena, proto->type, error));
    if (is_input)
        graph_add_input(graph, define(reader, or_empty(proto->name)), type);
    else
        graph_add_output(graph, resolve(reader, or_empty(proto->name)), type);
    TRY(reader_status(reader, error));
    PortList *ports = is_input ? &graph->inputs : &graph->outputs;
    ports->items[ports->count - 1].origin = proto;
    return STATUS_OK;
}

static Status read_declaration(Reader *reader, const Onnx__ValueInfoProto *proto, Error *error)
{
    Value *value = table_get(&reader->scope->values, or_empty(proto->name));
    const Type *type;
    TRY(read_type(&type, reader->arena, proto->type, error));
    if (value && type && !value->declared) {
        value_declare(value, type);
        value->origin = proto;
    } else {
        VECTOR_PUSH(reader->arena, &reader->scope->graph->stray_declarations, proto);
    }
    return STATUS_OK;
}

static Status read_contents(Reader *reader, const Onnx__GraphProto *proto, Error *error)
{
    for (size_t i = 0; i < proto->n_input; i++)
        TRY(read_port(reader, proto->input[i], true, error));
    TRY(read_initializers(reader, proto, error));
    TRY(read_nodes(reader, proto->node, proto->n_node, error));
    for (size_t i = 0; i < proto->n_output; i++)
        TRY(read_port(reader, proto->output[i], false, error));
    for (size_t i = 0; i < proto->n_value_info; i++)
        TRY(read_declaration(reader, proto->value_info[i], error));
    return reader_status(reader, error);
}

Status read_graph(Graph **graph, Reader *reader, const Onnx__GraphProto *proto, Error *error)
{
    *graph = graph_new(reader->model, or_empty(proto->name));
    if (!*graph)
        return fail_memory(error);
    (*graph)->origin = proto;
    Scope scope = {.graph = *graph, .outer = reader->scope};
    reader->scope = &scope;
    Status status = read_contents(reader, proto, error);
    reader->scope = scope.outer;
    return status;
}

Status read_function_body(Graph **body, Reader *reader, const Onnx__FunctionProto *proto,
                          Error *error)
{
    *body = graph_new(reader->model, or_empty(proto->name));
    if (!*body)
        return fail_memory(error);
    Scope scope = {.graph = *body};
    reader->scope = &scope;
    for (size_t i = 0; i < proto->n_input; i++)
        graph_add_input(*body, define(reader, proto->input[i]), NULL);
    Status status = read_nodes(reader, proto->node, proto->n_node, error);
    for (size_t i = 0; status == STATUS_OK && i < proto->n_output; i++)
        graph_add_output(*body, resolve(reader, proto->output[i]), NULL);
    reader->scope = NULL;
    return status == STATUS_OK ? reader_status(reader, error) : status;
}
