#include "compare/layers/probe.h"

#include "ir/edit.h"
#include "ir/order.h"
#include "ir/query.h"

/* Outputs stay in memory until a run ends, so a large model is run several times. */
static const double most_group_bytes = 128 << 20;

enum { REFERENCE, CANDIDATE, SIDES };

typedef struct {
    const Bench *bench;
    Probe *probes;
    size_t count, samples;
    Model *clones[SIDES];
    Runner runners[SIDES];
    Results results[SIDES];
} Group;

static void compare_tensors(Probe *probe, Arena *arena, const Tensor *expected,
                            const Tensor *actual)
{
    const float *want = tensor_floats(arena, expected), *got = tensor_floats(arena, actual);
    if (!want || !got)
        return;
    probe->parts[0].tensors++; /* the first part stands for a misshapen whole */
    if (!tensor_same_shape(expected, actual)) {
        deviation_add_misshapen(probe->parts, want, expected->count);
        return;
    }
    Fold fold = fold_at(expected->rank, expected->dims, probe->axis);
    if (!probe->ends || probe->ends[probe->part_count - 1] != fold.fields) {
        deviation_add(probe->parts, want, got, expected->count);
        return;
    }
    for (size_t i = 0; i < probe->part_count; i++)
        deviation_add_slice(&probe->parts[i], want, got, fold, i > 0 ? probe->ends[i - 1] : 0,
                            probe->ends[i]);
}

static Status compare_probe(void *user, size_t index, size_t worker, Error *error)
{
    (void)worker;
    const Group *group = user;
    const Tensor *expected = group->results[REFERENCE].outputs.items[index].tensor;
    const Tensor *actual = group->results[CANDIDATE].outputs.items[index].tensor;
    if (!expected || !actual || !element_is_float(expected->type) ||
        !element_is_float(actual->type))
        return STATUS_OK;
    Arena arena = {0};
    compare_tensors(&group->probes[index], &arena, expected, actual);
    Status status = arena_status(&arena, error);
    arena_free(&arena);
    return status;
}

static Status probe_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    (void)worker;
    Group *group = user;
    Status status = STATUS_OK;
    for (size_t side = 0; status == STATUS_OK && side < SIDES; side++)
        status = runner_run(&group->results[side], &group->runners[side], sample, error);
    Workers workers = {.threads = group->bench->workers.threads};
    if (status == STATUS_OK)
        status = parallel_for(&workers, group->count, compare_probe, group, error);
    for (size_t side = 0; side < SIDES; side++)
        results_free(&group->results[side]);
    group->samples++;
    return status;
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
                                           : twin_expose(clone, probe->twin),
                         NULL);
    }
    TRY(model_status(clone, error));
    remove_unread_nodes(clone);
    TRY(model_status(clone, error));
    return runner_open_threaded(&group->runners[side], group->bench, clone, error);
}

/* One sample at a time, with the threads inside it, keeps the memory low and the sums in order. */
static Status measure_group(Group *group, const Model *reference, const Model *candidate,
                            Error *error)
{
    Workers workers = {1, group->bench->workers.progress, "comparing layers"};
    Status status = open_side(group, REFERENCE, reference, error);
    if (status == STATUS_OK)
        status = open_side(group, CANDIDATE, candidate, error);
    if (status == STATUS_OK)
        status = for_each_sample(&workers, &group->bench->samples, probe_sample, group, error);
    for (size_t side = 0; side < SIDES; side++) {
        runner_close(&group->runners[side]);
        model_free(group->clones[side]);
    }
    return status;
}

Status probes_measure(size_t *samples, Probe *probes, size_t count, const Bench *bench,
                      const Model *reference, const Model *candidate, Error *error)
{
    for (size_t first = 0; first < count;) {
        Group group = {bench, .probes = probes + first, .count = 1};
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
