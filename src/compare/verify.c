#include "compare/verify.h"

#include <inttypes.h>
#include <math.h>

#include "base/printable.h"

/* From here up a value is more likely a mask than a result. */
static const double least_mask = 1e4;

/* Rounding is relative both to an element and to the typical size of the sums that made it. */
static double tolerance_of(ElementType type)
{
    static const double single = 1e-4, half = 1e-2, brain = 5e-2;
    if (type == ELEMENT_BFLOAT16)
        return brain;
    return type == ELEMENT_FLOAT16 ? half : single;
}

static double typical_size(const Tensor *tensor)
{
    double squares = 0;
    size_t count = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        double value = tensor_real(tensor, i);
        if (fabs(value) < least_mask) {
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

static void append_form(Text *text, const Tensor *tensor)
{
    text_append(text, element_name(tensor->type));
    text_append_dims(text, tensor->rank, tensor->dims);
}

static void append_element(Text *text, const Tensor *tensor, size_t index)
{
    if (element_is_float(tensor->type))
        text_printf(text, "%.7g", tensor_real(tensor, index));
    else
        text_printf(text, "%" PRId64, tensor_int(tensor, index));
}

bool tensors_agree(Text *reason, double *largest, const Tensor *expected, const Tensor *actual)
{
    if (expected->type != actual->type || !tensor_same_shape(expected, actual)) {
        append_form(reason, expected);
        text_append(reason, " became ");
        append_form(reason, actual);
        return false;
    }
    if (tensor_equal(expected, actual))
        return true;
    if (!tensor_is_readable(expected)) {
        text_append(reason, "its elements changed");
        return false;
    }
    bool is_float = element_is_float(expected->type);
    double typical = is_float ? typical_size(expected) : 0;
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < expected->count; i++) {
        bool agrees = floats_agree(largest, tensor_real(expected, i), tensor_real(actual, i),
                                   tolerance_of(expected->type), typical);
        if (!(is_float ? agrees : tensor_int(expected, i) == tensor_int(actual, i)) && wrong++ == 0)
            first = i;
    }
    if (wrong > 0) {
        text_printf(reason, "%zu of %zu elements differ; at %zu, ", wrong, expected->count, first);
        append_element(reason, expected, first);
        text_append(reason, " became ");
        append_element(reason, actual, first);
    }
    return wrong == 0;
}

/* What one worker has seen. Its samples come in rising order. */
typedef struct {
    size_t samples;
    double largest;
    size_t first_wrong;
    Text mismatch;
    bool *has_elements, *is_opaque; /* for each output */
} Witness;

typedef struct {
    Session *before, *after;
    Witness *witnesses;
} Hearing;

static void compare_outputs(Witness *witness, const Sample *sample, const TensorList *before,
                            const TensorList *after)
{
    witness->samples++;
    for (size_t i = 0; i < after->count; i++) {
        const Tensor *actual = after->items[i].tensor;
        const Tensor *expected = tensors_find(before, after->items[i].name);
        witness->is_opaque[i] |= !actual || !expected;
        if (!actual || !expected)
            continue;
        witness->has_elements[i] |= expected->count > 0;
        Text reason = {0};
        if (!tensors_agree(&reason, &witness->largest, expected, actual) &&
            witness->mismatch.length == 0) {
            witness->first_wrong = sample->index;
            text_append(&witness->mismatch, "output '");
            text_append_printable(&witness->mismatch, after->items[i].name);
            text_append(&witness->mismatch, "' on ");
            text_append_printable(&witness->mismatch, sample->name);
            text_printf(&witness->mismatch, ": %s", text_string(&reason));
            witness->mismatch.failed |= reason.failed;
        }
        text_free(&reason);
    }
}

static Status verify_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    const Hearing *hearing = user;
    Results before = {0}, after = {0};
    Status status = session_run(&before, hearing->before, &sample->inputs, error);
    if (status != STATUS_OK)
        error_prefix(error, "the original model");
    else if (session_run(&after, hearing->after, &sample->inputs, error) != STATUS_OK)
        status = error_prefix(error, "the new model");
    else
        compare_outputs(&hearing->witnesses[worker], sample, &before.outputs, &after.outputs);
    results_free(&before);
    results_free(&after);
    return status;
}

static void sum_up(Verification *result, Arena *arena, Witness *witnesses, size_t count,
                   const PortList *outputs)
{
    size_t first_wrong = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        result->samples += witnesses[i].samples;
        result->largest = MAX(result->largest, witnesses[i].largest);
        const char *mismatch = text_finish(&witnesses[i].mismatch, arena);
        if (mismatch[0] && witnesses[i].first_wrong < first_wrong) {
            first_wrong = witnesses[i].first_wrong;
            result->mismatch = mismatch;
        }
    }
    for (size_t k = 0; k < outputs->count; k++) {
        bool has_elements = false, is_opaque = false;
        for (size_t i = 0; i < count; i++) {
            has_elements |= witnesses[i].has_elements[k];
            is_opaque |= witnesses[i].is_opaque[k];
        }
        result->outputs += !is_opaque;
        StringList *doubts = is_opaque ? &result->not_compared : &result->always_empty;
        if (is_opaque || !has_elements)
            VECTOR_PUSH(arena, doubts, arena_strdup(arena, outputs->items[k].value->name));
    }
}

Status models_verify(Verification *result, Arena *arena, const Bench *bench, const Model *before,
                     const Model *after, Error *error)
{
    *result = (Verification){0};
    size_t count = workers_count(&bench->workers, bench->samples.count);
    const PortList *outputs = &after->graph->outputs;
    Hearing hearing = {.witnesses = ARENA_ARRAY(arena, Witness, count)};
    for (size_t i = 0; hearing.witnesses && i < count; i++) {
        hearing.witnesses[i].has_elements = ARENA_ARRAY(arena, bool, outputs->count);
        hearing.witnesses[i].is_opaque = ARENA_ARRAY(arena, bool, outputs->count);
    }
    if (!hearing.witnesses || arena->failed)
        return fail_memory(error);
    Status status = bench_open_session(&hearing.before, bench, before, error);
    if (status != STATUS_OK)
        error_prefix(error, "the original model");
    else if (bench_open_session(&hearing.after, bench, after, error) != STATUS_OK)
        status = error_prefix(error, "the new model");
    else
        status = for_each_sample(&bench->workers, &bench->samples, verify_sample, &hearing, error);
    session_free(hearing.before);
    session_free(hearing.after);
    sum_up(result, arena, hearing.witnesses, count, outputs);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}
