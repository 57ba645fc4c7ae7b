/* Operators that combine many elements into one. */
#include <math.h>

#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"

typedef enum { FOLD_SUM, FOLD_PRODUCT, FOLD_MIN, FOLD_MAX } Fold;

typedef struct {
    const char *name;
    Fold fold;
    bool averages;
    double (*before)(double x); /* with either of these, only for floats */
    double (*after)(double x);
} Reduction;

/* An element as both kinds of number. Its tensor's type says which is meant. */
typedef struct {
    double real;
    int64_t integer;
} Number;

static double square(double x)
{
    return x * x;
}

static const Reduction reductions[] = {
    {"ReduceL1", FOLD_SUM, .before = fabs},
    {"ReduceL2", FOLD_SUM, .before = square, .after = sqrt},
    {"ReduceLogSum", FOLD_SUM, .after = log},
    {"ReduceMax", .fold = FOLD_MAX},
    {"ReduceMean", FOLD_SUM, .averages = true},
    {"ReduceMin", .fold = FOLD_MIN},
    {"ReduceProd", .fold = FOLD_PRODUCT},
    {"ReduceSum", .fold = FOLD_SUM},
    {"ReduceSumSquare", FOLD_SUM, .before = square},
};

static Number load(const Tensor *tensor, size_t index)
{
    return (Number){tensor_real(tensor, index), tensor_int(tensor, index)};
}

static Number combine(Fold fold, Number a, Number b)
{
    switch (fold) {
    case FOLD_SUM:
        return (Number){a.real + b.real, (int64_t)((uint64_t)a.integer + (uint64_t)b.integer)};
    case FOLD_PRODUCT:
        return (Number){a.real * b.real, (int64_t)((uint64_t)a.integer * (uint64_t)b.integer)};
    case FOLD_MIN:
        return (Number){MIN(a.real, b.real), MIN(a.integer, b.integer)};
    default:
        return (Number){MAX(a.real, b.real), MAX(a.integer, b.integer)};
    }
}

/* False for an integer that overflowed: some kernels wrap around, and others saturate. */
static bool store(Tensor *result, size_t index, Number number)
{
    if (element_is_float(result->type)) {
        tensor_set_real(result, index, number.real);
        return true;
    }
    tensor_set_int(result, index, number.integer);
    return result->type == ELEMENT_BOOL || fits_integer(number.real, result->type);
}

/* A numeric first input that has elements and no NaN, or NULL. */
static const Tensor *ordinary_input(const Evaluation *evaluation)
{
    const Tensor *input = numeric_operand(evaluation, 0);
    return input && input->count > 0 && !holds_nan(input) ? input : NULL;
}

/* A walk that has the reduced axes last, and so visits each group of `length` elements in turn. */
static bool view_groups(View *view, size_t *length, const Tensor *input, const Arguments *axes)
{
    bool is_reduced[MAX_RANK] = {0};
    for (size_t i = 0; i < (axes->count > 0 ? axes->count : input->rank); i++) {
        size_t axis = i;
        if (axes->count > 0 && !resolve_position(&axis, axes->items[i], input->rank))
            return false;
        is_reduced[axis] = true;
    }
    View whole;
    view_whole(&whole, input);
    *view = (View){.rank = input->rank};
    *length = 1;
    size_t front = 0, back = input->rank;
    for (size_t axis = 0; axis < input->rank; axis++) {
        size_t place = is_reduced[axis] ? --back : front++;
        view->sizes[place] = whole.sizes[axis];
        view->strides[place] = whole.strides[axis];
        if (is_reduced[axis])
            *length *= whole.sizes[axis];
    }
    return true;
}

static Number reduce_group(const Reduction *reduction, const Tensor *input, View *view,
                           size_t length)
{
    Number total = {0};
    for (size_t i = 0; i < length; i++) {
        Number next = load(input, view_next(view));
        if (reduction->before)
            next.real = reduction->before(next.real);
        total = i == 0 ? next : combine(reduction->fold, total, next);
    }
    if (reduction->after)
        total.real = reduction->after(total.real);
    if (reduction->averages)
        total.real /= (double)length;
    return total;
}

