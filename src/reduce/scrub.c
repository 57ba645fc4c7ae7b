/* Doc strings, paths and all else that the IR does not model go with the origins. */
#include "io/io.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "reduce/stages.h"

typedef struct {
    Model *model;
    bool renames;
    Table size_names; /* from old to new */
} Scrubber;

static const char *rename_size(Scrubber *scrubber, const char *name)
{
    Arena *arena = &scrubber->model->arena;
    const char *plain = table_get(&scrubber->size_names, name);
    if (!plain) {
        plain = arena_printf(arena, "d%zu", scrubber->size_names.count);
        table_put(&scrubber->size_names, arena, name, plain);
    }
    return plain;
}

static const Type *scrub_type(Scrubber *scrubber, const Type *type)
{
    Type *copy = type ? type_copy(&scrubber->model->arena, type) : NULL;
    if (!copy)
        return NULL;
    copy->origin = NULL;
    copy->item = scrub_type(scrubber, type->item);
    for (size_t axis = 0; axis < copy->rank; axis++) {
        Dimension *size = &copy->dims[axis];
        size->origin = NULL;
        if (scrubber->renames && dimension_name(size))
            size->name = rename_size(scrubber, size->name);
    }
    return copy;
}

static const Tensor *scrub_tensor(Arena *arena, const Tensor *tensor)
{
    /* A sparse tensor exists only as its origin. */
    const Tensor *sparse =
        tensor->state == TENSOR_SPARSE ? sparse_tensor_without_notes(arena, tensor) : NULL;
    if (sparse)
        return sparse;
    Tensor *copy =
        tensor->state == TENSOR_SOUND ? arena_copy(arena, tensor, 1, sizeof *tensor) : NULL;
    if (!copy)
        return tensor;
    copy->origin = NULL;
    copy->side_file = NULL;
    return copy;
}

static void scrub_attributes(Scrubber *scrubber, AttributeList *attributes)
{
    Arena *arena = &scrubber->model->arena;
    for (size_t i = 0; i < attributes->count; i++) {
        Attribute *attribute = &attributes->items[i];
        if (attribute->kind != ATTRIBUTE_OPAQUE)
            attribute->origin = NULL;
        if (attribute->reference)
            continue;
        if (attribute->kind == ATTRIBUTE_TENSOR)
            attribute->tensor = scrub_tensor(arena, attribute->tensor);
        if (attribute->kind == ATTRIBUTE_TYPE)
            attribute->type = scrub_type(scrubber, attribute->type);
        if (attribute->kind == ATTRIBUTE_TENSORS) {
            const Tensor **tensors = ARENA_ARRAY(arena, const Tensor *, attribute->count);
            for (size_t k = 0; tensors && k < attribute->count; k++)
                tensors[k] = scrub_tensor(arena, attribute->tensors[k]);
            attribute->tensors = tensors;
        }
    }
}

static void scrub_ports(Scrubber *scrubber, PortList *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        ports->items[i].origin = NULL;
        port_set_type(&ports->items[i], scrub_type(scrubber, ports->items[i].type));
    }
}

static void scrub_graphs(Scrubber *scrubber, Graph *top)
{
    Arena *arena = &scrubber->model->arena;
    GraphList graphs = graph_list_deep(arena, top);
    for (size_t i = 0; i < graphs.count; i++) {
        Graph *graph = graphs.items[i];
        graph->origin = NULL;
        graph->name = arena_printf(arena, "graph%zu", i);
        graph->stray_declarations.count = 0;
        scrub_ports(scrubber, &graph->inputs);
        scrub_ports(scrubber, &graph->outputs);
        FOR_EACH_NODE(node, graph) {
            node->origin = NULL;
            scrub_attributes(scrubber, &node->attributes);
        }
    }
}

static void scrub_opsets(OpsetList *opsets)
{
    for (size_t i = 0; i < opsets->count; i++)
        opsets->items[i].origin = NULL;
}

static void scrub_model(Scrubber *scrubber)
{
    Model *model = scrubber->model;
    model->origin = NULL;
    model->producer_name = "onnx-reduce";
    model->producer_version = PACKAGE_VERSION;
    model->metadata.count = 0;
    scrub_opsets(&model->opsets);
    scrub_graphs(scrubber, model->graph);
    for (size_t i = 0; i < model->functions.count; i++) {
        model->functions.items[i]->origin = NULL;
        scrub_opsets(&model->functions.items[i]->opsets);
        scrub_graphs(scrubber, model->functions.items[i]->body);
    }
    for (size_t id = 0; id < model->values.count; id++) {
        Value *value = model->values.items[id];
        value->origin = NULL;
        if (value->is_removed)
            continue;
        value->declared = scrub_type(scrubber, value->declared);
        if (value->initializer)
            value_set_initializer(value, scrub_tensor(&model->arena, value->initializer));
    }
}

static void drop_unused_opsets(Model *model)
{
    for (size_t i = model->opsets.count; i-- > 0;) {
        const char *domain = model->opsets.items[i].domain;
        bool is_used = !domain[0];
        for (size_t id = 0; !is_used && id < model->nodes.count; id++)
            is_used = !model->nodes.items[id]->is_removed &&
                      same_string(model->nodes.items[id]->domain, domain);
        if (!is_used)
            VECTOR_REMOVE(&model->opsets, i);
    }
}

/* Every name gets a digit, by which messages_agree knows to pass it over. */
static void rename_all(Reproducer *renamed, const Reproducer *reproducer)
{
    static const char letters[] = "xwyt";
    Model *model = renamed->model;
    size_t counts[sizeof letters] = {0}, nodes = 0;
    renamed->inputs.count = 0;
    for (size_t id = 0; id < model->values.count; id++) {
        Value *value = model->values.items[id];
        if (value->is_removed)
            continue;
        bool is_main = value->graph == model->graph;
        const Tensor *fed =
            is_main && value->is_input ? tensors_find(&reproducer->inputs, value->name) : NULL;
        size_t role = value->initializer                  ? 1
                      : is_main && value->is_input        ? 0
                      : is_main && value_is_output(value) ? 2
                                                          : 3;
        value_rename(value, arena_printf(&model->arena, "%c%zu", letters[role], counts[role]++));
        if (fed)
            VECTOR_PUSH(&model->arena, &renamed->inputs, (NamedTensor){value->name, fed});
    }
    for (size_t id = 0; id < model->nodes.count; id++)
        if (!model->nodes.items[id]->is_removed)
            node_rename(model->nodes.items[id], arena_printf(&model->arena, "n%zu", nodes++));
}

Status reduction_scrub(bool *fails, Reduction *reduction, const Reproducer *reproducer,
                       bool renames, Error *error)
{
    Reproducer candidate;
    TRY(reproducer_clone(&candidate, reproducer, error));
    scrub_model(&(Scrubber){.model = candidate.model, .renames = renames});
    if (renames) {
        rename_all(&candidate, reproducer);
        drop_unused_opsets(candidate.model);
    }
    TRY(reduction_try(fails, reduction, &candidate, error));
    if (*fails)
        reduction->keeps_names = !renames || reduction->best.model->functions.count > 0;
    return STATUS_OK;
}
