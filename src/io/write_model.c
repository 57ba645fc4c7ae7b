#include "io/writer.h"

static Onnx__OperatorSetIdProto **write_opsets(Writer *writer, const OpsetList *opsets)
{
    Onnx__OperatorSetIdProto **protos =
        ARENA_ARRAY(&writer->arena, Onnx__OperatorSetIdProto *, opsets->count);
    for (size_t i = 0; protos && i < opsets->count; i++) {
        const Opset *opset = &opsets->items[i];
        protos[i] = message_from(writer, &onnx__operator_set_id_proto__descriptor, opset->origin);
        if (!protos[i])
            break;
        set_domain(&protos[i]->domain, opset->domain);
        protos[i]->has_version = true;
        protos[i]->version = opset->version;
    }
    return protos;
}

static char **write_port_names(Writer *writer, const PortList *ports)
{
    char **names = ARENA_ARRAY(&writer->arena, char *, ports->count);
    for (size_t i = 0; names && i < ports->count; i++)
        names[i] = (char *)ports->items[i].value->name;
    return names;
}

static Onnx__FunctionProto *write_function(Writer *writer, const Function *function)
{
    Onnx__FunctionProto *proto =
        message_from(writer, &onnx__function_proto__descriptor, function->origin);
    if (!proto)
        return NULL;
    const Graph *body = function->body;
    set_string(&proto->name, function->name);
    set_domain(&proto->domain, function->domain);
    proto->n_input = body->inputs.count;
    proto->input = write_port_names(writer, &body->inputs);
    proto->n_output = body->outputs.count;
    proto->output = write_port_names(writer, &body->outputs);
    proto->n_node = body->node_count;
    proto->node = write_nodes(writer, body);
    proto->n_opset_import = function->opsets.count;
    proto->opset_import = write_opsets(writer, &function->opsets);
    return proto;
}

static Onnx__StringStringEntryProto *write_metadata(Writer *writer, const Metadata *entry)
{
    Onnx__StringStringEntryProto *proto =
        message_from(writer, &onnx__string_string_entry_proto__descriptor, entry->origin);
    if (proto) {
        set_string(&proto->key, entry->key);
        set_string(&proto->value, entry->value);
    }
    return proto;
}

Onnx__ModelProto *write_model(Writer *writer, const Model *model)
{
    Arena *arena = &writer->arena;
    Onnx__ModelProto *proto = message_from(writer, &onnx__model_proto__descriptor, model->origin);
    if (!proto)
        return NULL;
    proto->has_ir_version = true;
    proto->ir_version = model->ir_version;
    set_string(&proto->producer_name, model->producer_name);
    set_string(&proto->producer_version, model->producer_version);
    proto->n_opset_import = model->opsets.count;
    proto->opset_import = write_opsets(writer, &model->opsets);
    proto->graph = write_graph(writer, model->graph);
    proto->n_metadata_props = model->metadata.count;
    proto->metadata_props =
        ARENA_ARRAY(arena, Onnx__StringStringEntryProto *, model->metadata.count);
    for (size_t i = 0; proto->metadata_props && i < model->metadata.count; i++)
        proto->metadata_props[i] = write_metadata(writer, &model->metadata.items[i]);
    proto->n_functions = model->functions.count;
    proto->functions = ARENA_ARRAY(arena, Onnx__FunctionProto *, model->functions.count);
    for (size_t i = 0; proto->functions && i < model->functions.count; i++)
        proto->functions[i] = write_function(writer, model->functions.items[i]);
    return proto;
}
