#include "debug/capture.h"

#include "debug/part.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"

typedef struct {
    const Sandbox *sandbox;
    const Model *model;
    const Facts *facts;
    const TensorList *inputs;
    const WantedList *wanted;
    Capture *capture;
    VECTOR(size_t) tapped; /* places in `wanted` */
    size_t *sightings;     /* likewise */
    size_t missing;
    Isolation *isolation;
} Capturer;

bool fact_can_be_tapped(const Fact *fact)
{
    if (fact->kind != TYPE_TENSOR || fact->element == ELEMENT_UNDEFINED)
        return fact->kind == TYPE_TENSOR || fact->kind == TYPE_UNKNOWN;
    return fact->element == ELEMENT_STRING ||
           (element_is_numeric(fact->element) && element_bits(fact->element) >= 8);
}

Status taps_open_on_values(Taps **taps, const Sandbox *sandbox, Model *model,
                           const ValueList *values, Error *error)
{
    Graph *graph = model->graph;
    while (graph->outputs.count > 0)
        graph_remove_output(graph, graph->outputs.count - 1);
    graph_add_output(graph, build_scalar(&(Builder){graph, NULL, "tap"}, "end", ELEMENT_INT64, 0),
                     NULL);
    TRY(model_status(model, error));
    SessionOptions options = sandbox->session;
    options.optimization = OPTIMIZE_NONE;
    return taps_open(taps, sandbox->runtime, model, values, &options, error);
}

static Status keep_tensor(void *user, size_t tap, const Tensor *tensor, Error *error)
{
    Capturer *capturer = user;
    if (tap == 0)
        return STATUS_OK;
    size_t place = capturer->tapped.items[tap - 1];
    const Wanted *wanted = &capturer->wanted->items[place];
    size_t sighting = capturer->sightings[place]++;
    if (wanted->sighting != sighting && wanted->sighting != LAST_SIGHTING)
        return STATUS_OK;
    TRY(spool_append(&capturer->capture->spool, place, tensor, error));
    if (wanted->sighting == sighting || !wanted->value->graph->owner)
        capturer->missing--;
    /* What follows may hang. */
    if (capturer->missing == 0)
        isolation_end(capturer->isolation, NULL);
    return STATUS_OK;
}

static Status run_part(void *user, Isolation *isolation, Error *error)
{
    Capturer *capturer = user;
    const Model *model = capturer->model;
    Arena *arena = &capturer->capture->arena;
    bool *kept = ARENA_ARRAY(arena, bool, model->nodes.count);
    capturer->sightings = ARENA_ARRAY(arena, size_t, capturer->wanted->count);
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < capturer->tapped.count; i++) {
        const Value *value = capturer->wanted->items[capturer->tapped.items[i]].value;
        const Node *maker = value->graph->owner ? value->graph->owner : value->producer;
        kept[node_ancestor_in(maker, model->graph)->id] = true;
    }
    nodes_keep_ancestors(kept, arena, model->graph);
    Model *part;
    TRY(model_part(&part, model, capturer->facts, kept, error));
    ValueList values = {0};
    for (size_t i = 0; i < capturer->tapped.count; i++) {
        const Value *value = capturer->wanted->items[capturer->tapped.items[i]].value;
        VECTOR_PUSH(arena, &values, part->values.items[value->id]);
    }
    TRY(arena_status(arena, error));

    capturer->isolation = isolation;
    capturer->missing = values.count;
    Taps *taps;
    isolation_begin_load(isolation);
    TRY(taps_open_on_values(&taps, capturer->sandbox, part, &values, error));
    isolation_begin_run(isolation, 0);
    return taps_run(taps, capturer->inputs, keep_tensor, capturer, error);
}

Status capture_tensors(Capture *capture, const Sandbox *sandbox, const Model *model,
                       const Facts *facts, const TensorList *inputs, const WantedList *wanted,
                       Error *error)
{
    *capture = (Capture){0};
    Capturer capturer = {sandbox, model, facts, inputs, wanted, .capture = capture};
    capture->tensors = ARENA_ARRAY(&capture->arena, const Tensor *, wanted->count);
    for (size_t i = 0; capture->tensors && i < wanted->count; i++) {
        const Value *value = wanted->items[i].value;
        bool is_inner_input = value->is_input && value->graph->owner;
        const Tensor *given = value->is_input ? tensors_find(inputs, value->name) : NULL;
        if (!value->producer && !is_inner_input)
            capture->tensors[i] = given ? given : value->initializer;
        else if (fact_can_be_tapped(fact_of(facts, value)))
            VECTOR_PUSH(&capture->arena, &capturer.tapped, i);
    }
    TRY(arena_status(&capture->arena, error));
    if (capturer.tapped.count == 0 || !sandbox->runtime)
        return STATUS_OK;
    Symptom ignored;
    TRY(spool_open(&capture->spool, error));
    TRY(isolate(&ignored, sandbox, 1, run_part, &capturer, error));
    return spool_read(capture->tensors, &capture->arena, &capture->spool, error);
}

void capture_free(Capture *capture)
{
    spool_close(&capture->spool);
    arena_free(&capture->arena);
    capture->tensors = NULL;
}
