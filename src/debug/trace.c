/* Taps fix the order of the nodes, so the one after the last tap is the one that is running. */
#include "debug/trace.h"

#include "debug/blame.h"
#include "debug/capture.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"

/* A graph is entered, or a value is computed; after a node's last, the next node runs. */
typedef struct {
    const Graph *entered;
    const Value *value;
    const Node *finished;
    bool is_opaque; /* the tap reads a stand-in, as the value is no tensor */
} Event;

typedef struct {
    const Sandbox *sandbox;
    const Model *model;
    const Facts *facts;
    const TensorList *inputs;
    RunState run;
    Model *tapped;
    ValueList tapped_values;
    Taps *taps;
    VECTOR(Event) events; /* one for each tap */
} Tracer;

static void begin_node(const Tracer *tracer, const Node *next, const Graph *graph)
{
    *tracer->run.running = next ? next : graph->owner;
    if (next) {
        tracer->run.nodes[next->id].entries = 0;
        tracer->run.nodes[next->id].entered = NULL;
    }
}

static Status observe(void *user, size_t tap, const Tensor *tensor, Error *error)
{
    (void)error;
    const Tracer *tracer = user;
    if (tap == 0)
        return STATUS_OK;
    const Event *event = &tracer->events.items[tap - 1];
    const Graph *graph = event->entered;
    if (graph && graph->owner) {
        tracer->run.nodes[graph->owner->id].entries++;
        tracer->run.nodes[graph->owner->id].entered = graph;
    }
    if (graph)
        begin_node(tracer, graph->first, graph);
    if (event->value)
        run_state_enter_value(&tracer->run, event->value, event->is_opaque ? NULL : tensor);
    if (event->finished)
        begin_node(tracer, event->finished->next, event->finished->graph);
    return STATUS_OK;
}

static void add_event(Tracer *tracer, Value *tapped, Event event)
{
    VECTOR_PUSH(&tracer->tapped->arena, &tracer->tapped_values, tapped);
    VECTOR_PUSH(&tracer->tapped->arena, &tracer->events, event);
}

static void add_node_events(Tracer *tracer, const Node *node)
{
    size_t before = tracer->events.count;
    for (size_t i = 0; i < node->output_count; i++) {
        const Value *value = node->outputs[i];
        if (!value)
            continue;
        const Fact *fact = fact_of(tracer->facts, value);
        Value *twin = tracer->tapped->values.items[value->id];
        Builder builder = builder_after(twin->producer);
        if (fact_can_be_tapped(fact) && fact->element != ELEMENT_STRING)
            add_event(tracer, twin, (Event){.value = value});
        else if (fact->kind == TYPE_TENSOR && fact->element == ELEMENT_STRING)
            add_event(tracer, BUILD(&builder, "Shape", twin),
                      (Event){.value = value, .is_opaque = true});
        else if (fact->kind == TYPE_SEQUENCE && fact->item && fact->item->kind == TYPE_TENSOR)
            add_event(tracer, BUILD(&builder, "SequenceLength", twin),
                      (Event){.value = value, .is_opaque = true});
    }
    if (tracer->events.count > before)
        tracer->events.items[tracer->events.count - 1].finished = node;
}

static void add_graph_events(Tracer *tracer, const Graph *graph, Graph *twin)
{
    Value *mark = build_scalar(&(Builder){twin, NULL, "tap"}, "entry", ELEMENT_INT64, 0);
    add_event(tracer, mark, (Event){.entered = graph});
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Value *value = graph->inputs.items[i].value;
        if (!value->initializer && fact_can_be_tapped(fact_of(tracer->facts, value)))
            add_event(tracer, twin->inputs.items[i].value, (Event){.value = value});
    }
    FOR_EACH_NODE(node, graph)
        add_node_events(tracer, node);
}

static Status open_taps(Tracer *tracer, Error *error)
{
    TRY(model_clone(&tracer->tapped, tracer->model, error));
    Arena *arena = &tracer->tapped->arena;
    GraphList graphs = graph_list_deep(arena, tracer->model->graph);
    GraphList twins = graph_list_deep(arena, tracer->tapped->graph);
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < graphs.count; i++)
        add_graph_events(tracer, graphs.items[i], twins.items[i]);
    TRY(arena_status(arena, error));
    return taps_open_on_values(&tracer->taps, tracer->sandbox, tracer->tapped,
                               &tracer->tapped_values, error);
}

