#include "compare/layers/layers.h"

#include <math.h>

#include "compare/layers/growth.h"
#include "compare/layers/probe.h"
#include "infer/operands.h"
#include "ir/order.h"
#include "ir/query.h"
#include "outputs/layout.h"

enum { USUAL_IMAGE_SIDE = 640 };

/* In dB. Eight bits give about `healthy`, so nothing above it counts as a loss. */
static const double healthy = 40, far_worse = 10;

/* What is known of one value of the reference. */
typedef struct {
    bool is_varying;   /* it depends on the contents of an input */
    const Value *root; /* the one tensor that it is an elementwise function of, or NULL */
    LayerError *layer; /* NULL if it was not measured */
    bool is_read_raw;  /* by anything but an activation */
    double activated;  /* the worst dB among the activations that read it; NaN if none is known */
    double in_next_layers; /* the worst dB behind the next weights; -inf if an output comes first */
    const LayerError *worst; /* of it and all that it depends on; NULL if they are healthy */
} Note;

typedef struct {
    Tracer tracer;
    NodeList nodes;
    const MatchedTensor *matched;
    VECTOR(Probe) probes;
    Note *notes;      /* by value */
    bool *is_exposed; /* by value of the candidate */
} Survey;

static double estimate_bytes(const Fact *fact)
{
    double bytes = sizeof(float);
    for (size_t i = 0; fact->has_rank && i < fact->rank; i++) {
        bool is_batch = i == 0 && !expr_number(NULL, fact->dims[i]);
        bytes *= is_batch ? 1 : expr_estimate(fact->dims[i], USUAL_IMAGE_SIDE);
    }
    return bytes;
}

static void add_probe(Survey *survey, const Value *value, const MatchedTensor *match)
{
    Arena *arena = &survey->tracer.arena;
    Segments segments = trace_segments(&survey->tracer, value);
    Probe probe = {value, match, estimate_bytes(fact_of(survey->tracer.facts, value)),
                   .axis = segments.axis, .part_count = MAX(segments.count, 1)};
    probe.parts = ARENA_ARRAY(arena, TensorError, probe.part_count);
    probe.ends = segments.count > 0 ? ARENA_ARRAY(arena, size_t, segments.count) : NULL;
    for (size_t i = 0; probe.ends && i < segments.count; i++)
        probe.ends[i] = segments.items[i].end;
    survey->is_exposed[match->value->id] = true;
    VECTOR_PUSH(arena, &survey->probes, probe);
}

static ValueList reads_of(Survey *survey, const Node *node)
{
    ValueList reads = {0};
    if (!node_has_trait(node, OP_READS_SHAPE))
        node_list_reads(&reads, &survey->tracer.arena, node);
    return reads;
}

static bool varies(const Survey *survey, const Value *value)
{
    return survey->notes[value->id].is_varying || (value->is_input && !value->initializer);
}

/* The x of any node in x * Sigmoid(x), and so of any activation that is spelled out in nodes. */
static const Value *root_of(const Survey *survey, const Node *node, ValueList reads)
{
    const Value *root = NULL;
    for (size_t i = 0; node_has_trait(node, OP_ELEMENTWISE) && i < reads.count; i++) {
        const Value *read = reads.items[i];
        if (!varies(survey, read))
            continue;
        const Value *origin = survey->notes[read->id].root ? survey->notes[read->id].root : read;
        if (root && origin != root)
            return NULL;
        root = origin;
    }
    return root;
}

static bool factors_fit(const ChannelFactors *factors, const Fact *fact)
{
    size_t axis;
    return !factors || (fact_axis(&axis, fact, factors->axis) &&
                        expr_is(fact->dims[axis], (int64_t)factors->count) != ANSWER_NO);
}

static void probe_node(Survey *survey, LayerComparison *result, const Node *node)
{
    ValueList reads = reads_of(survey, node);
    bool is_varying = false;
    for (size_t i = 0; i < reads.count; i++)
        is_varying |= varies(survey, reads.items[i]);
    for (size_t i = 0; is_varying && i < node->output_count; i++) {
        const Value *value = node->outputs[i];
        if (!value)
            continue;
        survey->notes[value->id] =
            (Note){.is_varying = true,
                   .root = root_of(survey, node, reads),
                   .activated = NAN,
                   .in_next_layers = value_is_output(value) ? -INFINITY : NAN};
        const Fact *fact = fact_of(survey->tracer.facts, value);
        const MatchedTensor *match = &survey->matched[value->id];
        if (!element_is_float(fact->element) && fact->element != ELEMENT_UNDEFINED)
            continue;
        if (!match->value || !factors_fit(match->factors, fact))
            result->unmatched++;
        else if (!survey->is_exposed[match->value->id])
            add_probe(survey, value, match);
    }
}

