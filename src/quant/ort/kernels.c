#include "quant/ort/kernels.h"

#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/opsets.h"
#include "ir/query.h"
#include "passes/repair/repairs.h"
#include "quant/ort/rewrites.h"

static void (*const rewrites[])(const Site *) = {keep_bias_apart, project_by_matmul,
                                                 spell_out_softmax, upsample_by_tiling};

Value *build_channels_last(const Builder *builder, Value *value, size_t rank)
{
    int64_t order[MAX_RANK] = {0};
    for (size_t axis = 1; axis < rank; axis++)
        order[axis] = axis + 1 < rank ? (int64_t)axis + 1 : 1;
    Value *moved = BUILD(builder, "Transpose", value);
    node_set_ints(producer_of(moved), "perm", order, rank);
    return moved;
}

void build_channels_first(const Builder *builder, Value *output, Value *value, size_t rank,
                          size_t channel_axes)
{
    int64_t order[MAX_RANK] = {0};
    for (size_t axis = 1; axis < rank; axis++)
        order[axis] =
            (int64_t)(axis <= channel_axes ? axis + rank - 1 - channel_axes : axis - channel_axes);
    Node *node = build_node(builder, "Transpose", VALUES(value));
    node_set_ints(node, "perm", order, rank);
    node_set_output(node, 0, output);
}

/* With another type of activation, most layers get no integer kernel anyway. */
static bool runs_on_those_kernels(const Recipe *recipe)
{
    const QuantOptions *options = recipe->options;
    return takes_step(options, STEP_FIT_KERNELS) && options->target->is_onnx_runtime_cpu &&
           options->activation == options->target->activation &&
           model_opset(recipe->subject->model, "") >= PER_CHANNEL_OPSET;
}

static Status remove_leftovers(Model *model, Error *error)
{
    ChangeLog log = {0};
    PassContext context = {.model = model, .log = &log};
    Status status = pass_run(&context, &dead_nodes_pass, error);
    if (status == STATUS_OK)
        status = pass_run(&context, &unused_initializers_pass, error);
    pass_context_close(&context);
    change_log_free(&log);
    return status;
}

Status fit_kernels(Model *clone, const Recipe *recipe, Error *error)
{
    if (!runs_on_those_kernels(recipe))
        return STATUS_OK;
    const Subject *subject = recipe->subject;
    FOR_EACH_NODE(node, subject->model->graph) {
        Node *twin = clone->nodes.items[node->id];
        if (notes_of(subject, node)->is_kept)
            continue;
        for (size_t i = 0; i < COUNT_OF(rewrites) && !twin->is_removed && !clone->arena.failed; i++)
            rewrites[i](&(Site){recipe, subject->facts, clone, node, twin, builder_before(twin)});
    }
    TRY(facts_status(subject->facts, error));
    TRY(model_status(clone, error));
    return remove_leftovers(clone, error);
}
