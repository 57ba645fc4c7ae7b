#include "compare/layers/probe.h"

#include "compare/running/driver.h"
#include "compare/running/reframe.h"
#include "ir/edit.h"
#include "ir/order.h"
#include "ir/query.h"

/* Outputs stay in memory until a run ends, so a large model is run several times. */
static const double most_group_bytes = 128 << 20;

typedef struct {
    const RunSetup *setup;
    Probe *probes;
    size_t count, samples;
    Model *clones[SIDES];
    Runner runners[SIDES];
    const RunPair *pair; /* being compared */
} Group;

static void compare_tensors(Probe *probe, Arena *arena, const Tensor *expected,
                            const Tensor *actual)
{
    const float *want = tensor_floats(arena, expected), *got = tensor_floats(arena, actual);
    if (!want || !got)
        return;
    probe->parts[0].tensors++; /* the first part stands for a misshapen whole */
    if (!tensor_same_shape(expected, actual)) {
        tensor_error_add_misshapen(probe->parts, want, expected->count);
        return;
    }
    Fold fold = fold_at(expected->rank, expected->dims, probe->axis);
    if (!probe->ends || probe->ends[probe->part_count - 1] != fold.fields) {
        tensor_error_add(probe->parts, want, got, expected->count);
        return;
    }
    for (size_t i = 0; i < probe->part_count; i++)
        tensor_error_add_slice(&probe->parts[i], want, got, fold, i > 0 ? probe->ends[i - 1] : 0,
                               probe->ends[i]);
}

static Status compare_probe(void *user, size_t index, size_t worker, Error *error)
{
    (void)worker;
    const Group *group = user;
    const Tensor *expected = group->pair->runs[REFERENCE].outputs.items[index].tensor;
    const Tensor *actual = group->pair->runs[CANDIDATE].outputs.items[index].tensor;
    if (!expected || !actual || !element_is_float(expected->type) ||
        !element_is_float(actual->type))
        return STATUS_OK;
    Arena arena = {0};
    compare_tensors(&group->probes[index], &arena, expected, actual);
    Status status = arena_status(&arena, error);
    arena_free(&arena);
    return status;
}

static Status probe_sample(void *user, RunPair *pair, Error *error)
{
    Group *group = user;
    group->pair = pair;
    group->samples++;
    if (frames_differ(&pair->runs[CANDIDATE], &pair->runs[REFERENCE]))
        maps_reframe(&pair->runs[CANDIDATE], &pair->scratch, &pair->runs[REFERENCE], NULL);
    Workers workers = {.threads = group->setup->workers.threads};
    return parallel_for(&workers, group->count, compare_probe, group, error);
}

/* The runtime would run them all the same. */
static void remove_unread_nodes(Model *model)
{
    NodeList nodes = graph_order(&model->arena, model->graph).nodes;
    for (size_t i = nodes.count; i-- > 0;) {
        bool is_read = false;
        for (size_t k = 0; k < nodes.items[i]->output_count; k++)
            is_read |= nodes.items[i]->outputs[k] && value_is_read(nodes.items[i]->outputs[k]);
        if (!is_read)
            node_remove(nodes.items[i]);
    }
}

static Status open_side(Group *group, size_t side, const Model *model, Error *error)
{
    TRY(model_clone(&group->clones[side], model, error));
    Model *clone = group->clones[side];
    while (clone->graph->outputs.count > 0)
        graph_remove_output(clone->graph, clone->graph->outputs.count - 1);
    for (size_t i = 0; i < group->count; i++) {
        const Probe *probe = &group->probes[i];
        graph_add_output(clone->graph,
                         side == REFERENCE ? clone->values.items[probe->value->id]
                                           : matched_expose(clone, probe->match),
                         NULL);
    }
    TRY(model_status(clone, error));
    remove_unread_nodes(clone);
    TRY(model_status(clone, error));
    return runner_open_threaded(&group->runners[side], group->setup, clone, error);
}

/* One sample at a time, with the threads inside it, keeps the memory low and the sums in order. */
static Status measure_group(Group *group, const Model *reference, const Model *candidate,
                            Error *error)
{
    RunSetup in_turn = *group->setup;
    in_turn.workers = (Workers){1, in_turn.workers.progress, "comparing layers"};
    Status status = open_side(group, REFERENCE, reference, error);
    if (status == STATUS_OK)
        status = open_side(group, CANDIDATE, candidate, error);
    if (status == STATUS_OK)
        status = for_each_pair(&in_turn, &group->runners[REFERENCE], &group->runners[CANDIDATE],
                               probe_sample, group, error);
    for (size_t side = 0; side < SIDES; side++) {
        runner_close(&group->runners[side]);
        model_free(group->clones[side]);
    }
    return status;
}

Status probes_measure(size_t *samples, Probe *probes, size_t count, const RunSetup *setup,
                      const Model *reference, const Model *candidate, Error *error)
{
    for (size_t first = 0; first < count;) {
        Group group = {setup, .probes = probes + first, .count = 1};
        double bytes = probes[first].bytes;
        for (first++; first < count && bytes + probes[first].bytes <= most_group_bytes; first++) {
            bytes += probes[first].bytes;
            group.count++;
        }
        TRY(measure_group(&group, reference, candidate, error));
        *samples = group.samples;
    }
    return STATUS_OK;
}
