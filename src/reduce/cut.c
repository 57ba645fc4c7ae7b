/* A part of the main graph, fed at its cuts with what the whole model computes there. */
#include "debug/capture.h"
#include "debug/part.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "reduce/search.h"
#include "reduce/stages.h"

enum { FIRST_IR_WITH_LONE_INITIALIZERS = 4 };

typedef struct {
    Reduction *reduction;
    Reproducer whole;
    Facts *facts;
    bool *is_fixed; /* by value id: it does not depend on the inputs */
    Arena arena;
} Cutter;

static void find_fixed_values(Cutter *cutter)
{
    const Graph *graph = cutter->whole.model->graph;
    FOR_EACH_INITIALIZER(value, graph)
        cutter->is_fixed[value->id] = value_constant(value) != NULL;
    ValueList reads = {0};
    FOR_EACH_NODE(node, graph) {
        reads.count = 0;
        node_list_reads(&reads, &cutter->arena, node);
        bool is_fixed = !node_has_trait(node, OP_RANDOM);
        for (size_t i = 0; i < reads.count; i++)
            is_fixed &= cutter->is_fixed[reads.items[i]->id];
        for (size_t i = 0; i < node->output_count; i++)
            if (node->outputs[i])
                cutter->is_fixed[node->outputs[i]->id] =
                    is_fixed || fact_of(cutter->facts, node->outputs[i])->constant;
    }
}

/* A constant stays one, since tools take another path for a weight or a shape that is an input. */
static bool feed_input(Reproducer *part, const Cutter *cutter, const Value *cut,
                       const Tensor *tensor)
{
    Model *model = part->model;
    Value *value = model->values.items[cut->id];
    Port *port = ports_find(&model->graph->inputs, value);
    const Fact *fact = fact_of(cutter->facts, cut);
    tensor = tensor ? tensor : fact->constant;
    if (!tensor)
        return port->type && !reduction_needs_inputs(cutter->reduction);
    tensor = tensor_copy(&model->arena, tensor);
    if (!tensor)
        return false;
    if (cutter->is_fixed[cut->id] && model->ir_version >= FIRST_IR_WITH_LONE_INITIALIZERS) {
        graph_remove_input(model->graph, (size_t)(port - model->graph->inputs.items));
        value_set_initializer(value, tensor);
        return true;
    }
    if (!fact_is_complete(fact))
        port_set_type(port, type_tensor(&model->arena, tensor->type, tensor->rank, tensor->dims));
    reproducer_set_tensor(part, value, tensor);
    return true;
}

static Status feed(bool *is_fed, Reproducer *part, const Cutter *cutter, Error *error)
{
    const Reproducer *whole = &cutter->whole;
    const Sandbox *sandbox = cutter->reduction->options.sandbox;
    const PortList *ports = &part->model->graph->inputs;
    reproducer_take_inputs(part, &whole->inputs);
    WantedList wanted = {0};
    for (size_t i = 0; i < ports->count; i++) {
        const Value *value = whole->model->values.items[ports->items[i].value->id];
        if (value->producer)
            VECTOR_PUSH(&part->model->arena, &wanted, (Wanted){value, 0});
    }
    Capture capture;
    Status status = capture_tensors(&capture, sandbox, whole->model, cutter->facts, &whole->inputs,
                                    &wanted, error);
    *is_fed = status == STATUS_OK;
    for (size_t i = 0; *is_fed && i < wanted.count; i++)
        *is_fed = feed_input(part, cutter, wanted.items[i].value, capture.tensors[i]);
    capture_free(&capture);
    TRY(status);
    return model_status(part->model, error);
}

/* The culprit, or the node that holds it in a subgraph; NULL if none is known. */
static Node *find_culprit(const Cutter *cutter)
{
    const Node *culprit = cutter->reduction->culprit;
    const Model *model = cutter->whole.model;
    return culprit ? node_ancestor_in(model->nodes.items[culprit->id], model->graph) : NULL;
}

static Status try_part(bool *fails, void *user, const bool *kept, Error *error)
{
    const Cutter *cutter = user;
    const Model *model = cutter->whole.model;
    const Node *culprit = find_culprit(cutter);
    *fails = false;
    if (culprit ? !kept[culprit->id] : !memchr(kept, true, model->nodes.count))
        return STATUS_OK;
    Reproducer part = {0};
    bool is_fed = false;
    TRY(model_part(&part.model, model, cutter->facts, kept, error));
    Status status = feed(&is_fed, &part, cutter, error);
    if (status == STATUS_OK && is_fed)
        status = reduction_try(fails, cutter->reduction, &part, error);
    reproducer_free(&part);
    return status;
}

static Status search(Cutter *cutter, Error *error)
{
    const Model *model = cutter->whole.model;
    TRY(facts_infer(&cutter->facts, model, error));
    cutter->is_fixed = ARENA_ARRAY(&cutter->arena, bool, model->values.count);
    bool *kept = ARENA_ARRAY(&cutter->arena, bool, model->nodes.count);
    NodeList nodes = {0};
    FOR_EACH_NODE(node, model->graph)
        VECTOR_PUSH(&cutter->arena, &nodes, node);
    TRY(arena_status(&cutter->arena, error));
    find_fixed_values(cutter);

    /* Where the fault is known to begin, that node alone is often enough. */
    const Node *culprit = find_culprit(cutter);
    bool is_enough = false;
    if (culprit) {
        kept[culprit->id] = true;
        TRY(try_part(&is_enough, cutter, kept, error));
    }
    return is_enough ? STATUS_OK : search_needed_nodes(model, nodes, try_part, cutter, error);
}

Status reduction_cut(Reduction *reduction, Error *error)
{
    Cutter cutter = {.reduction = reduction};
    TRY(reproducer_clone(&cutter.whole, &reduction->best, error));
    Status status = search(&cutter, error);
    facts_free(cutter.facts);
    reproducer_free(&cutter.whole);
    arena_free(&cutter.arena);
    return status;
}
