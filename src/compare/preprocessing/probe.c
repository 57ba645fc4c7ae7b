#include "compare/preprocessing/probe.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "compare/preprocessing/clues.h"
#include "infer/op.h"
#include "ir/query.h"
#include "passes/cut/cut.h"
#include "passes/inline_functions.h"
#include "passes/quiet.h"
#include "passes/repair/repairs.h"

enum { LATE_TAPS = 8, MOST_DECIBELS = 30 };

static const double late_share = 0.4; /* of the layers */
static const double dimming = 0.6, usual_grey = 115;
static const double least_variation = 1e-9; /* of the mean square; less is rounding */

typedef enum { UNRELATED, FROM_PICTURE, UNSTEADY } Source;

/* Behind a selection, rows change places; and what is unknown may not run here. */
static Source source_of_node(const Node *node, const Source *sources, Arena *arena)
{
    ValueList reads = {0};
    node_list_reads(&reads, arena, node);
    Source source = op_find(node) ? UNRELATED : UNSTEADY;
    for (size_t i = 0; i < reads.count; i++)
        source = MAX(source, sources[reads.items[i]->id]);
    if (source == FROM_PICTURE && node_has_trait(node, OP_READS_SHAPE))
        return UNRELATED;
    bool selects = node_has_trait(node, OP_DATA_DEPENDENT | OP_RANDOM) ||
                   (node_has_trait(node, OP_RANKS) && !node_has_trait(node, OP_ELEMENTWISE));
    return source == FROM_PICTURE && selects ? UNSTEADY : source;
}

static NodeList list_layers(Arena *arena, const Model *model, const Value *input)
{
    NodeList layers = {0};
    Source *sources = ARENA_ARRAY(arena, Source, model->values.count);
    if (!sources || !input)
        return layers;
    sources[input->id] = FROM_PICTURE;
    FOR_EACH_NODE(node, model->graph) {
        Source source = source_of_node(node, sources, arena);
        for (size_t i = 0; i < node->output_count; i++)
            if (node->outputs[i])
                sources[node->outputs[i]->id] = source;
        if (source == FROM_PICTURE && node_is_weighted(node) && node_output(node, 0))
            VECTOR_PUSH(arena, &layers, node);
    }
    return layers;
}

static void choose_taps(PixelProbe *probe, const char *input)
{
    Arena *arena = &probe->arena;
    NodeList layers =
        list_layers(arena, probe->model, graph_find_value(probe->model->graph, input));
    if (layers.count == 0)
        return;
    probe->first = layers.items[0];
    VECTOR_PUSH(arena, &probe->taps, probe->first->outputs[0]);
    size_t late = (size_t)ceil(late_share * (double)(layers.count - 1));
    size_t count = MIN(late, LATE_TAPS);
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, &probe->taps,
                    layers.items[layers.count - 1 - i * late / count]->outputs[0]);
}

/* BatchNorm is evidence, so nothing is folded. */
static Status copy_model(Model **copy, const Model *model, Error *error)
{
    const char *names[] = {inline_functions_pass.name, constant_nodes_pass.name,
                           freeze_initializers_pass.name};
    PruneOptions options = {.only = {names, COUNT_OF(names), COUNT_OF(names)}};
    TRY(model_clone(copy, model, error));
    TRY(model_make_loadable(*copy, error));
    return model_prune_quietly(*copy, &options, error);
}

Status probe_open(PixelProbe *probe, const RunSetup *setup, const Model *model, Error *error)
{
    *probe = (PixelProbe){.setup = *setup, .progress = setup->workers.progress};
    probe->setup.workers.progress = NULL;
    probe->setup.samples = sample_set_thin(probe->indices, PROBED_PICTURES, &setup->samples);
    TRY(copy_model(&probe->model, model, error));
    choose_taps(probe, dataset_pixels(setup->samples.dataset)->input);
    TRY(arena_status(&probe->arena, error));
    if (!probe->first)
        return STATUS_OK;
    Model *part;
    TRY(model_clone_up_to(&part, probe->model, &probe->taps, error));
    SessionOptions options = setup_session_options(&probe->setup);
    Status status = session_open(&probe->session, setup->runtime, part, &options, error);
    model_free(part);
    return status;
}

void probe_close(PixelProbe *probe)
{
    session_free(probe->session);
    model_free(probe->model);
    arena_free(&probe->arena);
}

typedef struct {
    const PixelProbe *probe;
    Subsample *subsamples; /* by tap, then by picture */
} Round;

