#include "outputs/evidence.h"

#include "data/ultralytics.h"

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

Evidence evidence_gather(Tracer *tracer, ModelRunList runs)
{
    const Model *model = tracer->model;
    UltralyticsMetadata said = ultralytics_read(&tracer->arena, model);
    Evidence evidence = {tracer,           said.task,
                         said.finds_boxes, said.selects_boxes,
                         said.has_stride,  .classes = said.names.count,
                         .runs = runs};
    for (size_t i = 0; i < model->graph->inputs.count; i++)
        if (!model->graph->inputs.items[i].value->initializer)
            evidence.sees_images |=
                describe_port(tracer, &model->graph->inputs, i).rank == IMAGE_RANK;
    for (size_t i = 0; i < model->graph->outputs.count; i++)
        VECTOR_PUSH(&tracer->arena, &evidence.outlets,
                    describe_port(tracer, &model->graph->outputs, i));
    return evidence;
}