/* Boxes drown out scores, so a part that is far worse than the whole speaks for the tensor. */
static LayerError summarize(Arena *arena, const Survey *survey, const Probe *probe)
{
    const Value *value = probe->value;
    LayerError layer = {arena_strdup(arena, value->name),
                        arena_strdup(arena, node_label(value->producer)),
                        arena_strdup(arena, value->producer->op_type),
                        arena_strdup(arena, probe->match->value->name), .part = ""};
    size_t worst = 0;
    for (size_t i = 0; i < probe->part_count; i++) {
        tensor_error_merge(&layer.error, &probe->parts[i]);
        if (tensor_error_relative(&probe->parts[i]) > tensor_error_relative(&probe->parts[worst]))
            worst = i;
    }
    if (probe->ends && tensor_error_decibels(&probe->parts[worst]) <
                           tensor_error_decibels(&layer.error) - far_worse) {
        layer.error = probe->parts[worst];
        layer.part = slice_name(arena, worst > 0 ? probe->ends[worst - 1] : 0, probe->ends[worst],
                                fact_of(survey->tracer.facts, value)->rank, probe->axis);
    }
    return layer;
}

static void list_layers(LayerComparison *result, Arena *arena, Survey *survey)
{
    result->layers.items = ARENA_ARRAY(arena, LayerError, survey->probes.count);
    for (size_t i = 0; result->layers.items && i < survey->probes.count; i++) {
        const Probe *probe = &survey->probes.items[i];
        LayerError layer = summarize(arena, survey, probe);
        if (layer.error.count == 0 && layer.error.misshapen == 0)
            continue;
        survey->notes[probe->value->id].layer = &result->layers.items[result->layers.count];
        result->layers.items[result->layers.count++] = layer;
    }
    result->layers.capacity = result->layers.count;
}

/* Sets what a value passes on, once its readers are done, and returns it; NaN if not known. */
static double settle(Survey *survey, const Value *value)
{
    const Note *note = &survey->notes[value->id];
    double decibels = note->layer ? tensor_error_decibels(&note->layer->error) : NAN;
    bool is_part = note->layer && note->layer->part[0]; /* its reader may be judged as a whole */
    if (note->is_varying && !note->is_read_raw && !is_part && !value_is_output(value))
        decibels = fmax(decibels, note->activated);
    if (note->layer)
        note->layer->passed_on = decibels;
    return decibels;
}

/*
 * A quantizer may clip what an activation flattens anyway, such as the negative tail before a SiLU,
 * so a tensor is no worse than what its activations make of it. An offset only dilutes an error.
 */
static void look_through_activations(Survey *survey)
{
    for (size_t i = survey->nodes.count; i-- > 0;) {
        const Node *node = survey->nodes.items[i];
        double decibels = NAN;
        for (size_t k = 0; k < node->output_count; k++)
            if (node->outputs[k])
                decibels = fmin(decibels, settle(survey, node->outputs[k]));
        const Value *output = node_output(node, 0);
        bool activates = output && survey->notes[output->id].root && !node_is(node, "Add") &&
                         !node_is(node, "Sub");
        ValueList reads = reads_of(survey, node);
        for (size_t k = 0; k < reads.count; k++) {
            Note *note = &survey->notes[reads.items[k]->id];
            note->is_read_raw |= !activates;
            note->activated = fmin(note->activated, decibels);
        }
    }
}

static double in_next_layers(const Note *output, const Node *node)
{
    if (!node_has_trait(node, OP_WEIGHTED))
        return output->in_next_layers;
    double decibels = output->layer ? output->layer->passed_on : -INFINITY;
    /* A last layer's bias can hide a ruined input. */
    return output->in_next_layers == -INFINITY && decibels < healthy ? -INFINITY : decibels;
}