static const Reduction *reduction_of(const Node *node, ElementType type)
{
    for (size_t i = 0; i < COUNT_OF(reductions); i++) {
        const Reduction *reduction = &reductions[i];
        bool needs_floats = reduction->averages || reduction->before || reduction->after;
        if (same_string(reduction->name, node->op_type))
            return !needs_floats || element_is_float(type) ? reduction : NULL;
    }
    return NULL;
}

bool evaluate_reduce(Evaluation *evaluation)
{
    const Tensor *input = ordinary_input(evaluation);
    const Reduction *reduction = input ? reduction_of(evaluation->node, input->type) : NULL;
    Arguments axes;
    if (!reduction || !read_arguments(&axes, evaluation, 1, "axes"))
        return false;
    /* Whether `before` and `after` still apply then has changed between runtimes. */
    if (axes.count == 0 && node_int(evaluation->node, "noop_with_empty_axes", 0))
        return !reduction->before && !reduction->after && evaluate_reshape(evaluation);

    Tensor *result = result_like(evaluation, 0, input);
    View view;
    size_t length;
    if (!result || !view_groups(&view, &length, input, &axes) ||
        result->count != input->count / length)
        return false;
    for (size_t i = 0; i < result->count; i++)
        if (!store(result, i, reduce_group(reduction, input, &view, length)))
            return false;
    return true;
}

static bool is_less(Number a, Number b)
{
    return a.real < b.real || (a.real == b.real && a.integer < b.integer);
}

bool evaluate_arg_reduce(Evaluation *evaluation)
{
    const Node *node = evaluation->node;
    const Tensor *input = ordinary_input(evaluation);
    Tensor *result = result_new(evaluation, 0);
    Arguments axis = {true, 1, {node_int(node, "axis", 0)}};
    View view;
    size_t length;
    if (!input || !tensor_is_readable(result) || !view_groups(&view, &length, input, &axis) ||
        result->count != input->count / length)
        return false;
    bool seeks_least = node_is(node, "ArgMin");
    bool takes_last = node_int(node, "select_last_index", 0);
    for (size_t i = 0; i < result->count; i++) {
        Number best = load(input, view_next(&view));
        for (size_t index = 1; index < length; index++) {
            Number next = load(input, view_next(&view));
            bool is_better = seeks_least ? is_less(next, best) : is_less(best, next);
            bool is_worse = seeks_least ? is_less(best, next) : is_less(next, best);
            if (takes_last ? !is_worse : is_better) {
                best = next;
                tensor_set_int(result, i, (int64_t)index);
            }
        }
    }
    return true;
}

bool evaluate_cum_sum(Evaluation *evaluation)
{
    const Tensor *input = ordinary_input(evaluation);
    Tensor *result = result_like(evaluation, 0, input);
    Arguments axis;
    View view;
    size_t length;
    if (!result || !tensor_same_shape(result, input) ||
        !read_arguments(&axis, evaluation, 1, NULL) || axis.count != 1 ||
        !view_groups(&view, &length, input, &axis))
        return false;
    if (node_int(evaluation->node, "reverse", 0)) {
        size_t *stride = &view.strides[view.rank - 1];
        view.offset = (length - 1) * *stride;
        *stride = 0 - *stride;
    }
    bool is_exclusive = node_int(evaluation->node, "exclusive", 0);
    Number carried = {0};
    for (size_t i = 0; i < result->count; i++) {
        size_t place = view_next(&view);
        Number before = i % length == 0 ? (Number){0} : carried;
        /* Each partial sum is rounded to the tensor's type before it is carried on. */
        if (!store(result, place, combine(FOLD_SUM, before, load(input, place))))
            return false;
        carried = load(result, place);
        if (is_exclusive)
            store(result, place, before);
    }
    return true;
}
