#include "compare/verify.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/values/extremes.h"
#include "base/printable.h"
#include "compare/variety.h"

/* Scores near 0 carry the rounding of their logits, which is large beside the scores themselves. */
static const double least_part_size = 1;

/* Rounding is relative both to an element and to the typical size of the sums that made it. */
static double tolerance_of(ElementType type)
{
    static const double single = 1e-4, half = 1e-2, brain = 5e-2;
    if (type == ELEMENT_BFLOAT16)
        return brain;
    return type == ELEMENT_FLOAT16 ? half : single;
}

/* The fields of a tensor from `begin` up to `end`. */
typedef struct {
    Fold fold;
    size_t begin, end;
} Slice;

static Slice whole_of(const Tensor *tensor)
{
    return (Slice){{1, 1, tensor->count}, 0, 1};
}

static size_t slice_count(Slice slice)
{
    return slice.fold.outer * (slice.end - slice.begin) * slice.fold.inner;
}

/* Where the slice's element `index` lies in the tensor. */
static size_t slice_place(Slice slice, size_t index)
{
    size_t run = (slice.end - slice.begin) * slice.fold.inner;
    return (index / run * slice.fold.fields + slice.begin) * slice.fold.inner + index % run;
}

static double typical_size(const Tensor *tensor, Slice slice)
{
    double squares = 0;
    size_t count = 0;
    for (size_t i = 0; i < slice_count(slice); i++) {
        double value = tensor_real(tensor, slice_place(slice, i));
        if (fabs(value) < MILDEST_MASK) {
            squares += value * value;
            count++;
        }
    }
    return squares > 0 ? sqrt(squares / (double)count) : 1;
}

static bool floats_agree(double *largest, double want, double got, double tolerance, double typical)
{
    if (!isfinite(want) || !isfinite(got))
        return want == got || (isnan(want) && isnan(got));
    *largest = MAX(*largest, fabs(got - want));
    return fabs(got - want) <= tolerance * (fabs(want) + typical);
}

static void append_element(Text *text, const Tensor *tensor, size_t index)
{
    if (element_is_float(tensor->type))
        text_printf(text, "%.7g", tensor_real(tensor, index));
    else
        text_printf(text, "%" PRId64, tensor_int(tensor, index));
}

static bool slices_agree(Text *reason, double *largest, const Tensor *expected,
                         const Tensor *actual, Slice slice, double typical)
{
    bool is_float = element_is_float(expected->type);
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < slice_count(slice); i++) {
        size_t place = slice_place(slice, i);
        bool agrees =
            floats_agree(largest, tensor_real(expected, place), tensor_real(actual, place),
                         tolerance_of(expected->type), typical);
        if (!is_float)
            agrees = tensor_int(expected, place) == tensor_int(actual, place);
        if (!agrees && wrong++ == 0)
            first = place;
    }
    if (wrong > 0) {
        text_printf(reason, "%zu of %zu elements differ; at %zu, ", wrong, slice_count(slice),
                    first);
        append_element(reason, expected, first);
        text_append(reason, " became ");
        append_element(reason, actual, first);
    }
    return wrong == 0;
}

bool tensors_agree(Text *reason, double *largest, const Tensor *expected, const Tensor *actual)
{
    if (expected->type != actual->type || !tensor_same_shape(expected, actual)) {
        text_append_tensor_type(reason, expected);
        text_append(reason, " became ");
        text_append_tensor_type(reason, actual);
        return false;
    }
    if (tensor_equal(expected, actual))
        return true;
    if (!tensor_is_readable(expected)) {
        text_append(reason, "its elements changed");
        return false;
    }
    Slice whole = whole_of(expected);
    return slices_agree(reason, largest, expected, actual, whole, typical_size(expected, whole));
}

/* Beside boxes in pixels, the rounding allowed to the whole output would hide a change of scores.
 */
static bool parts_agree(Text *reason, double *largest, const Tensor *expected, const Tensor *actual,
                        const Layout *layout, size_t output)
{
    const OutputLayout *whole = &layout->outputs.items[output];
    Fold fold = fold_at(expected->rank, expected->dims, whole->axis);
    if (whole->axis == 0 || fold.fields != whole->fields || !element_is_float(expected->type) ||
        tensor_equal(expected, actual))
        return true;
    for (size_t i = 0; i < layout->parts.count; i++) {
        const OutputPart *part = &layout->parts.items[i];
        if (part->output != output)
            continue;
        Slice slice = {fold, part->begin, part->end};
        double typical = MAX(typical_size(expected, slice), least_part_size);
        if (!slices_agree(reason, largest, expected, actual, slice, typical)) {
            text_printf(reason, " (%s)", part->name);
            return false;
        }
    }
    return true;
}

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
    Layout layout; /* of the new model */
    Tally *tallies;
} Verifier;

static void compare_outputs(Tally *tally, const Layout *layout, const Sample *sample,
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
        bool agrees = tensors_agree(&reason, &tally->largest, expected, actual) &&
                      parts_agree(&reason, &tally->largest, expected, actual, layout, i);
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

static Status decode(Results *results, const Runner *decoder, RunPair *pair, Error *error)
{
    Sample handed = {0};
    const TensorList *sources[] = {&pair->runs[CANDIDATE].outputs, &pair->sample->inputs};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        for (size_t k = 0; k < sources[i]->count; k++)
            if (sources[i]->items[k].tensor)
                VECTOR_PUSH(&pair->scratch, &handed.inputs, sources[i]->items[k]);
    TRY(arena_status(&pair->scratch, error));
    return runner_run(results, decoder, &handed, error);
}

static Status verify_sample(void *user, RunPair *pair, Error *error)
{
    const Verifier *verifier = user;
    Results decoded = {0};
    bool decodes = verifier->decoder.session != NULL;
    Status status = decodes ? decode(&decoded, &verifier->decoder, pair, error) : STATUS_OK;
    if (status == STATUS_OK)
        compare_outputs(&verifier->tallies[pair->worker], &verifier->layout, pair->sample,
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
        return (Lack){arena_printf(arena, "output '%s' was NaN or infinite on every sample",
                                   printable(arena, result->never_finite.items[0])),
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

static Status run_both(Verification *result, Verifier *verifier, const RunSetup *setup,
                       const Rewrite *rewrite, Error *error)
{
    static const char original_name[] = "the original model";
    Runner *original = &verifier->runners[REFERENCE], *rewritten = &verifier->runners[CANDIDATE];
    Status status = open_named(original, setup, rewrite->before, original_name, error);
    original->images = rewrite->images;
    original->batch = rewrite->batch;
    if (status == STATUS_OK)
        status = open_named(rewritten, setup, rewrite->after, "the new model", error);
    if (status == STATUS_OK && rewrite->decoder)
        status = open_named(&verifier->decoder, setup, rewrite->decoder, "the decoder", error);
    if (status == STATUS_OK)
        status = for_each_pair(setup, original, rewritten, verify_sample, verifier, error);
    result->is_original_at_fault = status != STATUS_OK && strstr(error->message, original_name);
    runner_close(original);
    runner_close(rewritten);
    runner_close(&verifier->decoder);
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
    Status status = run_both(result, &verifier, setup, rewrite, error);
    sum_up(result, arena, verifier.tallies, count, outputs);
    result->verdict = decide(arena, result, dataset_is_random(setup->samples.dataset));
    return status == STATUS_OK ? arena_status(arena, error) : status;
}
