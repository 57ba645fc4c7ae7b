/* The top class: of a classifier, or at each place of a sequence of tokens. */
#include "compare/metrics/classes.h"

#include <math.h>

enum {
    LEAST_UNLABELLED_CLASSES = 10, /* fewer bare logits are as likely a regression */
    MANY_CLASSES = 64,       /* from here on, the scores of classes look unlike an embedding */
    LEAST_VOCABULARY = 8192, /* more than any hidden state has */
    GRANTED_ANSWERS = 4,     /* keep one or two rare answers from deciding */
};

/* Of the usual lead of the top score: the reference itself hardly tells such classes apart. */
static const double tie_share = 0.015;
static const double decided_logit = 2, confident = 0.6;

typedef struct {
    size_t count, step; /* of the rows that are read */
    TopClass *items;
} Answers;

typedef struct {
    int32_t expected, actual;
} AnswerPair;

typedef VECTOR(AnswerPair) AnswerPairs;

ClassAxis class_axis_of(int axis, const ScoreProfile *profile)
{
    return (ClassAxis){.axis = axis, .tie = tie_share * profile->lead};
}

/* Probabilities that are all alike hold no answer, and are better compared as numbers. */
static bool is_decided(const ScoreProfile *profile, size_t classes)
{
    return profile->is_distribution && profile->confidence >= MIN(confident, 2.0 / (double)classes);
}

static Fit fit_of_vector(const SeenValues *seen, const ScoreProfile *profile, size_t classes)
{
    const Evidence *evidence = seen->evidence;
    bool varies = profile->commonest_share < 1;
    bool is_logits = seen_last_layer(seen) != NULL;
    if (same_string(evidence->task, "classify") || evidence->classes == classes ||
        is_decided(profile, classes) ||
        (is_logits && classes >= MANY_CLASSES && profile->is_peaked && varies))
        return varies ? FIT_SURE : FIT_LIKELY; /* one answer to everything is too easy to keep */
    bool may_be_logits = profile->lead >= decided_logit ||
                         (evidence->sees_images && classes >= LEAST_UNLABELLED_CLASSES);
    return is_logits && varies && classes < MANY_CLASSES && may_be_logits ? FIT_LIKELY : FIT_NONE;
}

static Fit fit_of_tokens(const SeenValues *seen, const ScoreProfile *profile, size_t classes)
{
    const Node *layer = seen_last_layer(seen);
    if (profile->commonest_share == 1)
        return FIT_NONE;
    if ((layer && classes >= LEAST_VOCABULARY) ||
        (profile->is_distribution && profile->confidence >= confident))
        return FIT_SURE;
    if (profile->is_distribution)
        return classes >= MANY_CLASSES && profile->is_peaked && profile->confidence >= 0.2
                   ? FIT_SURE
                   : FIT_NONE;
    return layer && profile->is_peaked && profile->lead >= decided_logit ? FIT_LIKELY : FIT_NONE;
}

static Fit recognize(Claim *claim, Arena *arena, const SeenValues *seen)
{
    ClassReading reading = {.is_ranking = !seen->is_float && seen_is_made_by(seen, "TopK")};
    Fit fit = FIT_NONE;
    if (!seen->is_float || seen_is_made_by(seen, "ArgMax")) {
        bool is_chosen = reading.is_ranking || seen_is_made_by(seen, "ArgMax");
        fit = seen->is_forced || (is_chosen && seen->rank <= 2) ? FIT_SURE : FIT_NONE;
    } else if (seen->rank > 0) {
        int vector_axis = seen_vector_axis(seen), axis = vector_axis ? vector_axis : -1;
        size_t classes = seen_size(seen, axis);
        if (classes < 2 || (!vector_axis && seen->rank != 3 && !seen->is_forced))
            return FIT_NONE;
        if (!seen->is_forced && seen_has_many_labels(seen))
            return FIT_NONE;
        ScoreProfile profile = seen_profile(seen, axis);
        fit = seen->is_forced ? FIT_SURE
              : vector_axis   ? fit_of_vector(seen, &profile, classes)
                              : fit_of_tokens(seen, &profile, classes);
        reading.classes = class_axis_of(axis, &profile);
        claim->description = vector_axis ? arena_printf(arena, "classifier, %zu classes", classes)
                                         : arena_printf(arena, "tokens, %zu classes", classes);
    }
    claim->detail = arena_copy(arena, &reading, 1, sizeof reading);
    return fit;
}

