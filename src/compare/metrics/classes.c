/* A score for each class, of which the greatest is the answer. */
#include "analysis/flow/quantized.h"
#include "compare/metrics/metrics.h"
#include "ir/query.h"

/* Fewer bare logits are as likely a regression. */
enum { LEAST_UNLABELLED_CLASSES = 10 };

typedef struct {
    size_t count;
    int64_t *classes;
} Answers;

typedef struct {
    size_t answers, agreements;
} Agreement;

static bool ends_in_layer(const Value *value)
{
    const Node *node = trace_maker(value);
    if (node_has_trait(node, OP_RESHAPES))
        node = trace_maker(node_input(node, 0));
    if (same_string(node_float_op(node), "GlobalAveragePool"))
        node = trace_maker(node_operand(node, 0));
    if (same_string(node_float_op(node), "Add"))
        return node_is_weighted(trace_maker(node_operand(node, 0))) ||
               node_is_weighted(trace_maker(node_operand(node, 1)));
    return node_is_weighted(node);
}

static bool holds_classes(const Evidence *evidence, const Outlet *outlet)
{
    bool is_vector =
        outlet->rank == 2 || (outlet->rank == IMAGE_RANK && outlet_size(outlet, -1) == 1 &&
                              outlet_size(outlet, -2) == 1);
    if (!element_is_float(outlet->element) || !is_vector || outlet->dims[1] < 2)
        return false;
    size_t classes = (size_t)outlet->dims[1];
    return same_string(evidence->task, "classify") || evidence->classes == classes ||
           range_of(evidence->tracer->ranges, outlet->value)->is_distribution ||
           node_is(trace_maker(outlet->value), "LogSoftmax") ||
           (evidence->sees_images && classes >= LEAST_UNLABELLED_CLASSES &&
            ends_in_layer(outlet->value));
}

static void claim(Claiming *claiming)
{
    const Evidence *evidence = claiming->evidence;
    if (evidence->outlets.count != 1 || !holds_classes(evidence, evidence->outlets.items))
        return;
    Claim *scores = claim_new(claiming, &metric_classes);
    claim_output(claiming, scores, 0);
    if (scores)
        scores->description = arena_printf(claiming->arena, "classifier, %zu classes",
                                           (size_t)evidence->outlets.items[0].dims[1]);
}

static Answers read_answers(Arena *arena, const Reading *reading)
{
    const Tensor *tensor = reading->outputs[0].tensor;
    if (!tensor || tensor->rank < 2)
        return (Answers){0};
    OutputRows scores = reading->outputs[0];
    scores.fold = fold_at(tensor->rank, tensor->dims, 1 - (int)tensor->rank);
    size_t count = scores.fold.inner == 1 ? run_items(reading->run, scores.fold.outer) : 0;
    int64_t *classes = ARENA_ARRAY(arena, int64_t, count);
    for (size_t i = 0; classes && i < count; i++)
        classes[i] = rows_top_field(&scores, i);
    return (Answers){classes ? count : 0, classes};
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)claim, (void)outputs;
    Answers answers = read_answers(arena, reference);
    return arena_copy(arena, &answers, 1, sizeof answers);
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    (void)claim;
    const Answers *expected = kept;
    Answers actual = read_answers(pair->scratch, pair->actual);
    Agreement result = {.answers = expected->count};
    if (expected->count > 0 && actual.count > 0 &&
        tensor_same_shape(pair->expected->excerpts[0].kept.tensor, pair->actual->outputs[0].tensor))
        for (size_t i = 0; i < MIN(expected->count, actual.count); i++)
            result.agreements += actual.classes[i] == expected->classes[i];
    return arena_copy(arena, &result, 1, sizeof result);
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    Agreement sum = {0};
    for (size_t i = 0; i < count; i++) {
        const Agreement *result = samples[i].result;
        sum.answers += result->answers;
        sum.agreements += result->agreements;
    }
    return (Total){(double)sum.agreements / (double)MAX(sum.answers, 1),
                   metric_tensor.total(scratch, claim, samples, count).loss, sum.answers};
}

const Metric metric_classes = {"classes", "classifier", "top-1 agreement", claim, keep,
                               compare,   total};
