#include "compare/verify.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/values/extremes.h"
#include "base/printable.h"
#include "compare/deviation.h"
#include "outputs/layout.h"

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
    bool *has_elements, *is_opaque; /* for each output */
} Witness;

typedef struct {
    Session *before, *after;
    Layout layout; /* of the new model */
    Witness *witnesses;
} Hearing;

static void compare_outputs(Witness *witness, const Layout *layout, const Sample *sample,
                            const TensorList *before, const TensorList *after)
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
        bool agrees = tensors_agree(&reason, &witness->largest, expected, actual) &&
                      parts_agree(&reason, &witness->largest, expected, actual, layout, i);
        if (!agrees && witness->mismatch.length == 0) {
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
        compare_outputs(&hearing->witnesses[worker], &hearing->layout, sample, &before.outputs,
                        &after.outputs);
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
    TRY(layout_find(&hearing.layout, arena, after, error));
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
