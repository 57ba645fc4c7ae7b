#include "quant/calibrate/calibrate.h"

#include <pthread.h>

#include "base/memory.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/cut/cut.h"
#include "passes/quiet.h"
#include "passes/repair/repairs.h"
#include "quant/calibrate/blocks.h"
#include "quant/calibrate/observe.h"
#include "quant/calibrate/reorders.h"
#include "quant/plan/source.h"
#include "runtime/taps.h"

/* From so many samples on, half of them show the moments nearly as well. They go in runs, since
 * every fourth is held out. */
enum { PLENTY_FOR_MOMENTS = 100, MOMENTS_RUN = 4 };

/* What is wanted of one value. */
typedef struct {
    bool is_wanted, needs_moments;
    ChannelAxis axis;
    size_t channels;
} Request;

/* Threads add to the same statistics, so memory does not grow with their number. */
typedef struct {
    TensorStatistics *tensor; /* NULL for an output that only keeps a subgraph running */
    TensorStatistics *half;   /* of the even samples; or NULL */
    size_t lanes;             /* of the blocks in which it is shown; or 0 */
    pthread_mutex_t lock;
} Probe;

typedef struct {
    PreparedModel *prepared, *half;
    Arena arena;
    Request *requests;        /* by value id */
    ValueList outputs, inner; /* of the main graph, and of subgraphs */
    VECTOR(Probe) probes;     /* one for each of those */
    const Binner *binner;
    bool has_plenty;
    Model *part;
    Taps *taps;
    pthread_mutex_t lock; /* for the count of samples */
} Calibration;

static void want(Calibration *calibration, const Value *value)
{
    const PreparedModel *prepared = calibration->prepared;
    const Fact *fact = fact_of(prepared->facts, value);
    bool may_be_float = fact->element == ELEMENT_FLOAT || fact->element == ELEMENT_UNDEFINED;
    if (value && !value->initializer && may_be_float && !fact->item)
        calibration->requests[value->id].is_wanted = true;
}

static void set_axis(Request *request, ChannelAxis axis, size_t channels)
{
    if (request->axis == AXIS_NONE && channels <= MOST_CHANNELS_APART) {
        request->axis = axis;
        request->channels = channels;
    }
}

static void tell_channels_apart(Calibration *calibration, const Value *value)
{
    const Fact *fact = fact_of(calibration->prepared->facts, value);
    int64_t channels;
    if (fact->has_rank && fact->rank > 2 && expr_number(&channels, fact->dims[1]) && channels > 0)
        set_axis(&calibration->requests[value->id], AXIS_SECOND, (size_t)channels);
}

/* A feature map keeps its channels through all that does not reshape it, and lends them to what it
 * joins. */
static void inherit_axis(Calibration *calibration, const Node *node)
{
    bool joins = node_is(node, "Add") || node_is(node, "Concat"), reads_map = false;
    size_t count = joins ? node->input_count : 1;
    for (size_t i = 0; i < count; i++)
        reads_map |=
            node->inputs[i] && calibration->requests[node->inputs[i]->id].axis == AXIS_SECOND;
    if (!reads_map || node_has_trait(node, OP_RESHAPES) || node_is(node, "Transpose"))
        return;
    for (size_t i = 0; i < count; i++)
        if (node->inputs[i] && !node->inputs[i]->initializer)
            tell_channels_apart(calibration, node->inputs[i]);
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            tell_channels_apart(calibration, node->outputs[i]);
}

static void request_for_node(Calibration *calibration, const Node *node)
{
    Layer layer;
    bool is_layer = layer_of(&layer, node);
    for (size_t i = 0; i < node->input_count; i++)
        if (node_reads_activation(node, i))
            want(calibration, node->inputs[i]);
    for (size_t i = 0; i < node->output_count; i++)
        want(calibration, node->outputs[i]);
    if (!is_layer)
        inherit_axis(calibration, node);
    if (!is_layer || layer.input_axis == AXIS_NONE)
        return;
    if (layer.input_axis == AXIS_SECOND)
        set_axis(&calibration->requests[node->outputs[0]->id], AXIS_SECOND, layer.outputs);
    Request *input = &calibration->requests[node->inputs[0]->id];
    set_axis(input, layer.input_axis, layer.groups * layer.depth);
    input->needs_moments |= input->axis == layer.input_axis;
}

