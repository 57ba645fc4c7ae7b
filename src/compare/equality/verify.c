#include "compare/equality/verify.h"

#include <math.h>

#include "base/printable.h"
#include "compare/nan.h"
#include "compare/running/default_session.h"
#include "compare/variety.h"

/* What one worker has seen. Its samples come in rising order. */
typedef struct {
    size_t samples;
    double largest;
    size_t first_wrong;
    Text mismatch;
    bool *has_elements, *has_finite, *is_opaque; /* for each output */
    uint64_t hash;                               /* of the outputs on its first sample */
    bool saw_other_outputs;
} Tally;

typedef struct {
    Runner runners[SIDES], decoder;
    Layout layout;                 /* of the new model */
    const RoundingLimit *rounding; /* for each of its outputs */
    Tally *tallies;
} Verifier;

static void compare_outputs(Tally *tally, const Verifier *verifier, const Sample *sample,
                            const TensorList *before, const TensorList *after)
{
    uint64_t hash = tensors_hash(before);
    tally->hash = tally->samples++ == 0 ? hash : tally->hash;
    tally->saw_other_outputs |= hash != tally->hash;
    for (size_t i = 0; i < after->count; i++) {
        const Tensor *actual = after->items[i].tensor;
        const Tensor *expected = tensors_find(before, after->items[i].name);
        tally->is_opaque[i] |= !actual || !expected;
        if (!actual || !expected)
            continue;
        tally->has_elements[i] |= expected->count > 0;
        for (size_t k = 0; !tally->has_finite[i] && k < expected->count; k++)
            tally->has_finite[i] =
                !tensor_is_readable(expected) || isfinite(tensor_real(expected, k));
        Text reason = {0};
        RoundingLimit rounding = verifier->rounding[i];
        bool agrees =
            tensors_agree(&reason, &tally->largest, expected, actual, rounding) &&
            parts_agree(&reason, &tally->largest, expected, actual, rounding, &verifier->layout, i);
        if (!agrees && tally->mismatch.length == 0) {
            tally->first_wrong = sample->index;
            text_append(&tally->mismatch, "output '");
            text_append_printable(&tally->mismatch, after->items[i].name);
            text_append(&tally->mismatch, "' on ");
            text_append_printable(&tally->mismatch, sample->name);
            text_printf(&tally->mismatch, ": %s", text_string(&reason));
            tally->mismatch.failed |= reason.failed;
        }
        text_free(&reason);
    }
}

static Status verify_sample(void *user, RunPair *pair, Error *error)
{
    const Verifier *verifier = user;
    Results decoded = {0};
    bool decodes = verifier->decoder.session != NULL;
    Status status = decodes ? decoder_run(&decoded, &pair->scratch, &verifier->decoder,
                                          pair->sample, &pair->runs[CANDIDATE].outputs, error)
                            : STATUS_OK;
    if (status == STATUS_OK)
        compare_outputs(&verifier->tallies[pair->worker], verifier, pair->sample,
                        &pair->runs[REFERENCE].outputs,
                        decodes ? &decoded.outputs : &pair->runs[CANDIDATE].outputs);
    results_free(&decoded);
    return status;
}

static Status open_named(Runner *runner, const RunSetup *setup, const Model *model,
                         const char *name, Error *error)
{
    if (runner_open(runner, setup, model, error) != STATUS_OK)
        return error_prefix(error, "%s", name);
    runner->name = name;
    return STATUS_OK;
}

static void sum_up(Verification *result, Arena *arena, Tally *tallies, size_t count,
                   const PortList *outputs)
{
    size_t first_wrong = SIZE_MAX;
    const Tally *busy = NULL;
    bool varies = false;
    for (size_t i = 0; i < count; i++) {
        busy = busy || tallies[i].samples == 0 ? busy : &tallies[i];
        varies |= tallies[i].samples > 0 &&
                  (tallies[i].saw_other_outputs || tallies[i].hash != busy->hash);
        result->samples += tallies[i].samples;
        result->largest = MAX(result->largest, tallies[i].largest);
        const char *mismatch = text_finish(&tallies[i].mismatch, arena);
        if (mismatch[0] && tallies[i].first_wrong < first_wrong) {
            first_wrong = tallies[i].first_wrong;
            result->mismatch = mismatch;
        }
    }
    result->ignores_samples = result->samples > 1 && !varies;
    for (size_t k = 0; k < outputs->count; k++) {
        bool has_elements = false, has_finite = false, is_opaque = false;
        for (size_t i = 0; i < count; i++) {
            has_elements |= tallies[i].has_elements[k];
            has_finite |= tallies[i].has_finite[k];
            is_opaque |= tallies[i].is_opaque[k];
        }
        result->outputs += !is_opaque;
        StringList *doubts = is_opaque      ? &result->not_compared
                             : has_elements ? &result->never_finite
                                            : &result->always_empty;
        if (is_opaque || !has_finite)
            VECTOR_PUSH(arena, doubts, arena_strdup(arena, outputs->items[k].value->name));
    }
}

static Lack find_lack(Arena *arena, const Verification *result)
{
    static const char advice[] = "give --data with samples that the model responds to";
    if (result->never_finite.count > 0)
        return (Lack){arena_printf(arena, "output '%s' was NaN or infinite on every sample%s%s",
                                   printable(arena, result->never_finite.items[0]),
                                   result->nan_origin ? ", which begins at " : "",
                                   result->nan_origin ? result->nan_origin : ""),
                      advice};
    if (result->always_empty.count > 0)
        return (Lack){arena_printf(arena, "output '%s' was empty on every sample",
                                   printable(arena, result->always_empty.items[0])),
                      advice};
    if (result->not_compared.count > 0)
        return (Lack){arena_printf(arena, "output '%s' holds no numbers, and was not compared",
                                   printable(arena, result->not_compared.items[0])),
                      "cut the model before that output with --to, and verify that part"};
    if (result->ignores_samples)
        return (Lack){"the outputs were the same on every sample", advice};
    return (Lack){0};
}

