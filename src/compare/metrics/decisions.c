/*
 * Outputs that may hold a yes or a no, or an answer that is nearly always the same. The rare answer
 * can be lost at a small tensor error, and the previewed samples need not show it at all.
 */
#include <math.h>

#include "compare/metrics/classes.h"

/* Larger values are some measure, not logits. */
static const double greatest_logit = 64;
/* That of a probability of 0.55: a logit so near to 0 is right on either side. */
static const double tied_logit = 0.2;
/* Of the top logit over the mean. Among two classes, that is a probability of 0.88. */
static const double least_lead = 1;

static bool read_logits(ClassAxis *classes, const SeenValues *seen, bool is_claimed)
{
    int axis = seen_vector_axis(seen);
    bool is_lone = axis ? seen->rank == 1 || seen_size(seen, axis) == 1
                        : seen->rank == 0 || (seen->rank == 3 && seen_size(seen, -1) == 1);
    if (!seen_last_layer(seen) || fmax(-seen->least, seen->greatest) > greatest_logit)
        return false;
    /* The logits of a softmax lie around 0, and those of labels that seldom hold far below it. */
    if (is_lone || (axis && seen->mean < -DECIDED_LOGIT)) {
        *classes = (ClassAxis){.tie = tied_logit, .is_by_sign = true};
        return !seen_has_many_labels(seen);
    }
    if (!axis || is_claimed)
        return false;
    ScoreProfile profile = seen_profile(seen, axis);
    *classes = class_axis_of(axis, &profile);
    return profile.commonest_share == 1 && profile.lead >= least_lead;
}

static void claim(Claiming *claiming)
{
    for (size_t i = 0; i < claiming->evidence->outlets.count; i++) {
        bool is_claimed = claiming->is_claimed[i];
        SeenValues seen;
        ClassReading reading = {0};
        if ((is_claimed && !claiming->is_guessed[i]) ||
            !seen_gather(&seen, claiming->evidence, i) ||
            seen.runs.items->tensor->count > MOST_KEPT_ELEMENTS)
            continue;
        if (!seen.runs.items->labels && !read_logits(&reading.classes, &seen, is_claimed))
            continue;
        Claim *own = claim_new(claiming, &metric_decisions);
        claim_output(claiming, own, i);
        claiming->is_guessed[i] = true;
        if (own)
            own->detail = arena_copy(claiming->arena, &reading, 1, sizeof reading);
    }
}

const Metric metric_decisions = {
    .name = "decisions",
    .kind = "tensors",
    .meaning = "how often the decision is the same, also where it is the rare one",
    .lack = "decides nothing",
    .claim = claim,
    .keep = classes_keep,
    .compare = classes_compare,
    .total = classes_total,
};
