#include "quant/ort/kernels.h"

#include "ir/opsets.h"
#include "ir/query.h"
#include "passes/quiet.h"
#include "passes/repair/repairs.h"
#include "quant/ort/affine.h"
#include "quant/ort/bias.h"
#include "quant/ort/broadcast.h"
#include "quant/ort/entry.h"
#include "quant/ort/head_fields.h"
#include "quant/ort/projection.h"
#include "quant/ort/short_conv.h"
#include "quant/ort/softmax.h"
#include "quant/ort/upsampling.h"

static void (*const rewrites[])(const Site *) = {
    keep_bias_apart, lengthen_broadcast, project_by_fields,
    project_by_gemm, spell_out_softmax,  upsample_by_tiling,
    join_arithmetic, lift_short_conv,    round_channels_last};

/* With another type of activation, most layers get no integer kernel anyway. */
bool fits_kernels(const Recipe *recipe)
{
    const QuantOptions *options = recipe->options;
    return takes_step(options, STEP_FIT_KERNELS) && options->target->has_mlas_kernels &&
           options->activation == options->target->activation &&
           model_opset(recipe->prepared->model, "") >= PER_CHANNEL_OPSET;
}

static Status remove_leftovers(Model *model, Error *error)
{
    TRY(pass_run_quietly(model, &dead_nodes_pass, 0, error));
    return pass_run_quietly(model, &unused_initializers_pass, 0, error);
}

Status fit_kernels(Model *clone, const Recipe *recipe, Error *error)
{
    if (!fits_kernels(recipe))
        return STATUS_OK;
    const PreparedModel *prepared = recipe->prepared;
    FOR_EACH_PLANNED_NODE(node, prepared) {
        Node *copy = clone->nodes.items[node->id];
        if (notes_of(prepared, node)->is_kept)
            continue;
        for (size_t i = 0; i < COUNT_OF(rewrites) && !copy->is_removed && !clone->arena.failed; i++)
            rewrites[i](&(Site){recipe, prepared->facts, clone, node, copy, builder_before(copy)});
    }
    TRY(facts_status(prepared->facts, error));
    TRY(model_status(clone, error));
    return remove_leftovers(clone, error);
}
