#include "compare/running/decoder.h"

#include "ir/edit.h"
#include "ir/query.h"

static bool lists(const PortList *ports, const char *name)
{
    for (size_t i = 0; i < ports->count; i++)
        if (same_string(ports->items[i].value->name, name))
            return true;
    return false;
}

static const Value *find_unfed_input(const Model *decoder, const Model *body)
{
    const PortList *inputs = &decoder->graph->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const Value *input = inputs->items[i].value;
        if (!input->initializer && !lists(&body->graph->outputs, input->name) &&
            !lists(&body->graph->inputs, input->name))
            return input;
    }
    return NULL;
}

bool decoder_follows(const Model *decoder, const Model *body)
{
    const PortList *outputs = &body->graph->outputs;
    for (size_t i = 0; i < outputs->count; i++)
        if (lists(&decoder->graph->inputs, outputs->items[i].value->name))
            return !find_unfed_input(decoder, body);
    return false;
}

static Status explain_misfit(const Model *decoder, const Model *body, Error *error)
{
    const Value *unfed = find_unfed_input(decoder, body);
    if (!unfed)
        return fail(error, STATUS_INVALID, "%s: reads no output of %s, so it is not its decoder",
                    decoder->path, body->path);
    return fail(error, STATUS_INVALID,
                "%s: its input '%s' is no output of %s; a decoder's inputs have the names of the "
                "model's outputs",
                decoder->path, unfed->name, body->path);
}

Status decoder_attach(Model *decoder, const Model *body, Error *error)
{
    if (!decoder_follows(decoder, body))
        return explain_misfit(decoder, body, error);
    for (size_t i = 0; i < body->graph->outputs.count; i++) {
        const Port *port = &body->graph->outputs.items[i];
        if (graph_find_value(decoder->graph, port->value->name))
            continue;
        Value *passed = value_new(decoder->graph, port->value->name);
        graph_add_input(decoder->graph, passed, port->type);
        graph_add_output(decoder->graph, passed, port->type);
    }
    for (size_t i = 0; i < body->metadata.count; i++)
        if (!model_metadata(decoder, body->metadata.items[i].key))
            model_set_metadata(decoder, body->metadata.items[i].key, body->metadata.items[i].value);
    return model_status(decoder, error);
}
