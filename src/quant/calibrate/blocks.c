#include "quant/calibrate/blocks.h"

#include <unistd.h>

#include "base/path.h"
#include "base/scratch_file.h"
#include "io/io.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/opsets.h"
#include "ir/query.h"
#include "quant/calibrate/binning.h"
#include "quant/calibrate/channel_view.h"
#include "quant/calibrate/reorders.h"

enum { RAMP_CHANNELS = 2 * BINNING_LANES, RAMP_PLACES = 3 };

/* Multiply-adds of Convs, over all samples, for each weight of the model. */
#define LEAST_WORK 16384
/* The runtime's graph passes through a temporary file. */
#define MOST_WEIGHTS 1e8

bool blocks_save_time(const PreparedModel *prepared, size_t samples)
{
    double work = 0, weights = 0;
    FOR_EACH_NODE(node, prepared->model->graph) {
        Layer layer;
        if (node_is(node, "Conv") && layer_of(&layer, node) && layer.weight->rank == MAP_RANK)
            work += notes_of(prepared, node)->work;
    }
    FOR_EACH_INITIALIZER(value, prepared->model->graph)
        weights += (double)value->initializer->count;
    return work * (double)samples > LEAST_WORK * weights && weights <= MOST_WEIGHTS;
}

/* Its output tells where in a blocked map each element lies. */
static void build_ramp(Model *model)
{
    Builder builder = {model->graph, NULL, "ramp"};
    int64_t dims[] = {1, RAMP_CHANNELS, 1, RAMP_PLACES};
    Tensor *ramp = tensor_new(&model->arena, ELEMENT_FLOAT, COUNT_OF(dims), dims);
    for (size_t i = 0; ramp && i < ramp->count; i++)
        tensor_set_real(ramp, i, (double)i);
    Value *offsets = BUILD(&builder, "Identity", build_constant(&builder, "blocked", ramp));
    node_become_reorder(producer_of(offsets), RAMP_CHANNELS);
    graph_add_output(model->graph, offsets,
                     type_tensor(&model->arena, ELEMENT_FLOAT, COUNT_OF(dims), dims));
    model_set_opset(model, BLOCKED_DOMAIN, 1);
}

/* 0 unless a ChannelView describes them. */
static size_t lanes_of(const Tensor *offsets)
{
    ChannelView view = {(const void *)offsets->payload.data, 1, RAMP_CHANNELS, RAMP_PLACES,
                        (size_t)tensor_real(offsets, 1)};
    if (view.lanes < 2 || BINNING_LANES % view.lanes != 0)
        return 0;
    for (size_t i = 0; i < offsets->count; i++) {
        const float *element =
            view_channel(&view, i / RAMP_PLACES) + view_offset(&view, 0, i % RAMP_PLACES);
        if (tensor_real(offsets, i) != (double)(element - view.values))
            return 0;
    }
    return view.lanes;
}

static Status find_lanes(size_t *lanes, Runtime *runtime, Model *ramp, Error *error)
{
    build_ramp(ramp);
    TRY(model_status(ramp, error));
    Session *session;
    TRY(session_open(&session, runtime, ramp, &(SessionOptions){OPTIMIZE_NONE, .threads = 1},
                     error));
    Results results;
    Status status = session_run(&results, session, &(TensorList){0}, error);
    if (status == STATUS_OK)
        *lanes = lanes_of(results.outputs.items[0].tensor);
    results_free(&results);
    session_free(session);
    return status;
}

/* Before 1.26 a fused SiLU takes its map out of the blocks, so only the next session fuses it. */
static Status read_optimized(Model **optimized, Runtime *runtime, const Model *model, Error *error)
{
    int descriptor;
    TRY(scratch_file_open(&descriptor, error));
    DescriptorPath path = descriptor_path(descriptor);
    SessionOptions options = {
        .threads = 1, .skipped_optimizer = "QuickGeluFusion", .optimized_path = path.text};
    Session *session;
    Status status = session_open(&session, runtime, model, &options, error);
    session_free(session);
    if (status == STATUS_OK)
        status = model_read(optimized, path.text, error);
    close(descriptor);
    return status;
}

Status blocked_model_make(BlockedModel *blocked, Runtime *runtime, const Model *part,
                          const PreparedModel *prepared, Error *error)
{
    *blocked = (BlockedModel){0};
    Model *ramp;
    TRY(model_new(&ramp, PER_CHANNEL_OPSET, error));
    Status status = find_lanes(&blocked->lanes, runtime, ramp, error);
    model_free(ramp);
    if (status == STATUS_OK && blocked->lanes > 0)
        status = read_optimized(&blocked->model, runtime, part, error);
    if (blocked->model)
        remove_needless_reorders(blocked->model->graph, blocked->lanes, prepared);
    /* The model as it is serves too, and then tells of its own faults. */
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}
