#include "compare/metrics/metrics.h"

static const Metric *const metrics[] = {
    &metric_boxes,     &metric_keypoints,    &metric_masks,     &metric_attributes,
    &metric_selection, &metric_further_head, &metric_hits,      &metric_text,
    &metric_peaks,     &metric_classes,      &metric_class_map, &metric_embedding,
    &metric_decisions, &metric_tensor,
};

const Metric *metric_at(size_t index)
{
    return index < COUNT_OF(metrics) ? metrics[index] : NULL;
}

const Metric *metric_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        if (same_string(metrics[i]->name, name))
            return metrics[i];
    return NULL;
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

bool claim_has_output(const Claim *claim, size_t output)
{
    for (size_t i = 0; i < claim->outputs.count; i++)
        if (claim->outputs.items[i] == output)
            return true;
    return false;
}

void claim_fields(Claiming *claiming, Claim *claim, const Field *fields, size_t count)
{
    for (size_t i = 0; claim && i < count; i++)
        if (fields[i].count > 0 && !claim_has_output(claim, fields[i].output))
            claim_output(claiming, claim, fields[i].output);
}

static bool goes_with(const Metric *metric, const Metric *forced)
{
    return metric == forced || (forced->finds_objects && same_string(metric->kind, forced->kind));
}

static Status find(ClaimList *claims, Layout *layout, Arena *arena, const Evidence *evidence,
                   const Metric *forced, Error *error)
{
    TRY(layout_recognize(layout, arena, evidence, error));
    Claiming claiming = {arena,
                         evidence,
                         layout,
                         .is_claimed = ARENA_ARRAY(arena, bool, layout->outputs.count),
                         .is_guessed = ARENA_ARRAY(arena, bool, layout->outputs.count),
                         .is_forced = forced != NULL};
    for (size_t i = 0; !arena->failed && i < COUNT_OF(metrics); i++)
        if (!forced || goes_with(metrics[i], forced) || metrics[i]->is_fallback)
            metrics[i]->claim(&claiming);
    *claims = claiming.claims;
    TRY(arena_status(&evidence->tracer->arena, error));
    TRY(arena_status(arena, error));
    if (forced && (claims->count == 0 || !goes_with(claims->items[0]->metric, forced)))
        return fail(error, STATUS_INVALID,
                    "--metric %s: no output of the model can be read that way", forced->name);
    return STATUS_OK;
}

Status claims_find(ClaimList *claims, Layout *layout, Arena *arena, const Model *model,
                   ModelRunList runs, const Metric *forced, Error *error)
{
    Tracer tracer;
    Status status = tracer_open(&tracer, model, error);
    if (status == STATUS_OK) {
        Evidence evidence = evidence_gather(&tracer, runs);
        status = find(claims, layout, arena, &evidence, forced, error);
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