/* A quantizer may rescale a tensor's channels under its old name, and undo that in the next
 * weights. */
static void look_through_rescaling(Survey *survey)
{
    for (size_t i = survey->nodes.count; i-- > 0;) {
        const Node *node = survey->nodes.items[i];
        double decibels = NAN;
        for (size_t k = 0; k < node->output_count; k++) {
            const Note *note = node->outputs[k] ? &survey->notes[node->outputs[k]->id] : NULL;
            if (!note || !note->is_varying)
                continue;
            if (note->layer && note->in_next_layers >= note->layer->passed_on + far_worse)
                note->layer->passed_on = note->in_next_layers;
            decibels = fmin(decibels, in_next_layers(note, node));
        }
        ValueList reads = reads_of(survey, node);
        for (size_t k = 0; k < reads.count; k++) {
            Note *note = &survey->notes[reads.items[k]->id];
            note->in_next_layers = fmin(note->in_next_layers, decibels);
        }
    }
}

static double quality(const LayerError *worst)
{
    return worst ? worst->passed_on : healthy;
}

/* A tensor can look better than those before it, as when an offset is added, without being so. */
static const LayerError *worst_feeding(Survey *survey, const Node *node)
{
    ValueList reads = reads_of(survey, node);
    const LayerError *worst = NULL;
    for (size_t i = 0; i < reads.count; i++) {
        const LayerError *other = survey->notes[reads.items[i]->id].worst;
        if (quality(other) < quality(worst))
            worst = other;
    }
    return worst;
}

static void find_causes(LayerComparison *result, Survey *survey)
{
    for (size_t i = 0; i < survey->nodes.count; i++) {
        const Node *node = survey->nodes.items[i];
        const LayerError *cause = worst_feeding(survey, node);
        for (size_t k = 0; k < node->output_count; k++) {
            if (!node->outputs[k])
                continue;
            Note *note = &survey->notes[node->outputs[k]->id];
            LayerError *layer = note->layer;
            if (layer) {
                layer->cause = cause ? (size_t)(cause - result->layers.items) : NO_LAYER;
                layer->drop = MAX(quality(cause) - layer->passed_on, 0);
            }
            note->worst = layer && layer->drop > 0 ? layer : cause;
        }
    }
}

static Status compare(LayerComparison *result, Arena *arena, Survey *survey, const RunSetup *setup,
                      const Model *candidate, Error *error)
{
    const Model *reference = survey->tracer.model;
    Arena *scratch = &survey->tracer.arena;
    survey->nodes = graph_order(scratch, reference->graph).nodes;
    survey->matched = tensors_match(scratch, reference, candidate);
    survey->notes = ARENA_ARRAY(scratch, Note, reference->values.count);
    survey->is_exposed = ARENA_ARRAY(scratch, bool, candidate->values.count);
    TRY(arena_status(scratch, error));
    for (size_t i = 0; i < survey->nodes.count; i++)
        probe_node(survey, result, survey->nodes.items[i]);
    TRY(arena_status(scratch, error));
    TRY(probes_measure(&result->samples, survey->probes.items, survey->probes.count, setup,
                       reference, candidate, error));
    list_layers(result, arena, survey);
    look_through_activations(survey);
    look_through_rescaling(survey);
    find_causes(result, survey);
    TRY(arena_status(scratch, error));
    growth_find(result, scratch);
    TRY(arena_status(scratch, error));
    return arena_status(arena, error);
}

Status layers_compare(LayerComparison *result, Arena *arena, const RunSetup *setup,
                      const Model *reference, const Model *candidate, Error *error)
{
    *result = (LayerComparison){0};
    Survey survey = {0};
    Status status = tracer_open(&survey.tracer, reference, error);
    if (status == STATUS_OK)
        status = compare(result, arena, &survey, setup, candidate, error);
    tracer_close(&survey.tracer);
    return status;
}

Landmark decay_landmark(const Decay *decay, size_t index)
{
    const Landmark landmarks[DECAY_LANDMARKS] = {
        {"start", "becomes noticeable", decay->start},
        {"large", "becomes large", decay->large},
        {"end", "peaks", decay->end},
        {"steepest", "rises most", decay->steepest},
    };
    return landmarks[index];
}
