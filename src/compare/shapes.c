#include "compare/shapes.h"

#include <inttypes.h>

#include "ir/edit.h"
#include "ir/query.h"

Status model_clone_at_sizes(Model **sized, const Model *model, const Facts *facts,
                            const Bindings *sizes, Error *error)
{
    TRY(model_clone(sized, model, error));
    for (size_t i = 0; i < (*sized)->graph->inputs.count; i++) {
        Port *port = &(*sized)->graph->inputs.items[i];
        const Fact *fact = fact_of(facts, port->value);
        int64_t dims[MAX_RANK];
        size_t axis = 0;
        while (axis < fact->rank && expr_evaluate(&dims[axis], fact->dims[axis], sizes))
            axis++;
        if (fact->kind == TYPE_TENSOR && fact->has_rank && axis == fact->rank)
            port_set_type(port, type_tensor(&(*sized)->arena, fact->element, fact->rank, dims));
    }
    return model_status(*sized, error);
}

Status shape_probe_new(Model **probe, const Model *model, Error *error)
{
    TRY(model_clone(probe, model, error));
    Graph *graph = (*probe)->graph;
    while (graph->outputs.count > 0)
        graph_remove_output(graph, graph->outputs.count - 1);
    FOR_EACH_NODE(node, graph) {
        for (size_t i = 0; i < node->output_count; i++) {
            value_declare(node->outputs[i], NULL);
            if (node->outputs[i])
                graph_add_output(graph, node->outputs[i], NULL);
        }
    }
    Status status = model_status(*probe, error);
    if (status != STATUS_OK) {
        model_free(*probe);
        *probe = NULL;
    }
    return status;
}

/* What one run has shown of the symbols, and of the formulas that hold symbols it has not. */
typedef struct {
    Arena *arena;
    Bindings bindings;
    Table formulas;
} SeenSizes;

enum { MOST_BINDINGS = 1024 };

static bool size_agrees(SeenSizes *seen, const Expr *size, int64_t actual)
{
    int64_t expected;
    if (actual < expr_least(size) || actual > expr_greatest(size))
        return false;
    if (expr_evaluate(&expected, size, &seen->bindings))
        return expected == actual;
    const Binding *earlier = table_get_bytes(&seen->formulas, &size, sizeof size);
    if (earlier)
        return earlier->value == actual;
    Binding *binding = arena_copy(seen->arena, &(Binding){size, actual}, 1, sizeof(Binding));
    if (binding)
        table_put_bytes(&seen->formulas, seen->arena, &binding->symbol, sizeof size, binding);
    if (expr_is_symbol(size) && seen->bindings.list.count < MOST_BINDINGS)
        VECTOR_PUSH(seen->arena, &seen->bindings.list, (Binding){size, actual});
    return true;
}

static bool shape_agrees(SeenSizes *seen, const Fact *fact, const Tensor *actual)
{
    if ((fact->element && fact->element != actual->type) ||
        (fact->has_rank && fact->rank != actual->rank))
        return false;
    bool agrees = true;
    for (size_t axis = 0; axis < fact->rank; axis++)
        agrees &= size_agrees(seen, fact->dims[axis], actual->dims[axis]);
    return agrees;
}

static bool elements_agree(SeenSizes *seen, const Fact *fact, const Tensor *actual)
{
    bool agrees = true;
    for (size_t i = 0; fact->elements && tensor_is_readable(actual) && i < actual->count; i++)
        agrees &= size_agrees(seen, fact->elements[i], tensor_int(actual, i));
    return agrees;
}

static void add_mismatch(ShapeCheck *check, Arena *arena, const Value *value, const Tensor *actual,
                         bool in_elements)
{
    Text text = {0};
    text_append_tensor_type(&text, actual);
    for (size_t i = 0; in_elements && i < actual->count; i++)
        text_printf(&text, "%s%" PRId64, i == 0 ? " = " : ",", tensor_int(actual, i));
    const char *shown = text_finish(&text, arena);
    VECTOR_PUSH(arena, &check->mismatches, (Mismatch){value, shown});
}

static void compare_value(ShapeCheck *check, SeenSizes *seen, const Facts *facts,
                          const Value *value, const Tensor *actual)
{
    const Fact *fact = fact_of(facts, value);
    if (!actual || fact->kind != TYPE_TENSOR)
        return;
    check->compared += value->producer != NULL;
    if (!shape_agrees(seen, fact, actual))
        add_mismatch(check, seen->arena, value, actual, false);
    else if (!elements_agree(seen, fact, actual))
        add_mismatch(check, seen->arena, value, actual, true);
}

static void compare_run(ShapeCheck *check, Arena *arena, const Graph *graph, const Facts *facts,
                        const TensorList *inputs, const TensorList *outputs)
{
    SeenSizes seen = {.arena = arena};
    check->runs++;
    check->compared = 0;
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Value *value = graph->inputs.items[i].value;
        compare_value(check, &seen, facts, value, tensors_find(inputs, value->name));
    }
    check->sizes = (Bindings){0};
    for (size_t i = 0; i < seen.bindings.list.count; i++) {
        if (expr_input_name(seen.bindings.list.items[i].symbol))
            VECTOR_PUSH(arena, &check->sizes.list, seen.bindings.list.items[i]);
    }
    size_t next = 0;
    FOR_EACH_NODE(node, graph) {
        for (size_t i = 0; i < node->output_count && next < outputs->count; i++) {
            if (node->outputs[i])
                compare_value(check, &seen, facts, node->outputs[i], outputs->items[next++].tensor);
        }
    }
}

Status shape_check_run(ShapeCheck *check, Arena *arena, const Session *probe, const Model *model,
                       const Facts *facts, const TensorList *inputs, Error *error)
{
    Results results;
    Status status = session_run(&results, probe, inputs, error);
    if (status == STATUS_OK)
        compare_run(check, arena, model->graph, facts, inputs, &results.outputs);
    results_free(&results);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}