static Status run_tapped(void *user, Isolation *isolation, Error *error)
{
    Tracer *tracer = user;
    isolation_begin_load(isolation);
    /* With a tap for each tensor, it loads much more slowly than the user's model. */
    isolation_allow(isolation, 10 * tracer->sandbox->seconds);
    TRY(open_taps(tracer, error));
    isolation_begin_run(isolation, 0);
    return taps_run(tracer->taps, tracer->inputs, observe, tracer, error);
}

/* In a hang, the loop that has gone round most is at fault, not the node that it had reached. */
static const Node *busiest_loop(const Tracer *tracer, const Node *node)
{
    const Node *busiest = node;
    size_t most = 1;
    for (; node; node = node->graph->owner) {
        if (tracer->run.nodes[node->id].entries > most) {
            most = tracer->run.nodes[node->id].entries;
            busiest = node;
        }
    }
    return busiest;
}

/* A sequence is only presumed to hold what went into it, so any tensor comes before it. */
static Blame blame_for_outputs(Symptom *symptom, const Tracer *tracer)
{
    const PortList *outputs = &tracer->model->graph->outputs;
    Blame blame = {0};
    int worst = 0;
    for (size_t i = 0; i < outputs->count; i++) {
        const ValueState *state = run_state_value(&tracer->run, outputs->items[i].value);
        int rank = (int)summary_finiteness(&state->latest);
        if (rank > 0 && state->latest.type != ELEMENT_UNDEFINED)
            rank += SOME_NAN;
        if (rank > worst) {
            worst = rank;
            *symptom = (Symptom){FAULT_NON_FINITE, .output = i};
            blame = state->blame;
        }
    }
    return blame;
}

static Status conclude(Origin *origin, Symptom *symptom, Arena *arena, const Tracer *tracer,
                       Error *error)
{
    Blame blame = {0};
    if (symptom->kind == FAULT_NONE) {
        blame = blame_for_outputs(symptom, tracer);
    } else if (*tracer->run.running) {
        blame.node =
            symptom->is_hang ? busiest_loop(tracer, *tracer->run.running) : *tracer->run.running;
        run_state_note_node(&tracer->run, blame.node);
    }
    *origin = (Origin){blame.node, blame.source, .is_traced = true};
    if (blame.node) {
        const NodeState *state = &tracer->run.nodes[blame.node->id];
        memcpy(origin->iterations, state->iterations, sizeof origin->iterations);
        origin->inputs = arena_copy(arena, &tracer->run.noted_inputs[state->first_input],
                                    blame.node->input_count, sizeof(TensorSummary));
    }
    return arena_status(arena, error);
}

Status model_trace(Origin *origin, Symptom *symptom, Arena *arena, const Sandbox *sandbox,
                   const Model *model, const Facts *facts, const TensorList *inputs, Error *error)
{
    Tracer tracer = {sandbox, model, facts, .inputs = inputs};
    TRY(run_state_open(&tracer.run, model, error));
    Status status = isolate(symptom, sandbox, 1, run_tapped, &tracer, error);
    if (status == STATUS_OK)
        status = conclude(origin, symptom, arena, &tracer, error);
    run_state_close(&tracer.run);
    return status;
}

Status model_trace_here(Origin *origin, Arena *arena, Runtime *runtime, const Model *model,
                        const Facts *facts, const TensorList *inputs, Error *error)
{
    Tracer tracer = {&(Sandbox){.runtime = runtime}, model, facts, .inputs = inputs};
    TRY(run_state_open(&tracer.run, model, error));
    Status status = open_taps(&tracer, error);
    if (status == STATUS_OK)
        status = taps_run(tracer.taps, inputs, observe, &tracer, error);
    if (status == STATUS_OK)
        status = conclude(origin, &(Symptom){0}, arena, &tracer, error);
    taps_free(tracer.taps);
    model_free(tracer.tapped);
    run_state_close(&tracer.run);
    return status;
}
