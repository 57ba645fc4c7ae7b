#include "quant/calibrate/calibrate.h"

#include <pthread.h>

#include "ir/edit.h"
#include "ir/query.h"
#include "quant/plan/curve.h"
#include "runtime/taps.h"

enum {
    FEWEST_TO_HOLD_OUT = 32,
    HELD_OUT_SHARE = 4, /* one sample in so many */
    MOST_HELD_OUT = 128,
    MOST_CHANNELS_APART = 1 << 16,
};

Status samples_split(SampleSplit *split, Arena *arena, Dataset *dataset, Shard shard, Error *error)
{
    size_t total = dataset_count(dataset);
    size_t held = total < FEWEST_TO_HOLD_OUT ? 0 : MIN(total / HELD_OUT_SHARE, MOST_HELD_OUT);
    size_t *used = ARENA_ARRAY(arena, size_t, total), *spared = ARENA_ARRAY(arena, size_t, held);
    if (!used || !spared)
        return fail_memory(error);
    *split = (SampleSplit){{dataset, used, 0}, {dataset, spared, 0}, held > 0};
    for (size_t i = 0; i < total; i++) {
        size_t earlier = split->verification.count;
        if ((i + 1) * held / total > earlier)
            spared[split->verification.count++] = i;
        else if ((i - earlier) % shard.count == shard.index - 1)
            used[split->calibration.count++] = i;
    }
    if (!split->is_held_out)
        split->verification = all_samples(dataset);
    return STATUS_OK;
}

/* What is wanted of one value. */
typedef struct {
    bool is_wanted, needs_moments;
    ChannelAxis axis;
    size_t channels;
} Wish;

/* Threads add to the same statistics, so memory does not grow with their number. */
typedef struct {
    TensorStatistics *tensor;
    pthread_mutex_t lock;
} Probe;

typedef struct {
    Subject *subject;
    Arena arena;
    Wish *wishes; /* by value id */
    ValueList outputs;
    VECTOR(Probe) probes; /* one for each output */
    const Binner *binner;
    Model *part;
    Taps *taps;
    pthread_mutex_t lock; /* for the count of samples */
} Calibration;

static void want(Calibration *calibration, const Value *value)
{
    const Subject *subject = calibration->subject;
    const Fact *fact = fact_of(subject->facts, value);
    bool may_be_float = fact->element == ELEMENT_FLOAT || fact->element == ELEMENT_UNDEFINED;
    if (value && !value->initializer && may_be_float && !fact->item)
        calibration->wishes[value->id].is_wanted = true;
}

static void set_axis(Wish *wish, ChannelAxis axis, size_t channels)
{
    if (wish->axis == AXIS_NONE && channels <= MOST_CHANNELS_APART) {
        wish->axis = axis;
        wish->channels = channels;
    }
}

/* A feature map keeps its channels through all that does not reshape it. */
static void inherit_axis(Calibration *calibration, const Node *node, const Value *output)
{
    const Fact *fact = fact_of(calibration->subject->facts, output);
    int64_t channels;
    if (calibration->wishes[node->inputs[0]->id].axis == AXIS_SECOND && fact->has_rank &&
        fact->rank > 2 && !node_has_trait(node, OP_RESHAPES) && !node_is(node, "Transpose") &&
        expr_number(&channels, fact->dims[1]) && channels > 0)
        set_axis(&calibration->wishes[output->id], AXIS_SECOND, (size_t)channels);
}

static void wish_for_node(Calibration *calibration, const Node *node)
{
    Layer layer;
    bool is_layer = layer_of(&layer, node);
    for (size_t i = 0; i < node->input_count; i++)
        if (node_reads_activation(node, i))
            want(calibration, node->inputs[i]);
    for (size_t i = 0; i < node->output_count; i++) {
        want(calibration, node->outputs[i]);
        if (!is_layer && node->outputs[i])
            inherit_axis(calibration, node, node->outputs[i]);
    }
    if (!is_layer || layer.input_axis == AXIS_NONE)
        return;
    if (layer.input_axis == AXIS_SECOND)
        set_axis(&calibration->wishes[node->outputs[0]->id], AXIS_SECOND, layer.outputs);
    Wish *input = &calibration->wishes[node->inputs[0]->id];
    set_axis(input, layer.input_axis, layer.groups * layer.depth);
    input->needs_moments |= input->axis == layer.input_axis;
}

