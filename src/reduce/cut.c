/*
 * Each round finds one more node that the fault needs: the last of the shortest start of the
 * candidates with which it still shows. The first round takes them in the graph's order, which cuts
 * the end off. Later ones take the nearest first, so that a neighbour costs two or three trials.
 */
#include "debug/capture.h"
#include "debug/part.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "reduce/stages.h"

/* A fault that needs more than this is left with all the candidates that remain. */
enum { MOST_NEEDED = 48, FIRST_IR_WITH_LONE_INITIALIZERS = 4 };

typedef struct {
    Reduction *reduction;
    Reproducer whole;
    Facts *facts;
    bool *is_fixed; /* by value id: it does not depend on the inputs */
    bool *marks;    /* by node id, for the step at hand */
    NodeList needed, candidates;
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

/* With what the whole model computes there on the failing sample. */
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

static void mark_only(const Cutter *cutter, const NodeList *nodes, size_t count)
{
    memset(cutter->marks, 0, cutter->whole.model->nodes.count * sizeof(bool));
    for (size_t i = 0; i < count; i++)
        cutter->marks[nodes->items[i]->id] = true;
}

/* The culprit, or the node that holds it in a subgraph; NULL if none is known. */
static Node *find_culprit(const Cutter *cutter)
{
    const Node *culprit = cutter->reduction->culprit;
    const Model *model = cutter->whole.model;
    return culprit ? node_ancestor_in(model->nodes.items[culprit->id], model->graph) : NULL;
}

static Status fails_with_first(bool *fails, void *user, size_t count, Error *error)
{
    const Cutter *cutter = user;
    mark_only(cutter, &cutter->candidates, count);
    for (size_t i = 0; i < cutter->needed.count; i++)
        cutter->marks[cutter->needed.items[i]->id] = true;
    *fails = false;
    const Node *culprit = find_culprit(cutter);
    if (culprit && !cutter->marks[culprit->id])
        return STATUS_OK;
    Reproducer part = {0};
    bool is_fed = false;
    TRY(model_part(&part.model, cutter->whole.model, cutter->facts, cutter->marks, error));
    Status status = feed(&is_fed, &part, cutter, error);
    if (status == STATUS_OK && is_fed)
        status = reduction_try(fails, cutter->reduction, &part, error);
    reproducer_free(&part);
    return status;
}

static void visit(NodeList *order, Cutter *cutter, Node *node)
{
    if (node && cutter->marks[node->id]) {
        cutter->marks[node->id] = false;
        VECTOR_PUSH(&cutter->arena, order, node);
    }
}

static void visit_neighbours(NodeList *order, Cutter *cutter, const Node *node, ValueList *reads)
{
    reads->count = 0;
    node_list_reads(reads, &cutter->arena, node);
    for (size_t i = 0; i < reads->count; i++)
        visit(order, cutter, reads->items[i]->producer);
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            FOR_EACH_USE(use, node->outputs[i])
                visit(order, cutter, node_ancestor_in(use->node, node->graph));
}

static void put_nearest_first(Cutter *cutter)
{
    mark_only(cutter, &cutter->candidates, cutter->candidates.count);
    NodeList order = {0};
    ValueList reads = {0};
    for (size_t i = cutter->needed.count; i-- > 0;)
        visit_neighbours(&order, cutter, cutter->needed.items[i], &reads);
    for (size_t i = 0; i < order.count; i++)
        visit_neighbours(&order, cutter, order.items[i], &reads);
    for (size_t i = 0; i < cutter->candidates.count; i++)
        visit(&order, cutter, cutter->candidates.items[i]);
    cutter->candidates = order;
}

/* Tries 0, 1, 3, 7 and so on before it halves, as the answer is usually small. */
static Status gallop(size_t *least, Cutter *cutter, Error *error)
{
    size_t low = 0, high = cutter->candidates.count;
    for (size_t count = 0; count < high; count = 2 * count + 1) {
        bool fails;
        TRY(fails_with_first(&fails, cutter, count, error));
        if (fails)
            high = count;
        else
            low = count + 1;
    }
    return bisect(least, low, high, fails_with_first, cutter, error);
}

/* Where the fault is known to begin, that node alone is often enough. */
static Status try_culprit_alone(bool *fails, Cutter *cutter, Error *error)
{
    *fails = false;
    Node *culprit = find_culprit(cutter);
    if (!culprit)
        return STATUS_OK;
    VECTOR_PUSH(&cutter->arena, &cutter->needed, culprit);
    Status status = fails_with_first(fails, cutter, 0, error);
    cutter->needed.count = 0;
    return status;
}

static Status search(Cutter *cutter, Error *error)
{
    const Model *model = cutter->whole.model;
    TRY(facts_infer(&cutter->facts, model, error));
    cutter->is_fixed = ARENA_ARRAY(&cutter->arena, bool, model->values.count);
    cutter->marks = ARENA_ARRAY(&cutter->arena, bool, model->nodes.count);
    FOR_EACH_NODE(node, model->graph)
        VECTOR_PUSH(&cutter->arena, &cutter->candidates, node);
    TRY(arena_status(&cutter->arena, error));
    find_fixed_values(cutter);

    bool is_done;
    TRY(try_culprit_alone(&is_done, cutter, error));
    if (is_done)
        return STATUS_OK;
    size_t least;
    TRY(bisect(&least, 1, cutter->candidates.count, fails_with_first, cutter, error));
    while (least > 0 && cutter->needed.count < MOST_NEEDED) {
        VECTOR_PUSH(&cutter->arena, &cutter->needed, cutter->candidates.items[least - 1]);
        cutter->candidates.count = least - 1;
        put_nearest_first(cutter);
        TRY(arena_status(&cutter->arena, error));
        TRY(gallop(&least, cutter, error));
    }
    return STATUS_OK;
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
