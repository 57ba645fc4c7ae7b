#include "outputs/evidence.h"

#include "data/listing/data_yaml.h"

static Outlet describe_port(const Tracer *tracer, const PortList *ports, size_t index)
{
    const Port *port = &ports->items[index];
    const Fact *fact = fact_of(tracer->facts, port->value);
    const Type *type = port->type && port->type->has_shape ? port->type : NULL;
    Outlet outlet = {index, port->value, port->type ? port->type->element : fact->element,
                     .rank = fact->has_rank ? fact->rank
                             : type         ? type->rank
                                            : 0};
    for (size_t i = 0; i < MIN(outlet.rank, IMAGE_RANK); i++) {
        if (fact->has_rank && expr_number(&outlet.dims[i], fact->dims[i]))
            continue;
        bool is_declared = type && type->rank == outlet.rank && type->dims[i].has_value;
        outlet.dims[i] =
            is_declared && type->dims[i].value >= 0 ? type->dims[i].value : UNKNOWN_SIZE;
    }
    return outlet;
}

static const char *metadata(const Model *model, const char *key)
{
    const char *value = model_metadata(model, key);
    return value ? value : "";
}

Evidence evidence_gather(Tracer *tracer)
{
    const Model *model = tracer->model;
    Evidence evidence = {tracer, .task = metadata(model, "task")};
    evidence.says_detector =
        same_string(evidence.task, "detect") || same_string(evidence.task, "segment") ||
        same_string(evidence.task, "pose") || same_string(evidence.task, "obb");
    evidence.says_selecting =
        evidence.says_detector && (same_string(metadata(model, "end2end"), "True") ||
                                   strstr(metadata(model, "args"), "'nms': True"));
    StringList names = {0};
    Error ignored;
    if (class_names_parse(&names, &tracer->arena, metadata(model, "names"), &ignored) == STATUS_OK)
        evidence.classes = names.count;
    for (size_t i = 0; i < model->graph->inputs.count; i++)
        if (!model->graph->inputs.items[i].value->initializer)
            evidence.sees_images |=
                describe_port(tracer, &model->graph->inputs, i).rank == IMAGE_RANK;
    for (size_t i = 0; i < model->graph->outputs.count; i++)
        VECTOR_PUSH(&tracer->arena, &evidence.outlets,
                    describe_port(tracer, &model->graph->outputs, i));
    return evidence;
}