static bool follows_from_input(const Calibration *calibration, const Wish *wish,
                               const Activation *activation)
{
    if (!activation->input)
        return false;
    const Wish *source = &calibration->wishes[activation->input->id];
    const TensorStatistics *tensor =
        statistics_find(&calibration->subject->statistics, activation->input->name);
    return tensor && tensor->histograms && source->axis == wish->axis &&
           source->channels == wish->channels;
}

static void add_probe(Calibration *calibration, Value *value)
{
    Wish *wish = value ? &calibration->wishes[value->id] : NULL;
    if (!wish || !wish->is_wanted)
        return;
    Activation activation = activation_making(value);
    bool follows = follows_from_input(calibration, wish, &activation);
    if (follows && !wish->needs_moments)
        return;
    Probe probe = {.lock = PTHREAD_MUTEX_INITIALIZER};
    VECTOR_PUSH(&calibration->arena, &calibration->outputs, value);
    probe.tensor = statistics_add(&calibration->subject->statistics, value->name, wish->axis,
                                  MAX(wish->channels, 1), !follows, wish->needs_moments);
    VECTOR_PUSH(&calibration->arena, &calibration->probes, probe);
}

static Status place_probes(Calibration *calibration, Error *error)
{
    Subject *subject = calibration->subject;
    const Graph *graph = subject->model->graph;
    calibration->wishes = ARENA_ARRAY(&calibration->arena, Wish, subject->model->values.count);
    if (!calibration->wishes)
        return fail_memory(error);
    FOR_EACH_NODE(node, graph)
        if (!notes_of(subject, node)->hold.name)
            wish_for_node(calibration, node);
    for (size_t i = 0; i < graph->inputs.count; i++)
        add_probe(calibration, graph->inputs.items[i].value);
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->output_count; i++)
            add_probe(calibration, node->outputs[i]);
    TRY(arena_status(&subject->statistics.arena, error));
    return arena_status(&calibration->arena, error);
}

typedef struct {
    Calibration *calibration;
    size_t sample;
} Visit;

static Status read_tap(void *user, size_t output, const Tensor *tensor, Error *error)
{
    const Visit *visit = user;
    const Calibration *calibration = visit->calibration;
    Probe *probe = &calibration->probes.items[output];
    uint64_t seed = visit->sample * calibration->probes.count + output;
    pthread_mutex_lock(&probe->lock);
    Status status = statistics_observe(probe->tensor, calibration->binner, tensor, seed, error);
    pthread_mutex_unlock(&probe->lock);
    return status;
}

static Status calibrate_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    (void)worker;
    Calibration *calibration = user;
    Visit visit = {calibration, sample->index};
    Status status = taps_run(calibration->taps, &sample->inputs, read_tap, &visit, error);
    pthread_mutex_lock(&calibration->lock);
    calibration->subject->statistics.sample_count++;
    pthread_mutex_unlock(&calibration->lock);
    return status;
}

/*
 * ONNX Runtime moves a Conv's maps into blocks of channels, and back to be observed. A
 * pointwise one is as fast without, and is left alone if its weight is an input that could change.
 */
static void keep_pointwise_layers_planar(Model *model)
{
    FOR_EACH_NODE(node, model->graph) {
        Layer layer;
        if (!node_is(node, "Conv") || !layer_of(&layer, node) || layer.layout.taps > 1)
            continue;
        const Tensor *weight = layer.weight;
        graph_add_input(model->graph, node->inputs[1],
                        type_tensor(&model->arena, weight->type, weight->rank, weight->dims));
    }
}

static Status run_calibration(Calibration *calibration, const Bench *bench, Error *error)
{
    TRY(place_probes(calibration, error));
    if (calibration->outputs.count == 0 || bench->samples.count == 0)
        return STATUS_OK;
    TRY(clone_up_to(&calibration->part, calibration->subject->model, &calibration->outputs, error));
    if (!bench->provider)
        keep_pointwise_layers_planar(calibration->part);
    TRY(model_status(calibration->part, error));
    SessionOptions options = bench_session_options(bench);
    TRY(taps_open(&calibration->taps, bench->runtime, calibration->part, &options, error));
    return for_each_sample(&bench->workers, &bench->samples, calibrate_sample, calibration, error);
}

Status calibrate(Subject *subject, const Bench *bench, Error *error)
{
    Calibration calibration = {
        .subject = subject, .binner = binner_at(0), .lock = PTHREAD_MUTEX_INITIALIZER};
    Status status = run_calibration(&calibration, bench, error);
    taps_free(calibration.taps);
    model_free(calibration.part);
    arena_free(&calibration.arena);
    return status;
}
