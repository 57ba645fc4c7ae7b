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

static void complete_by_runs(Outlet *outlet, ModelRunList runs)
{
    const Tensor *first = NULL;
    bool varies[IMAGE_RANK] = {0};
    for (const ModelRun *run = runs.items; runs.count-- > 0; run++) {
        const Tensor *tensor =
            outlet->index < run->outputs.count ? run->outputs.items[outlet->index].tensor : NULL;
        first = first ? first : tensor;
        if (!tensor || tensor->rank != first->rank)
            return;
        for (size_t i = 0; i < MIN(tensor->rank, IMAGE_RANK); i++)
            varies[i] |= tensor->dims[i] != first->dims[i];
    }
    for (size_t i = 0; first && i < MIN(first->rank, IMAGE_RANK); i++)
        if (outlet->rank != first->rank || outlet->dims[i] == UNKNOWN_SIZE)
            outlet->dims[i] = varies[i] ? UNKNOWN_SIZE : first->dims[i];
    outlet->rank = first ? first->rank : outlet->rank;
}

/* torchvision's detectors take one picture, without a batch axis. */
static bool is_picture(Outlet input)
{
    enum { COLOURS = 3, LEAST_SIDE = 32 };
    if (input.rank != IMAGE_RANK - 1)
        return input.rank == IMAGE_RANK;
    return (input.dims[0] == COLOURS || input.dims[2] == COLOURS) && input.dims[0] != 1 &&
           (input.dims[1] == UNKNOWN_SIZE || input.dims[1] >= LEAST_SIDE);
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
            evidence.sees_images |= is_picture(describe_port(tracer, &model->graph->inputs, i));
    for (size_t i = 0; i < model->graph->outputs.count; i++)
        VECTOR_PUSH(&tracer->arena, &evidence.outlets,
                    describe_port(tracer, &model->graph->outputs, i));
    for (size_t i = 0; i < evidence.outlets.count; i++)
        complete_by_runs(&evidence.outlets.items[i], runs);
    return evidence;
}

bool value_is_constant(const Evidence *evidence, const Value *value)
{
    const Range *range = range_of(evidence->tracer->ranges, value);
    for (size_t i = 0; i < range->part_count; i++)
        if (!range->parts[i].is_constant)
            return false;
    return true;
}
