/* A branch or a loop's body as the main graph, fed as it was in one iteration. */
#include "debug/capture.h"
#include "debug/part.h"
#include "infer/declare.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "reduce/stages.h"

typedef struct {
    Reduction *reduction;
    Reproducer whole;
    Facts *facts;
    const Node *owner;
    size_t place; /* among its subgraphs */
} Opener;

static void move_inputs(Reproducer *opened, const Opener *opener, Graph *body,
                        const Capture *capture)
{
    Model *model = opened->model;
    for (size_t i = 0; body->inputs.count > 0; i++) {
        Value *value = body->inputs.items[0].value;
        const Tensor *tensor = capture->tensors[i];
        const Fact *fact = fact_of(opener->facts, opener->whole.model->values.items[value->id]);
        graph_remove_input(body, 0);
        value_move(value, model->graph);
        value_declare(value, NULL);
        if (value->initializer)
            continue;
        graph_add_input(model->graph, value,
                        tensor
                            ? type_tensor(&model->arena, tensor->type, tensor->rank, tensor->dims)
                            : fact_to_type(&model->arena, fact));
        reproducer_set_tensor(opened, value, tensor ? tensor_copy(&model->arena, tensor) : NULL);
    }
}

/* Marks the body's nodes, which take the place of their owner and of all that follows it. */
static void hoist(bool *kept, Node *owner, Graph *body)
{
    Graph *graph = owner->graph;
    while (graph->outputs.count > 0)
        graph_remove_output(graph, graph->outputs.count - 1);
    while (body->first_initializer)
        value_move(body->first_initializer, graph);
    while (body->first) {
        kept[body->first->id] = true;
        node_move(body->first, graph, owner);
    }
    while (body->outputs.count > 0) {
        Value *value = body->outputs.items[0].value;
        graph_remove_output(body, 0);
        if (value->producer && kept[value->producer->id] && !ports_find(&graph->outputs, value))
            graph_add_output(graph, value, NULL);
    }
    while (!owner->is_removed)
        node_remove(graph->last);
}

static Status try_hoisted(bool *fails, const Opener *opener, Reproducer *opened,
                          const Capture *capture, Error *error)
{
    Model *model = opened->model;
    Node *owner = model->nodes.items[opener->owner->id];
    bool *kept = ARENA_ARRAY(&model->arena, bool, model->nodes.count);
    TRY(model_status(model, error));
    move_inputs(opened, opener, owner->subgraphs.items[opener->place], capture);
    hoist(kept, owner, owner->subgraphs.items[opener->place]);
    nodes_keep_ancestors(kept, &model->arena, model->graph);
    TRY(model_status(model, error));
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    Reproducer part = {0};
    Status status = model_part(&part.model, model, facts, kept, error);
    facts_free(facts);
    TRY(status);
    reproducer_take_inputs(&part, &opened->inputs);
    return reduction_try(fails, opener->reduction, &part, error);
}

static Status try_iteration(bool *fails, const Opener *opener, size_t iteration, Error *error)
{
    const Reproducer *whole = &opener->whole;
    const PortList *inputs = &opener->owner->subgraphs.items[opener->place]->inputs;
    Reproducer opened;
    TRY(reproducer_clone(&opened, whole, error));
    WantedList wanted = {0};
    for (size_t i = 0; i < inputs->count; i++)
        VECTOR_PUSH(&opened.model->arena, &wanted, (Wanted){inputs->items[i].value, iteration});
    Capture capture;
    Status status = capture_tensors(&capture, opener->reduction->options.sandbox, whole->model,
                                    opener->facts, &whole->inputs, &wanted, error);
    if (status == STATUS_OK)
        status = try_hoisted(fails, opener, &opened, &capture, error);
    capture_free(&capture);
    reproducer_free(&opened);
    return status;
}

static Status try_subgraph(bool *fails, const Opener *opener, Error *error)
{
    const Reduction *reduction = opener->reduction;
    const Graph *body = opener->owner->subgraphs.items[opener->place];
    const Node *culprit = reduction->culprit;
    if (!body->first ||
        (culprit && !graph_encloses(body, opener->whole.model->nodes.items[culprit->id]->graph)))
        return STATUS_OK;
    if (culprit && reduction->diagnosis.origin.is_traced) {
        size_t depth = node_depth(reduction->start->nodes.items[opener->owner->id]);
        return try_iteration(fails, opener, reduction->diagnosis.origin.iterations[depth], error);
    }
    TRY(try_iteration(fails, opener, 0, error));
    if (*fails || body->inputs.count == 0 || !reduction_needs_inputs(reduction))
        return STATUS_OK;
    return try_iteration(fails, opener, LAST_SIGHTING, error);
}

static Status try_each(bool *fails, Opener *opener, Error *error)
{
    TRY(facts_infer(&opener->facts, opener->whole.model, error));
    FOR_EACH_NODE(node, opener->whole.model->graph) {
        opener->owner = node;
        for (opener->place = 0; !*fails && opener->place < node->subgraphs.count; opener->place++)
            TRY(try_subgraph(fails, opener, error));
    }
    return STATUS_OK;
}

Status reduction_open_subgraph(bool *is_opened, Reduction *reduction, Error *error)
{
    *is_opened = false;
    Opener opener = {.reduction = reduction};
    TRY(reproducer_clone(&opener.whole, &reduction->best, error));
    Status status = try_each(is_opened, &opener, error);
    facts_free(opener.facts);
    reproducer_free(&opener.whole);
    return status;
}