static bool follows_from_inputs(const Calibration *calibration, const Value *value)
{
    const PreparedModel *prepared = calibration->prepared;
    const Request *request = &calibration->requests[value->id];
    Source source = source_of(prepared, value);
    return !activation_is_spelled_out(activation_making(&prepared->activations, value)) &&
           source.axis == request->axis && source.channels == MAX(request->channels, 1);
}

/* NULL when nothing of it needs to be counted. */
static TensorStatistics *statistics_for(Calibration *calibration, const Value *value)
{
    PreparedModel *prepared = calibration->prepared;
    const Request *request = &calibration->requests[value->id];
    source_update(prepared, value);
    bool follows = follows_from_inputs(calibration, value);
    if (!request->is_wanted || (follows && !request->needs_moments))
        return NULL;
    TensorStatistics *tensor =
        statistics_add(&prepared->statistics, value->name, request->axis, MAX(request->channels, 1),
                       !follows, request->needs_moments);
    if (!follows)
        source_update(prepared, value);
    return tensor;
}

static bool holds_wanted_value(const Calibration *calibration, const Node *node)
{
    for (size_t i = 0; node && i < node->subgraphs.count; i++)
        FOR_EACH_NODE_DEEP(inner, node->subgraphs.items[i])
            if (node_output(inner, 0) && calibration->requests[inner->outputs[0]->id].is_wanted)
                return true;
    return false;
}

static void add_probe(Calibration *calibration, Value *value)
{
    Probe probe = {statistics_for(calibration, value), .lock = PTHREAD_MUTEX_INITIALIZER};
    bool is_inner = value->graph->owner != NULL;
    if (!probe.tensor && (is_inner || fact_of(calibration->prepared->facts, value)->item ||
                          !holds_wanted_value(calibration, value->producer)))
        return;
    ValueList *values = is_inner ? &calibration->inner : &calibration->outputs;
    VECTOR_PUSH(&calibration->arena, values, value);
    VECTOR_PUSH(&calibration->arena, &calibration->probes, probe);
}

static Status place_probes(Calibration *calibration, Error *error)
{
    PreparedModel *prepared = calibration->prepared;
    calibration->requests =
        ARENA_ARRAY(&calibration->arena, Request, prepared->model->values.count);
    if (!calibration->requests)
        return fail_memory(error);
    TRY(sources_find(prepared, error));
    FOR_EACH_PLANNED_NODE(node, prepared)
        if (!notes_of(prepared, node)->reason && notes_of(prepared, node)->kind != KIND_RECURRENT)
            request_for_node(calibration, node);
    for (size_t i = 0; i < prepared->flow.count; i++)
        add_probe(calibration, prepared->flow.items[i]);
    TRY(arena_status(&prepared->statistics.arena, error));
    return arena_status(&calibration->arena, error);
}

static Status mirror_probes(Calibration *calibration, Error *error)
{
    for (size_t i = 0; i < calibration->probes.count; i++) {
        Probe *probe = &calibration->probes.items[i];
        const TensorStatistics *whole = probe->tensor;
        if (whole)
            probe->half = statistics_add(&calibration->half->statistics, whole->name, whole->axis,
                                         whole->channels, whole->histograms, whole->moments);
    }
    return sources_find(calibration->half, error);
}

typedef struct {
    Calibration *calibration;
    size_t sample;
    bool is_in_half;
} Visit;

