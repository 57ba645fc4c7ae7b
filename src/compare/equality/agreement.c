#include "compare/equality/agreement.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/values/ranges.h"
#include "ir/query.h"
#include "outputs/rows.h"

/* Scores near 0 carry the rounding of their logits, which is large beside the scores themselves. */
static const double least_part_size = 1;
/* A kernel for a bounded curve, such as Sigmoid, errs by as much near 0 as anywhere. */
static const double least_share_of_bound = 0.01;

/* A model that computes in half precision rounds so, whatever the type of its outputs. */
static double coarsest_tolerance(const Model *model, const Facts *facts)
{
    double share = 0;
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (!node_is(node, "Constant"))
            share = MAX(share, rounding_share(fact_of(facts, node_output(node, 0))->element));
    return share;
}

Status model_rounding(const RoundingLimit **rounding, Arena *arena, const Model *model,
                      Error *error)
{
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    const PortList *outputs = &model->graph->outputs;
    const Ranges *ranges = ranges_find(arena, model, facts);
    RoundingLimit *each = ARENA_ARRAY(arena, RoundingLimit, outputs->count);
    double share = coarsest_tolerance(model, facts);
    for (size_t i = 0; each && i < outputs->count; i++) {
        Interval bounds = range_of(ranges, outputs->items[i].value)->whole;
        each[i].share =
            MAX(share, rounding_share(fact_of(facts, outputs->items[i].value)->element));
        if (bounds.certainty == CERTAINTY_PROVEN && isfinite(interval_span(bounds)))
            each[i].least_size = least_share_of_bound * MIN(interval_span(bounds), 1);
    }
    *rounding = each;
    Status status = facts_status(facts, error);
    facts_free(facts);
    return status == STATUS_OK ? arena_status(arena, error) : status;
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

static double slice_size(const Tensor *tensor, Slice slice)
{
    TypicalSize size = {0};
    for (size_t i = 0; i < slice_count(slice); i++)
        typical_size_add(&size, tensor_real(tensor, slice_place(slice, i)));
    return typical_size(size);
}

static void append_element(Text *text, const Tensor *tensor, size_t index)
{
    if (element_is_float(tensor->type))
        text_printf(text, "%.7g", tensor_real(tensor, index));
    else
        text_printf(text, "%" PRId64, tensor_int(tensor, index));
}

static bool slices_agree(Text *reason, double *largest, const Tensor *expected,
                         const Tensor *actual, Slice slice, RoundingLimit rounding)
{
    bool is_float = element_is_float(expected->type);
    double typical = slice_size(expected, slice);
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < slice_count(slice); i++) {
        size_t place = slice_place(slice, i);
        double want = tensor_real(expected, place), got = tensor_real(actual, place);
        if (isfinite(want) && isfinite(got))
            *largest = MAX(*largest, fabs(got - want));
        bool agrees = is_float ? floats_agree(want, got, rounding, typical)
                               : tensor_int(expected, place) == tensor_int(actual, place);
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

bool tensors_agree(Text *reason, double *largest, const Tensor *expected, const Tensor *actual,
                   RoundingLimit rounding)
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
    return slices_agree(reason, largest, expected, actual, whole_of(expected), rounding);
}

/* Beside boxes in pixels, the rounding allowed to the whole output would hide wrong scores. */
bool parts_agree(Text *reason, double *largest, const Tensor *expected, const Tensor *actual,
                 RoundingLimit rounding, const Layout *layout, size_t output)
{
    const OutputLayout *whole = &layout->outputs.items[output];
    Fold fold = fold_at(expected->rank, expected->dims, whole->axis);
    if (whole->axis == 0 || fold.fields != whole->fields || !element_is_float(expected->type) ||
        tensor_equal(expected, actual))
        return true;
    rounding.least_size = least_part_size;
    for (size_t i = 0; i < layout->parts.count; i++) {
        const OutputPart *part = &layout->parts.items[i];
        if (part->output != output)
            continue;
        Slice slice = {fold, part->begin, part->end};
        if (!slices_agree(reason, largest, expected, actual, slice, rounding)) {
            text_printf(reason, " (%s)", part->name);
            return false;
        }
    }
    return true;
}
