#include "passes/device/integer_ports.h"

#include "ir/attribute.h"
#include "ir/names.h"
#include "ir/query.h"
#include "passes/rewrite.h"

enum { PORTS_VERSION = 1 };

static bool is_real(const Port *port)
{
    /* An output's type may be left out. */
    if (!port->type)
        return node_is_dequantize(port->value->producer);
    return element_is_float(port->type->element) && !port->value->initializer;
}

static void retype(Port *port, ElementType element)
{
    Arena *arena = &port->value->graph->model->arena;
    const Type *former = port->type ? port->type : type_unranked(arena, element);
    Type *type = former ? type_copy(arena, former) : NULL;
    if (!type)
        return;
    type->element = element;
    value_declare(port->value, NULL);
    port_set_type(port, type);
}

static Status refuse(const Port *port, const Node *node, Error *error)
{
    if (!node)
        return fail(error, STATUS_UNSUPPORTED, "'%s' cannot be integer: it passes no node",
                    port->value->name);
    return fail(error, STATUS_UNSUPPORTED, "'%s' cannot be integer: %s '%s' needs it in float",
                port->value->name, node->op_type, node_label(node));
}

static Status expose_input(Grid *grid, Port *port, Error *error)
{
    Value *input = port->value;
    Node *quantize = NULL;
    FOR_EACH_USE(use, input) {
        if (node_is(use->node, "Shape"))
            continue;
        if (quantize || !node_is_quantize(use->node) || use->node->graph->owner)
            return refuse(port, use->node, error);
        quantize = use->node;
    }
    if (!quantize || value_is_output(input) || !encoding_grid(grid, output_encoding(quantize)))
        return refuse(port, quantize, error);
    value_replace_uses(quantize->outputs[0], input);
    node_remove(quantize);
    retype(port, grid->type);
    return STATUS_OK;
}

static Status expose_output(Grid *grid, Port *port, Error *error)
{
    Value *output = port->value;
    Node *dequantize = output->producer;
    Value *integers = node_is_dequantize(dequantize) ? dequantize->inputs[0] : NULL;
    if (!integers || !integers->producer || value_is_output(integers) ||
        !encoding_grid(grid, operand_encoding(dequantize, 0)))
        return refuse(port, dequantize, error);
    Model *model = output->graph->model;
    Value *real = value_new(output->graph, fresh_value_name(model, "%s_dequantized", output->name));
    TRY(model_status(model, error));
    value_replace_uses(output, real);
    node_set_output(dequantize, 0, real);
    node_set_output(integers->producer, integers->output_index, output);
    value_replace_uses(integers, output);
    value_remove(integers);
    if (!real->uses)
        node_remove(dequantize);
    retype(port, grid->type);
    return STATUS_OK;
}

void model_dequantize_pixels(Model *model)
{
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        const Port *port = &model->graph->inputs.items[i];
        Node *node = value_only_user(port->value);
        if (node_is(node, "Transpose") && node_output(node, 0))
            node = value_only_user(node->outputs[0]);
        if (!port->type || port->type->element != ELEMENT_UINT8 || !node_is(node, "Cast") ||
            node_int(node, "to", 0) != ELEMENT_FLOAT)
            continue;
        Builder builder = builder_before(node);
        node_become(node, "DequantizeLinear",
                    VALUES(node->inputs[0], build_scalar(&builder, "scale", ELEMENT_FLOAT, 1),
                           build_scalar(&builder, "zero_point", ELEMENT_UINT8, 0)));
    }
}

void json_add_ports(Json *json, json_t *object, const IntegerPorts *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        const IntegerPort *port = &ports->items[i];
        json_t *entry = json_add_object(json, object, port->name);
        json_add_string(json, entry, "type", element_name(port->grid.type));
        json_add_real(json, entry, "scale", port->grid.step);
        json_add_int(json, entry, "zero_point", port->grid.zero_point);
    }
}

