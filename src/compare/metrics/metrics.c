#include "compare/metrics/metrics.h"

static const Metric *const metrics[] = {
    &metric_classes,
    &metric_boxes,
    &metric_tensor,
};

const Metric *metric_at(size_t index)
{
    return index < COUNT_OF(metrics) ? metrics[index] : NULL;
}

Claim *claim_new(Claiming *claiming, const Metric *metric)
{
    Claim *claim = ARENA_NEW(claiming->arena, Claim);
    if (claim) {
        *claim = (Claim){.metric = metric, .layout = claiming->layout};
        VECTOR_PUSH(claiming->arena, &claiming->claims, claim);
    }
    return claim;
}

void claim_output(Claiming *claiming, Claim *claim, size_t output)
{
    claiming->is_claimed[output] = true;
    if (claim)
        VECTOR_PUSH(claiming->arena, &claim->outputs, output);
}

static Status find(ClaimList *claims, Layout *layout, Arena *arena, const Evidence *evidence,
                   Error *error)
{
    TRY(layout_recognize(layout, arena, evidence, error));
    Claiming claiming = {arena, evidence, layout,
                         .is_claimed = ARENA_ARRAY(arena, bool, layout->outputs.count)};
    for (size_t i = 0; !arena->failed && i < COUNT_OF(metrics); i++)
        metrics[i]->claim(&claiming);
    *claims = claiming.claims;
    TRY(arena_status(&evidence->tracer->arena, error));
    return arena_status(arena, error);
}

Status claims_find(ClaimList *claims, Layout *layout, Arena *arena, const Model *model,
                   ModelRunList runs, Error *error)
{
    Tracer tracer;
    Status status = tracer_open(&tracer, model, error);
    if (status == STATUS_OK) {
        Evidence evidence = evidence_gather(&tracer, runs);
        status = find(claims, layout, arena, &evidence, error);
    }
    tracer_close(&tracer);
    return status;
}

const char *claims_describe(const ClaimList *claims)
{
    for (size_t i = 0; i < claims->count; i++)
        if (claims->items[i]->description)
            return claims->items[i]->description;
    return "";
}