static Status look(void *user, const Sample *sample, size_t worker, Error *error)
{
    (void)worker;
    const Round *round = user;
    const PixelProbe *probe = round->probe;
    size_t picture = 0;
    while (probe->indices[picture] != sample->index)
        picture++;
    Results results;
    Status status = session_run(&results, probe->session, &sample->inputs, error);
    /* Flat padding would make the first layer's response seem too faint for its statistics. */
    for (size_t i = 0; status == STATUS_OK && i < probe->taps.count; i++)
        subsample_take(&round->subsamples[i * PROBED_PICTURES + picture],
                       tensors_find(&results.outputs, probe->taps.items[i]->name),
                       i == 0 ? sample : NULL);
    results_free(&results);
    return status;
}

static Status run_round(Round *round, SampleSet samples, const PixelForm *form, Error *error)
{
    if (samples.count == 0)
        return STATUS_OK;
    dataset_try_pixels(samples.dataset, form);
    Status status = for_each_sample(&round->probe->setup.workers, &samples, look, round, error);
    dataset_try_pixels(samples.dataset, NULL);
    return status;
}

/* The form that gives the same picture with its levels drawn towards `pivot`. */
static PixelForm faded(PixelForm form, double pivot)
{
    form.mean.count = MAX(form.mean.count, 1);
    for (size_t i = 0; i < form.mean.count; i++)
        form.mean.values[i] -= (1 - dimming) * pivot * form.scale;
    form.scale *= dimming;
    return form;
}

static double mean_squared_distance(const Subsample *a, const Subsample *b)
{
    double sum = 0;
    for (size_t i = 0; i < a->count; i++)
        sum += pow((double)a->values[i] - (b ? b->values[i] : 0), 2);
    return sum / (double)a->count;
}

static double tap_steadiness(const Subsample *plain, const Subsample *changed, size_t count)
{
    double between = 0, within = 0, size = 0;
    size_t pairs = 0, pictures = 0;
    for (size_t i = 0; i < count; i++) {
        if (plain[i].count == 0 || changed[i].count != plain[i].count)
            continue;
        pictures++;
        within += mean_squared_distance(&plain[i], &changed[i]);
        size += mean_squared_distance(&plain[i], NULL);
        for (size_t k = 0; k < i; k++) {
            if (plain[k].count == plain[i].count) {
                between += mean_squared_distance(&plain[i], &plain[k]) / 2;
                pairs++;
            }
        }
    }
    between *= (double)pictures / (double)MAX(pairs, 1);
    if (!(between > least_variation * size) || !isfinite(between + within))
        return 0;
    return fmax(-MOST_DECIBELS, fmin(10 * log10(between / within), MOST_DECIBELS));
}

/* Half the pictures are dimmed and half lose contrast: some models are blind to one by design. */
static Status ask(Reaction *reaction, Arena *arena, PixelProbe *probe, const PixelForm *form,
                  Error *error)
{
    size_t taps = probe->taps.count;
    Round plain = {probe, ARENA_ARRAY(arena, Subsample, taps * PROBED_PICTURES)};
    Round changed = {probe, ARENA_ARRAY(arena, Subsample, taps * PROBED_PICTURES)};
    TRY(arena_status(arena, error));
    SampleSet all = probe->setup.samples;
    size_t half = all.count / 2;
    PixelForm dim = faded(*form, 0), flat = faded(*form, usual_grey);
    TRY(run_round(&plain, all, form, error));
    reaction->misfit = first_layer_misfit(arena, probe->first, plain.subsamples, all.count);
    if (taps == 1 || half == 0)
        return arena_status(arena, error);

    TRY(run_round(&changed, (SampleSet){all.dataset, all.indices, half}, &dim, error));
    TRY(run_round(&changed, (SampleSet){all.dataset, all.indices + half, all.count - half}, &flat,
                  error));
    for (size_t i = PROBED_PICTURES; i < taps * PROBED_PICTURES; i += PROBED_PICTURES)
        reaction->steadiness +=
            tap_steadiness(plain.subsamples + i, changed.subsamples + i, all.count) /
            (double)(taps - 1);
    return arena_status(arena, error);
}

Status probe_ask(Reaction *reaction, PixelProbe *probe, const PixelForm *form, Error *error)
{
    *reaction = (Reaction){0};
    if (!probe->session)
        return STATUS_OK;
    Arena arena = {0};
    Status status = ask(reaction, &arena, probe, form, error);
    arena_free(&arena);
    return status;
}
