#include "passes/rewrite.h"

#include "infer/signature.h"

bool node_is_plain(const Node *node)
{
    return node_output(node, 0) && node->subgraphs.count == 0 && op_find(node) &&
           !node_opset_is_newer(node) && !node_breaks_signature(NULL, node, NULL);
}

bool value_can_forward(const Value *old, const Value *value)
{
    return !value_is_output(old) ||
           (value->producer && value->graph == old->graph && !value_is_output(value));
}

void value_forward(Value *old, Value *value)
{
    if (!value_is_output(old)) {
        value_replace_uses(old, value);
        return;
    }
    node_set_output(value->producer, value->output_index, old);
    value_replace_uses(value, old);
    value_remove(value);
}

void node_bypass(Node *node, Value *value)
{
    if (!value_can_forward(node->outputs[0], value)) {
        for (size_t i = 1; i < node->output_count; i++) {
            Value *unread = node->outputs[i];
            node_set_output(node, i, NULL);
            value_remove(unread);
        }
        node_become(node, "Identity", VALUES(value));
        return;
    }
    value_forward(node->outputs[0], value);
    node_remove(node);
}

void node_merge_into_producer(Node *node, size_t index)
{
    Value *between = node->inputs[index];
    node_set_output(between->producer, between->output_index, node->outputs[0]);
    node_remove(node);
    value_remove(between);
}

void node_become(Node *node, const char *op_type, Value *const *inputs, size_t count)
{
    node_set_operator(node, "", op_type);
    while (node->attributes.count > 0)
        node_remove_attribute(node, node->attributes.items[0].name);
    for (size_t i = 0; i < MAX(count, node->input_count); i++)
        node_set_input(node, i, i < count ? inputs[i] : NULL);
    node_trim(node);
}

/* ONNX's inference finds no type for a subgraph's output that no node makes. */
static void declare_output(const Value *value)
{
    const Tensor *tensor = value->initializer;
    Graph *graph = value->graph;
    for (size_t i = 0; tensor && value_is_output(value) && i < graph->outputs.count; i++) {
        Port *port = &graph->outputs.items[i];
        if (port->value == value && (!port->type || port->type->element == ELEMENT_UNDEFINED))
            port_set_type(
                port, type_tensor(&graph->model->arena, tensor->type, tensor->rank, tensor->dims));
    }
}

void node_become_constants(Node *node, const Tensor *const *tensors)
{
    for (size_t i = 0; i < node->output_count; i++) {
        Value *value = node->outputs[i];
        if (!value || !value_is_read(value))
            continue;
        node_set_output(node, i, NULL);
        value_declare(value, NULL);
        value_set_initializer(value, tensors[i]);
        declare_output(value);
    }
    node_remove(node);
}

void node_repoint(Node *node, size_t index, Value *value)
{
    Value *former = node_input(node, index);
    node_set_input(node, index, value);
    if (former && former->producer && former->producer->output_count == 1 && !value_is_read(former))
        node_remove(former->producer);
}

void node_set_constant(Node *node, size_t index, const char *role, const Tensor *tensor)
{
    Value *former = node_input(node, index);
    Builder builder = builder_before(node);
    Value *value = build_constant(&builder, role, tensor);
    if (!value)
        return;
    node_set_input(node, index, value);
    /* People know a weight by its name. */
    if (value_constant(former) && !former->is_input && !value_is_read(former) &&
        former->graph == value->graph) {
        value_remove(former);
        value_rename(value, former->name);
    }
}

void node_set_constant_ints(Node *node, size_t index, const char *role, const int64_t *values,
                            size_t count)
{
    node_set_constant(node, index, role, tensor_of_ints(&node->graph->model->arena, values, count));
}

Node *node_feeder(const Node *node, size_t index)
{
    const Value *value = node_input(node, index);
    bool is_first_output = value && value->producer && value->output_index == 0;
    return is_first_output && node_input(value->producer, 0) ? value->producer : NULL;
}

Node *node_private_feeder(const Node *node, size_t index)
{
    Node *feeder = node_feeder(node, index);
    bool is_private =
        feeder && feeder->graph == node->graph && value_only_user(node->inputs[index]);
    return is_private ? feeder : NULL;
}

bool axis_normalize(int64_t *axis, size_t rank)
{
    if (*axis < 0)
        *axis += (int64_t)rank;
    return *axis >= 0 && *axis < (int64_t)rank;
}

bool node_axes_mask(uint64_t *mask, const Facts *facts, const Node *node, size_t rank)
{
    IntOperand axes = int_operand(facts, node, 1, "axes");
    if (!axes.is_known || axes.count == 0)
        return false;
    *mask = 0;
    for (size_t i = 0; i < axes.count; i++) {
        int64_t axis = axes.items[i];
        if (!axis_normalize(&axis, rank) || axis >= MAX_RANK || (*mask >> axis & 1))
            return false;
        *mask |= (uint64_t)1 << axis;
    }
    return true;
}

bool split_list_sizes(const Facts *facts, Node *split)
{
    int64_t count = (int64_t)split->output_count;
    Tensor *sizes = tensor_new(&split->graph->model->arena, ELEMENT_INT64, 1, &count);
    for (size_t i = 0, axis; sizes && i < split->output_count; i++) {
        const Fact *part = fact_of(facts, split->outputs[i]);
        int64_t size;
        if (!fact_axis(&axis, part, node_int(split, "axis", 0)) ||
            !expr_number(&size, part->dims[axis]))
            return false;
        tensor_set_int(sizes, i, size);
    }
    node_set_constant(split, 1, "split", sizes);
    node_remove_attribute(split, "num_outputs");
    return true;
}
