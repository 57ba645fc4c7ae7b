#include "compare/running/host.h"

#include "infer/op.h"
#include "ir/query.h"
#include "target/ort_quirks.h"

const char *host_allow_for(RunSetup *setup, Arena *arena, const Target *target)
{
    if (!target || setup->provider || !ort_may_saturate_here(target))
        return NULL;
    setup->optimization = OPTIMIZE_NONE;
    return arena_printf(arena,
                        "this CPU has no VNNI, and its integer kernels would saturate on weights "
                        "for the %s target, so the "
                        "model was run unoptimized",
                        target->name);
}

const Target *model_recorded_target(const Model *model)
{
    const char *name = model_metadata(model, TARGET_METADATA_KEY);
    const Target *target;
    Error unknown;
    return name && target_find(&target, name, &unknown) == STATUS_OK ? target : NULL;
}

bool host_may_be_at_fault(const RunSetup *setup, const Model *model)
{
    const Target any_weights = {.pair_safe = false};
    if (setup->provider || model_recorded_target(model) || !ort_may_saturate_here(&any_weights))
        return false;
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (node_has_trait(node, OP_QUANTIZED))
            return true;
    return false;
}