static Status record(Model *model, const IntegerPorts *ports, Error *error)
{
    Json json = {0};
    Text text = {0};
    json_add_int(&json, json_root(&json), "version", PORTS_VERSION);
    json_add_ports(&json, json_add_object(&json, json_root(&json), "ports"), ports);
    Status status = json_finish(&text, &json, error);
    if (status == STATUS_OK)
        model_set_metadata(model, PORTS_METADATA_KEY, text_string(&text));
    text_free(&text);
    return status == STATUS_OK ? model_status(model, error) : status;
}

static Status expose(IntegerPorts *ports, Arena *arena, PortList *list, bool is_input, Error *error)
{
    for (size_t i = 0; i < list->count; i++) {
        Port *port = &list->items[i];
        if (!is_real(port))
            continue;
        IntegerPort exposed = {arena_strdup(arena, port->value->name), .is_input = is_input};
        TRY((is_input ? expose_input : expose_output)(&exposed.grid, port, error));
        VECTOR_PUSH(arena, ports, exposed);
    }
    return arena_status(arena, error);
}

Status model_expose_integers(IntegerPorts *ports, Arena *arena, Model *model, Error *error)
{
    *ports = (IntegerPorts){0};
    TRY(expose(ports, arena, &model->graph->inputs, true, error));
    TRY(expose(ports, arena, &model->graph->outputs, false, error));
    FOR_EACH_INITIALIZER(value, model->graph)
        if (!value_is_read(value) && !value->is_input)
            value_remove(value);
    return record(model, ports, error);
}

static void restore(Port *port, Grid grid)
{
    Value *real = port->value;
    Graph *graph = real->graph;
    Builder builder = {graph, real->is_input ? graph->first : NULL, real->name};
    Value *integers = value_new(graph, fresh_value_name(graph->model, "%s_quantized", real->name));
    Value *scale = build_scalar(&builder, "scale", ELEMENT_FLOAT, grid.step);
    Value *zero = build_scalar(&builder, "zero_point", grid.type, (double)grid.zero_point);
    if (graph->model->arena.failed)
        return;
    value_replace_uses(real, integers);
    if (real->is_input) {
        node_set_output(build_node(&builder, "QuantizeLinear", VALUES(real, scale, zero)), 0,
                        integers);
    } else {
        node_set_output(real->producer, real->output_index, integers);
        node_set_output(build_node(&builder, "DequantizeLinear", VALUES(integers, scale, zero)), 0,
                        real);
    }
    retype(port, ELEMENT_FLOAT);
}

/* A port that is no longer as it was recorded has been edited since, and is left. */
static void restore_all(PortList *ports, const json_t *records)
{
    for (size_t i = 0; i < ports->count; i++) {
        Port *port = &ports->items[i];
        const json_t *record = json_object_get(records, port->value->name);
        const char *type = json_string_value(json_object_get(record, "type"));
        double scale = json_number_value(json_object_get(record, "scale"));
        if (!type || !port->type || !element_is_integer(port->type->element) ||
            !same_string(type, element_name(port->type->element)) || !(scale > 0) ||
            (port->value->is_input ? value_is_output(port->value) : !port->value->producer))
            continue;
        restore(port,
                (Grid){.type = port->type->element,
                       .step = scale,
                       .zero_point = json_integer_value(json_object_get(record, "zero_point"))});
    }
}

Status model_restore_floats(Model *model, Error *error)
{
    const char *text = model_metadata(model, PORTS_METADATA_KEY);
    if (!text)
        return STATUS_OK;
    json_t *root = json_loads(text, 0, NULL);
    bool is_known = json_integer_value(json_object_get(root, "version")) == PORTS_VERSION;
    if (is_known) {
        restore_all(&model->graph->inputs, json_object_get(root, "ports"));
        restore_all(&model->graph->outputs, json_object_get(root, "ports"));
        model_set_metadata(model, PORTS_METADATA_KEY, NULL);
    }
    json_decref(root);
    if (!is_known)
        return fail(error, STATUS_UNSUPPORTED, "the metadata '%s' is not of version %d",
                    PORTS_METADATA_KEY, PORTS_VERSION);
    return model_status(model, error);
}
