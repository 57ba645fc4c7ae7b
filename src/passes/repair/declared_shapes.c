/* Runtimes plan memory and fold shapes by what a model declares, and compute with a size of -1. */
#include "infer/declare.h"
#include "infer/notes.h"
#include "ir/names.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static bool is_negative(const Dimension *size)
{
    return size->has_value && size->value < 0;
}

static const char *type_name(PassContext *context, const Type *type)
{
    Text text = {0};
    text_append_type(&text, type);
    return text_finish(&text, &context->scratch);
}

static void redeclare(PassContext *context, Port *port, const Type *type)
{
    if (!type)
        return;
    pass_report(context, "declared %s as %s, not %s", pass_value_name(context, port->value),
                type_name(context, type), type_name(context, port->type));
    port_set_type(port, type);
}

static void name_negative_sizes(PassContext *context, Port *port)
{
    Model *model = context->model;
    Type *named = NULL;
    for (size_t i = 0; port->type && i < port->type->rank; i++) {
        if (!is_negative(&port->type->dims[i]))
            continue;
        named = named ? named : type_copy(&model->arena, port->type);
        if (named)
            named->dims[i] =
                (Dimension){.name = fresh_value_name(model, "%s_dim%zu", port->value->name, i)};
    }
    redeclare(context, port, named);
}

/* The inferred type, with the model's own names for the sizes that vary. */
static const Type *corrected(Arena *arena, const Type *declared, const Fact *fact)
{
    const Type *inferred = fact_to_type(arena, fact);
    Type *type = type_copy(arena, inferred ? inferred : declared);
    if (!type)
        return NULL;
    if (type->element == ELEMENT_UNDEFINED)
        type->element = declared->element;
    for (size_t i = 0; type->rank == declared->rank && i < type->rank; i++)
        if (is_negative(&type->dims[i]))
            type->dims[i] = (Dimension){0};
        else if (!type->dims[i].has_value && declared->dims[i].name)
            type->dims[i] = declared->dims[i];
    return type;
}

static void correct(PassContext *context, const Facts *facts, const Claim *claim)
{
    Value *value = context->model->values.items[claim->value->id];
    if (claim->port) {
        const Fact *fact = fact_of(facts, value);
        redeclare(context, (Port *)claim->port,
                  corrected(&context->model->arena, claim->declared, fact));
    } else if (value->declared) {
        pass_report(context, "dropped the false declaration of %s as %s",
                    pass_value_name(context, value), type_name(context, claim->declared));
        value_declare(value, NULL);
    }
}

static void drop_strays(PassContext *context, Graph *graph)
{
    size_t count = graph->stray_declarations.count;
    if (count == 0)
        return;
    pass_report(context, "dropped %zu declaration%s for which the graph has no value", count,
                plural(count));
    graph->stray_declarations.count = 0;
    context->model->edits++;
}

static Status run(PassContext *context, Error *error)
{
    Graph *graph = context->model->graph;
    for (size_t i = 0; i < graph->inputs.count; i++)
        name_negative_sizes(context, &graph->inputs.items[i]);
    GraphList graphs = graph_list_deep(&context->scratch, graph);
    for (size_t i = 0; i < graphs.count; i++)
        drop_strays(context, graphs.items[i]);

    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    const Notes *notes = facts_notes(facts);
    for (size_t i = 0; i < notes->claims.count; i++)
        correct(context, facts, &notes->claims.items[i]);
    return STATUS_OK;
}

const Pass declared_shapes_pass = {
    .name = "declared-shapes",
    .summary = "correct or drop stale, negative and contradicted declarations",
    .run = run,
};
