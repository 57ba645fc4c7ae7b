#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"
#include "passes/prepare/prepare.h"

static bool is_half(const Type *type)
{
    return type && type->kind == TYPE_TENSOR && type->element == ELEMENT_FLOAT16;
}

static bool is_half_tensor(const Tensor *tensor)
{
    return tensor_is_readable(tensor) && tensor->type == ELEMENT_FLOAT16;
}

/* It may take only the types that it was given, and nothing tells what it makes of others. */
static bool keeps_its_types(const Node *node)
{
    return node && (node_is_plugin(node) ||
                    (node->domain[0] && !same_string(node->domain, MICROSOFT_DOMAIN)));
}

/* Whether Casts before it are enough to leave it as it is. */
static bool can_be_bypassed(const Facts *facts, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (input && !keeps_its_types(input->producer) && !fact_of(facts, input)->element)
            return false;
    }
    for (size_t i = 0; i < node->output_count; i++) {
        if (!node->outputs[i])
            continue;
        FOR_EACH_USE(use, node->outputs[i])
            if (!keeps_its_types(use->node))
                return false;
    }
    return !node->graph->owner && node->subgraphs.count == 0;
}

static bool has_half_weights(const Model *model)
{
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (node_is_weighted(node) && is_half_tensor(value_constant(node_input(node, 1))))
            return true;
    return false;
}

static bool can_widen(const Model *model, const Facts *facts)
{
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (keeps_its_types(node) && !can_be_bypassed(facts, node))
            return false;
    return true;
}

static const Tensor *widened_tensor(Model *model, const Tensor *half)
{
    Tensor *wide = tensor_new(&model->arena, ELEMENT_FLOAT, half->rank, half->dims);
    if (wide)
        tensor_read_floats(tensor_data(wide), half, 0, half->count);
    tensor_release(half, 0, half->count);
    return wide;
}

static void widen_ports(Model *model, PortList *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        Port *port = &ports->items[i];
        Type *wide = is_half(port->type) ? type_copy(&model->arena, port->type) : NULL;
        if (!wide)
            continue;
        wide->element = ELEMENT_FLOAT;
        port_set_type(port, wide);
    }
}

static void widen_node(Model *model, Node *node)
{
    static const char *const type_attributes[] = {"to", "dtype", "output_dtype"};
    for (size_t i = 0; i < COUNT_OF(type_attributes); i++)
        if (node_int(node, type_attributes[i], 0) == ELEMENT_FLOAT16)
            node_set_int(node, type_attributes[i], ELEMENT_FLOAT);
    if (is_half_tensor(node_tensor(node, "value")))
        node_set_tensor(node, "value", widened_tensor(model, node_tensor(node, "value")));
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && is_half(node->outputs[i]->declared))
            value_declare(node->outputs[i], NULL);
}

static void widen_graph(Model *model, Graph *graph)
{
    FOR_EACH_INITIALIZER(value, graph) {
        if (!is_half_tensor(value->initializer) || (!graph->owner && value_is_output(value)))
            continue;
        value_set_initializer(value, widened_tensor(model, value->initializer));
        value_declare(value, NULL);
    }
    FOR_EACH_NODE(node, graph)
        if (!keeps_its_types(node))
            widen_node(model, node);
    if (graph->owner) {
        widen_ports(model, &graph->inputs);
        widen_ports(model, &graph->outputs);
    }
}

static void narrow_inputs(const Facts *facts, Node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        if (!input || keeps_its_types(input->producer) ||
            fact_of(facts, input)->element != ELEMENT_FLOAT16)
            continue;
        Builder builder = builder_before(node);
        Value *half = BUILD(&builder, "Cast", input);
        node_set_int(producer_of(half), "to", ELEMENT_FLOAT16);
        node_set_input(node, i, half);
    }
}

static void cast_after(Graph *graph, Value *half)
{
    Builder builder = {graph, graph->first, half->name};
    Value *wide = BUILD(&builder, "Cast", half);
    node_set_int(producer_of(wide), "to", ELEMENT_FLOAT);
    if (wide)
        value_replace_uses_except(half, wide, wide->producer);
}

static void cast_before(Graph *graph, Value *half)
{
    Value *wide = value_new(graph, fresh_value_name(graph->model, "%s_float32", half->name));
    if (!wide)
        return;
    node_set_output(half->producer, half->output_index, wide);
    value_replace_uses(half, wide);
    Node *cast = build_node(&(Builder){graph, NULL, half->name}, "Cast", VALUES(wide));
    node_set_int(cast, "to", ELEMENT_FLOAT16);
    node_set_output(cast, 0, half);
}

static Status widen(PassContext *context, Error *error)
{
    Model *model = context->model;
    Graph *top = model->graph;
    if (!has_half_weights(model))
        return STATUS_OK;
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    if (!can_widen(model, facts))
        return STATUS_OK;
    GraphList graphs = graph_list_deep(&context->scratch, top);
    for (size_t i = 0; i < graphs.count; i++)
        widen_graph(model, graphs.items[i]);
    FOR_EACH_NODE(node, top)
        if (keeps_its_types(node))
            narrow_inputs(facts, node);
    for (size_t i = 0; i < top->outputs.count; i++) {
        const Port *port = &top->outputs.items[i];
        if (keeps_its_types(port->value->producer))
            continue;
        if (is_half(port->type) && ports_find(&top->outputs, port->value) == port &&
            port->value->producer)
            cast_before(top, port->value);
        else if (is_half(port->type) && port->value->initializer && port->value->uses)
            cast_after(top, port->value);
    }
    for (size_t i = 0; i < top->inputs.count; i++)
        if (is_half(top->inputs.items[i].type))
            cast_after(top, top->inputs.items[i].value);
    pass_report(context, "widened float16 to float32, but for the inputs and outputs");
    return STATUS_OK;
}

const Pass widen_pass = {
    .name = "widen",
    .summary = "compute in float32 what the model has in float16",
    .run = widen,
};