static Status read_tap(void *user, size_t output, const Tensor *tensor, Error *error)
{
    const Visit *visit = user;
    const Calibration *calibration = visit->calibration;
    Probe *probe = &calibration->probes.items[output];
    if (!probe->tensor)
        return STATUS_OK;
    Sampling sampling = {visit->sample * calibration->probes.count + output,
                         calibration->has_plenty && visit->sample / MOMENTS_RUN % 2 == 1,
                         probe->lanes};
    pthread_mutex_lock(&probe->lock);
    Status status = statistics_observe(visit->is_in_half ? probe->half : probe->tensor,
                                       calibration->binner, tensor, sampling, error);
    pthread_mutex_unlock(&probe->lock);
    return status;
}

static Status calibrate_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    (void)worker;
    Calibration *calibration = user;
    Visit visit = {calibration, sample->index, calibration->half && sample->index % 2 == 0};
    Status status = taps_run(calibration->taps, &sample->inputs, read_tap, &visit, error);
    pthread_mutex_lock(&calibration->lock);
    (visit.is_in_half ? calibration->half : calibration->prepared)->statistics.sample_count++;
    pthread_mutex_unlock(&calibration->lock);
    return status;
}

static Status read_in_blocks(Calibration *calibration, Runtime *runtime, Error *error)
{
    BlockedModel blocked;
    TRY(blocked_model_make(&blocked, runtime, calibration->part, calibration->prepared, error));
    if (!blocked.model)
        return STATUS_OK;
    model_free(calibration->part);
    calibration->part = blocked.model;
    Graph *graph = blocked.model->graph;
    for (size_t i = 0; i < graph->outputs.count; i++) {
        Probe *probe = &calibration->probes.items[i];
        Value *twin = blocked_twin(graph->outputs.items[i].value);
        if (twin && probe->tensor && probe->tensor->axis == AXIS_SECOND) {
            graph_set_output(graph, i, twin);
            probe->lanes = blocked.lanes;
        }
    }
    TRY(model_status(blocked.model, error));
    return pass_run_quietly(blocked.model, &dead_nodes_pass, 0, error);
}

static Status run_calibration(Calibration *calibration, const RunSetup *setup, Error *error)
{
    TRY(place_probes(calibration, error));
    if (calibration->half)
        TRY(mirror_probes(calibration, error));
    if (calibration->outputs.count == 0 || setup->samples.count == 0)
        return STATUS_OK;
    /* Of all shards, which must count alike. */
    size_t samples = dataset_count(setup->samples.dataset);
    calibration->has_plenty = samples >= PLENTY_FOR_MOMENTS;
    TRY(model_clone_up_to(&calibration->part, calibration->prepared->model, &calibration->outputs,
                          error));
    if (!setup->provider && calibration->inner.count == 0 &&
        blocks_save_time(calibration->prepared, samples))
        TRY(read_in_blocks(calibration, setup->runtime, error));
    TRY(model_status(calibration->part, error));
    SessionOptions options = setup_session_options(setup);
    ValueList *inner = &calibration->inner;
    for (size_t i = 0; i < inner->count; i++)
        inner->items[i] = calibration->part->values.items[inner->items[i]->id];
    TRY(taps_open(&calibration->taps, setup->runtime, calibration->part, inner, &options, error));
    return for_each_sample(&setup->workers, &setup->samples, calibrate_sample, calibration, error);
}

Status calibrate_with_half(PreparedModel *prepared, PreparedModel *half, const RunSetup *setup,
                           Error *error)
{
    Calibration calibration = {.prepared = prepared,
                               .half = half,
                               .binner = binner_at(0),
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    Status status = run_calibration(&calibration, setup, error);
    taps_free(calibration.taps);
    model_free(calibration.part);
    arena_free(&calibration.arena);
    memory_give_back();
    TRY(status);
    return half ? statistics_merge(&prepared->statistics, &half->statistics, error) : STATUS_OK;
}

Status calibrate(PreparedModel *prepared, const RunSetup *setup, Error *error)
{
    return calibrate_with_half(prepared, NULL, setup, error);
}
