#include "compare/layers.h"

#include <math.h>

#include "compare/layout.h"
#include "compare/probe.h"
#include "ir/order.h"
#include "ir/query.h"

enum { USUAL_IMAGE_SIDE = 640 };

/* In dB. Eight bits give about `healthy`, so nothing above it counts as a loss. */
static const double healthy = 40, far_worse = 10;
/* A jump doubles the error and adds a noticeable share of the signal to it, or adds a large one. */
static const double doubling = 6, noticeable_rise = 0.05, large_rise = 0.3;

typedef struct {
    Tracer tracer;
    NodeList nodes;
    const Twin *twins;
    VECTOR(Probe) probes;
    bool *is_varying; /* by value: it depends on the contents of an input */
    bool *is_exposed; /* by value of the candidate */
    double *quality;  /* by value: the worst dB of it and all that it depends on */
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

static void add_probe(Survey *survey, const Value *value, const Twin *twin)
{
    Arena *arena = &survey->tracer.arena;
    Segments segments = trace_segments(&survey->tracer, value);
    Probe probe = {value, twin, estimate_bytes(fact_of(survey->tracer.facts, value)),
                   .axis = segments.axis, .part_count = MAX(segments.count, 1)};
    probe.parts = ARENA_ARRAY(arena, Deviation, probe.part_count);
    probe.ends = segments.count > 0 ? ARENA_ARRAY(arena, size_t, segments.count) : NULL;
    for (size_t i = 0; probe.ends && i < segments.count; i++)
        probe.ends[i] = segments.items[i].end;
    survey->is_exposed[twin->value->id] = true;
    VECTOR_PUSH(arena, &survey->probes, probe);
}

static ValueList reads_of(Survey *survey, const Node *node)
{
    ValueList reads = {0};
    if (!node_has_trait(node, OP_READS_SHAPE))
        node_list_reads(&reads, &survey->tracer.arena, node);
    return reads;
}

static void probe_node(Survey *survey, LayerComparison *result, const Node *node)
{
    ValueList reads = reads_of(survey, node);
    bool varies = false;
    for (size_t i = 0; i < reads.count; i++)
        varies |= survey->is_varying[reads.items[i]->id] ||
                  (reads.items[i]->is_input && !reads.items[i]->initializer);
    for (size_t i = 0; varies && i < node->output_count; i++) {
        const Value *value = node->outputs[i];
        if (!value)
            continue;
        survey->is_varying[value->id] = true;
        const Fact *fact = fact_of(survey->tracer.facts, value);
        const Twin *twin = &survey->twins[value->id];
        if (!element_is_float(fact->element) && fact->element != ELEMENT_UNDEFINED)
            continue;
        if (!twin->value)
            result->unmatched++;
        else if (!survey->is_exposed[twin->value->id])
            add_probe(survey, value, twin);
    }
}

/* Boxes drown out scores, so a part that is far worse than the whole speaks for the tensor. */
static LayerError summarize(Arena *arena, const Survey *survey, const Probe *probe)
{
    const Value *value = probe->value;
    LayerError layer = {arena_strdup(arena, value->name),
                        arena_strdup(arena, node_label(value->producer)),
                        arena_strdup(arena, value->producer->op_type),
                        arena_strdup(arena, probe->twin->value->name), .part = ""};
    size_t worst = 0;
    for (size_t i = 0; i < probe->part_count; i++) {
        deviation_merge(&layer.deviation, &probe->parts[i]);
        if (deviation_relative(&probe->parts[i]) > deviation_relative(&probe->parts[worst]))
            worst = i;
    }
    if (probe->ends && deviation_decibels(&probe->parts[worst]) <
                           deviation_decibels(&layer.deviation) - far_worse) {
        layer.deviation = probe->parts[worst];
        layer.part = slice_name(arena, worst > 0 ? probe->ends[worst - 1] : 0, probe->ends[worst],
                                fact_of(survey->tracer.facts, value)->rank, probe->axis);
    }
    return layer;
}

/* A tensor can look better than those before it, as when an offset is added, without being so. */
static double worst_feeding(Survey *survey, const Node *node)
{
    ValueList reads = reads_of(survey, node);
    double worst = healthy;
    for (size_t i = 0; i < reads.count; i++)
        if (survey->is_varying[reads.items[i]->id])
            worst = MIN(worst, survey->quality[reads.items[i]->id]);
    return worst;
}

static void list_layers(LayerComparison *result, Arena *arena, Survey *survey)
{
    size_t next = 0;
    for (size_t i = 0; i < survey->nodes.count; i++) {
        const Node *node = survey->nodes.items[i];
        double before = worst_feeding(survey, node);
        for (size_t k = 0; k < node->output_count; k++)
            if (node->outputs[k])
                survey->quality[node->outputs[k]->id] = before;
        for (; next < survey->probes.count && survey->probes.items[next].value->producer == node;
             next++) {
            const Probe *probe = &survey->probes.items[next];
            LayerError layer = summarize(arena, survey, probe);
            if (layer.deviation.count == 0 && layer.deviation.misshapen == 0)
                continue;
            survey->quality[probe->value->id] = MIN(deviation_decibels(&layer.deviation), before);
            layer.drop = before - survey->quality[probe->value->id];
            VECTOR_PUSH(arena, &result->layers, layer);
        }
    }
}

/* How much the relative error rises in a jump, counting none as above 1; otherwise 0. */
static double jump_height(const LayerError *layer)
{
    double after = deviation_relative(&layer->deviation),
           before = after / pow(10, layer->drop / 20);
    double rise = MIN(after, 1) - MIN(before, 1);
    return rise >= (layer->drop >= doubling ? noticeable_rise : large_rise) ? rise : 0;
}

/* An early step that is small beside a later one is not what ruins the model. */
static const LayerError *find_jump(const LayerComparison *result)
{
    double highest = 0;
    for (size_t i = 0; i < result->layers.count; i++)
        highest = MAX(highest, jump_height(&result->layers.items[i]));
    for (size_t i = 0; highest > 0 && i < result->layers.count; i++)
        if (jump_height(&result->layers.items[i]) >= highest / 2)
            return &result->layers.items[i];
    return NULL;
}

static Status compare(LayerComparison *result, Arena *arena, Survey *survey, const Bench *bench,
                      const Model *candidate, Error *error)
{
    const Model *reference = survey->tracer.model;
    Arena *scratch = &survey->tracer.arena;
    survey->nodes = graph_order(scratch, reference->graph).nodes;
    survey->twins = twins_find(scratch, reference, candidate);
    survey->is_varying = ARENA_ARRAY(scratch, bool, reference->values.count);
    survey->is_exposed = ARENA_ARRAY(scratch, bool, candidate->values.count);
    survey->quality = ARENA_ARRAY(scratch, double, reference->values.count);
    TRY(arena_status(scratch, error));
    for (size_t i = 0; i < survey->nodes.count; i++)
        probe_node(survey, result, survey->nodes.items[i]);
    TRY(arena_status(scratch, error));
    TRY(probes_measure(&result->samples, survey->probes.items, survey->probes.count, bench,
                       reference, candidate, error));
    list_layers(result, arena, survey);
    result->jump = find_jump(result);
    TRY(arena_status(scratch, error));
    return arena_status(arena, error);
}

Status layers_compare(LayerComparison *result, Arena *arena, const Bench *bench,
                      const Model *reference, const Model *candidate, Error *error)
{
    *result = (LayerComparison){0};
    Survey survey = {0};
    Status status = tracer_open(&survey.tracer, reference, error);
    if (status == STATUS_OK)
        status = compare(result, arena, &survey, bench, candidate, error);
    tracer_close(&survey.tracer);
    return status;
}