static void claim(Claiming *claiming)
{
    claim_each_output(claiming, &metric_classes, recognize);
}

const void *classes_keep(Arena *arena, const Claim *claim, const Reading *reference,
                         const ReferenceOutputs *outputs)
{
    (void)outputs;
    const ClassReading *reading = claim->detail;
    OutputRows scores = rows_along(claimed_output(claim, reference), reading->classes.axis);
    Answers answers = {0};
    if (scores.tensor && scores.tensor->count > 0) {
        const Tensor *tensor = scores.tensor;
        answers.step =
            reading->is_ranking && tensor->rank > 0 ? (size_t)tensor->dims[tensor->rank - 1] : 1;
        answers.count = rows_count(&scores) / answers.step;
        if (tensor->rank > 0 && answers.count == (size_t)tensor->dims[0])
            answers.count = run_items(reference->run, answers.count);
    }
    answers.items = ARENA_ARRAY(arena, TopClass, answers.count);
    for (size_t i = 0; answers.items && i < answers.count; i++)
        answers.items[i] = answer_at(&scores, reading->classes, i * answers.step);
    return arena_copy(arena, &answers, 1, sizeof answers);
}

const void *classes_compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const Answers *expected = kept;
    ClassAxis exact = ((const ClassReading *)claim->detail)->classes;
    exact.tie = 0;
    OutputRows actual = comparable_output(claim, pair), scores = rows_along(&actual, exact.axis);
    AnswerPairs pairs = {0};
    for (size_t i = 0; i < expected->count; i++) {
        TopClass want = expected->items[i];
        int32_t top = scores.tensor ? answer_at(&scores, exact, i * expected->step).top : NO_CLASS;
        VECTOR_PUSH(arena, &pairs,
                    (AnswerPair){want.top, top != NO_CLASS && top == want.tied ? want.top : top});
    }
    return arena_copy(arena, &pairs, 1, sizeof pairs);
}

/* Boyer and Moore's vote: the class of most of the expected answers, if there is one. */
static int32_t majority_class(const Compared *samples, size_t count)
{
    int32_t leader = NO_CLASS;
    size_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        const AnswerPairs *pairs = samples[i].result;
        for (size_t k = 0; k < pairs->count; k++) {
            leader = lead == 0 ? pairs->items[k].expected : leader;
            lead = pairs->items[k].expected == leader ? lead + 1 : lead - 1;
        }
    }
    return leader;
}

/* Always giving the usual answer is mostly right, so the F1 score of the other answers counts too.
 */
Total classes_total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)scratch;
    int32_t usual = majority_class(samples, count);
    size_t answers = 0, right = 0, usual_answers = 0, rare = 0, rare_right = 0;
    for (size_t i = 0; i < count; i++) {
        const AnswerPairs *pairs = samples[i].result;
        for (size_t at = 0; at < pairs->count; at++) {
            const AnswerPair *pair = &pairs->items[at];
            answers++;
            right += pair->actual == pair->expected;
            usual_answers += pair->expected == usual;
            rare += (size_t)(pair->expected != usual) + (pair->actual != usual);
            rare_right += pair->actual == pair->expected && pair->expected != usual;
        }
    }
    double value = (double)right / (double)MAX(answers, 1);
    if (2 * usual_answers > answers)
        value = fmin(value, 2.0 * (double)(rare_right + GRANTED_ANSWERS) /
                                (double)(rare + 2UL * GRANTED_ANSWERS));
    return (Total){
        .value = value, .loss = counted_loss(claim, samples, count, value), .evidence = answers};
}

const Metric metric_classes = {
    .name = "classes",
    .kind = "classifier",
    .meaning = "how often the top class is the same",
    .lack = "gives no class",
    .claim = claim,
    .keep = classes_keep,
    .compare = classes_compare,
    .total = classes_total,
};
