#include "ir/build.h"

#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"

Builder builder_before(Node *node)
{
    return node ? (Builder){node->graph, node, node_label(node)} : (Builder){0};
}

Builder builder_after(Node *node)
{
    return node ? (Builder){node->graph, node_next(node), node_label(node)} : (Builder){0};
}

static const char *stem_of(const Builder *builder)
{
    return builder->stem ? builder->stem : "";
}

static const char *separator_of(const Builder *builder)
{
    return *stem_of(builder) ? "_" : "";
}

Node *build_node(const Builder *builder, const char *op_type, Value *const *inputs, size_t count)
{
    Node *node = node_new(builder->graph, builder->before, op_type);
    if (!node)
        return NULL;
    node_rename(node, fresh_node_name(node->graph->model, "%s%s%s", stem_of(builder),
                                      separator_of(builder), op_type));
    for (size_t i = count; i-- > 0;)
        node_set_input(node, i, inputs[i]);
    return node;
}

Value *build_output(Node *node)
{
    if (!node)
        return NULL;
    size_t index = node->output_count;
    const char *name = fresh_value_name(node->graph->model, "%s_output_%zu", node->name, index);
    Value *value = value_new(node->graph, name);
    node_set_output(node, index, value);
    return value && value->producer ? value : NULL;
}

Value *build_value(const Builder *builder, const char *op_type, Value *const *inputs, size_t count)
{
    return build_output(build_node(builder, op_type, inputs, count));
}

Value *build_constant(const Builder *builder, const char *role, const Tensor *tensor)
{
    if (!builder->graph || !tensor)
        return NULL;
    Model *model = builder->graph->model;
    Value *value = value_new(builder->graph, fresh_value_name(model, "%s%s%s", stem_of(builder),
                                                              separator_of(builder), role));
    value_set_initializer(value, tensor);
    return value;
}

Value *build_scalar(const Builder *builder, const char *role, ElementType type, double value)
{
    if (!builder->graph)
        return NULL;
    return build_constant(builder, role, tensor_scalar(&builder->graph->model->arena, type, value));
}

Value *build_ints(const Builder *builder, const char *role, const int64_t *values, size_t count)
{
    if (!builder->graph)
        return NULL;
    Arena *arena = &builder->graph->model->arena;
    return build_constant(builder, role, tensor_of_ints(arena, values, count));
}

Value *build_cast(const Builder *builder, Value *value, ElementType type)
{
    Value *result = BUILD(builder, "Cast", value);
    node_set_int(producer_of(result), "to", type);
    return result;
}

Node *build_after(Node *node, size_t index, const char *op_type)
{
    Builder builder = builder_after(node);
    Value *result = node->outputs[index], *inner = BUILD(&builder, op_type, result);
    Node *added = producer_of(inner);
    node_set_output(node, index, inner);
    node_set_input(added, 0, inner);
    node_set_output(added, 0, result);
    return added;
}

void build_cast_after(Node *node, size_t index, ElementType type)
{
    node_set_int(build_after(node, index, "Cast"), "to", type);
}
