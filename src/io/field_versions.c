#include "io/field_versions.h"

#include "io/wire.h"

/* Repeated fields, by number, since the installed schema may be older than they are. */
static const struct {
    const ProtobufCMessageDescriptor *message;
    unsigned number;
    int64_t since;
} later_fields[] = {
    {&onnx__graph_proto__descriptor, 14, 5},      /* quantization_annotation */
    {&onnx__graph_proto__descriptor, 15, 6},      /* sparse_initializer */
    {&onnx__model_proto__descriptor, 20, 7},      /* training_info */
    {&onnx__model_proto__descriptor, 25, 8},      /* functions */
    {&onnx__function_proto__descriptor, 11, 9},   /* attribute_proto */
    {&onnx__function_proto__descriptor, 12, 10},  /* value_info */
    {&onnx__function_proto__descriptor, 13, 10},  /* overload, a single string */
    {&onnx__function_proto__descriptor, 14, 10},  /* metadata_props */
    {&onnx__graph_proto__descriptor, 16, 10},     /* metadata_props */
    {&onnx__node_proto__descriptor, 8, 10},       /* overload, a single string */
    {&onnx__node_proto__descriptor, 9, 10},       /* metadata_props */
    {&onnx__tensor_proto__descriptor, 16, 10},    /* metadata_props */
    {&onnx__value_info_proto__descriptor, 4, 10}, /* metadata_props */
    {&onnx__node_proto__descriptor, 10, 11},      /* device_configurations */
    {&onnx__model_proto__descriptor, 26, 11},     /* configuration */
};

static bool has_known_field(const ProtobufCMessage *message, unsigned number)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    if (!field)
        return false;
    const char *base = (const char *)message;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return *(const size_t *)(base + field->quantifier_offset) > 0;
    return *(char *const *)(base + field->offset) != NULL;
}

static int64_t field_version(const ProtobufCMessage *message, unsigned number)
{
    for (size_t i = 0; i < COUNT_OF(later_fields); i++)
        if (later_fields[i].message == message->descriptor && later_fields[i].number == number)
            return later_fields[i].since;
    return INT64_MAX;
}

static void note(int64_t *version, const ProtobufCMessage *message)
{
    if (!message)
        return;
    for (size_t i = 0; i < message->n_unknown_fields; i++)
        *version = MAX(*version, field_version(message, message->unknown_fields[i].tag));
    for (size_t i = 0; i < COUNT_OF(later_fields); i++)
        if (later_fields[i].message == message->descriptor &&
            has_known_field(message, later_fields[i].number))
            *version = MAX(*version, later_fields[i].since);
}

static void note_graph(int64_t *version, const Graph *graph)
{
    note(version, graph->origin);
    for (size_t i = 0; i < graph->inputs.count; i++)
        note(version, graph->inputs.items[i].origin);
    for (size_t i = 0; i < graph->outputs.count; i++)
        note(version, graph->outputs.items[i].origin);
}

int64_t model_fields_ir_version(const Model *model)
{
    int64_t version = 0;
    note(&version, model->origin);
    note_graph(&version, model->graph);
    for (size_t i = 0; i < model->functions.count; i++)
        note(&version, model->functions.items[i]->origin);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const Node *node = model->nodes.items[i];
        note(&version, node->is_removed ? NULL : node->origin);
        for (size_t k = 0; k < node->subgraphs.count && !node->is_removed; k++)
            note_graph(&version, node->subgraphs.items[k]);
    }
    for (size_t i = 0; i < model->values.count; i++) {
        const Value *value = model->values.items[i];
        note(&version, value->declared && !value->is_removed ? value->origin : NULL);
        note(&version, value->initializer ? value->initializer->origin : NULL);
    }
    return version;
}