static Verdict decide(Arena *arena, const Verification *result, bool is_on_noise)
{
    Score equality = {&metric_tensor, .total = {.value = !result->mismatch, .evidence = 1}};
    Fidelity all_or_nothing = {
        {&equality, 1, 1}, equality.total.value, .lack = find_lack(arena, result)};
    /* Without --data the user has not asked for a measure of the job. */
    bool is_excused = is_on_noise && all_or_nothing.lack.reason && !result->mismatch;
    Verdict verdict = verdict_decide(arena, &all_or_nothing, is_excused ? 0 : 1, NULL);
    verdict.reason = result->mismatch ? result->mismatch : verdict.reason;
    return verdict;
}

static const char original_name[] = "the original model";

static Status open_original(Runner *original, const RunSetup *setup, const Rewrite *rewrite,
                            Error *error)
{
    Status status = open_named(original, setup, rewrite->before, original_name, error);
    original->images = rewrite->images;
    original->batch = rewrite->batch;
    return status;
}

static Status find_fault(const char **fault, Arena *arena, const RunSetup *setup, Runner *plain,
                         Runner *decoder, Error *error)
{
    const RoundingLimit *rounding;
    TRY(model_rounding(&rounding, arena, plain->model, error));
    TRY(default_session_fault(fault, arena, setup, plain, rounding, error));
    if (!*fault && decoder) {
        Runner decoded = *plain;
        decoded.decoder = decoder;
        TRY(model_rounding(&rounding, arena, decoder->model, error));
        TRY(default_session_fault(fault, arena, setup, &decoded, rounding, error));
    }
    runner_close(plain);
    return STATUS_OK;
}

/* The original is opened again only for a fault, so at most two sessions hold the weights. */
static Status check_default_sessions(Verification *result, Arena *arena, Verifier *verifier,
                                     const RunSetup *setup, const Rewrite *rewrite, Error *error)
{
    const char *fault, *old_fault;
    Runner *runners = verifier->runners, *decoder = rewrite->decoder ? &verifier->decoder : NULL;
    runner_close(&runners[REFERENCE]);
    TRY(find_fault(&fault, arena, setup, &runners[CANDIDATE], decoder, error));
    if (!fault)
        return STATUS_OK;
    TRY(open_original(&runners[REFERENCE], setup, rewrite, error));
    TRY(find_fault(&old_fault, arena, setup, &runners[REFERENCE], NULL, error));
    if (old_fault)
        result->optimizer_fault = fault;
    else
        result->mismatch = arena_printf(
            arena, "ONNX Runtime's optimizer spoils the new model alone: a default session %s",
            fault);
    return STATUS_OK;
}

static Status run_both(Verification *result, Verifier *verifier, const RunSetup *setup,
                       const Rewrite *rewrite, Error *error)
{
    Runner *original = &verifier->runners[REFERENCE], *rewritten = &verifier->runners[CANDIDATE];
    Status status = open_original(original, setup, rewrite, error);
    if (status == STATUS_OK)
        status = open_named(rewritten, setup, rewrite->after, "the new model", error);
    if (status == STATUS_OK && rewrite->decoder)
        status = open_named(&verifier->decoder, setup, rewrite->decoder, "the decoder", error);
    if (status == STATUS_OK)
        status = for_each_pair(setup, original, rewritten, verify_sample, verifier, error);
    result->is_original_at_fault = status != STATUS_OK && strstr(error->message, original_name);
    return status;
}

Status models_verify(Verification *result, Arena *arena, const RunSetup *setup,
                     const Rewrite *rewrite, Error *error)
{
    const Model *whole = rewrite->decoder ? rewrite->before : rewrite->after;
    *result = (Verification){0};
    size_t count = workers_count(&setup->workers, setup->samples.count);
    const PortList *outputs = &whole->graph->outputs;
    Verifier verifier = {.tallies = ARENA_ARRAY(arena, Tally, count)};
    for (size_t i = 0; verifier.tallies && i < count; i++) {
        verifier.tallies[i].has_elements = ARENA_ARRAY(arena, bool, outputs->count);
        verifier.tallies[i].has_finite = ARENA_ARRAY(arena, bool, outputs->count);
        verifier.tallies[i].is_opaque = ARENA_ARRAY(arena, bool, outputs->count);
    }
    if (!verifier.tallies || arena->failed)
        return fail_memory(error);
    TRY(layout_find(&verifier.layout, arena, whole, (ModelRunList){0}, error));
    TRY(model_rounding(&verifier.rounding, arena, whole, error));
    Status status = run_both(result, &verifier, setup, rewrite, error);
    sum_up(result, arena, verifier.tallies, count, outputs);
    if (status == STATUS_OK && !result->mismatch)
        status = check_default_sessions(result, arena, &verifier, setup, rewrite, error);
    for (size_t side = 0; side < SIDES; side++)
        runner_close(&verifier.runners[side]);
    runner_close(&verifier.decoder);
    if (status == STATUS_OK && result->never_finite.count > 0) {
        NanSighting nan = {result->never_finite.items[0], CANDIDATE,
                           .sample = sample_set_index(&setup->samples, 0)};
        status = nan_trace(&nan, arena, setup, rewrite->before, rewrite->after, error);
        result->nan_origin = nan.origin;
    }
    result->verdict = decide(arena, result, dataset_is_random(setup->samples.dataset));
    return status == STATUS_OK ? arena_status(arena, error) : status;
}
