#include "compare/verdict.h"

#include "base/printable.h"

const char *outcome_name(Outcome outcome)
{
    static const char *const names[] = {[OUTCOME_NOT_MEASURED] = "not-measured",
                                        [OUTCOME_PASSED] = "passed",
                                        [OUTCOME_FAILED] = "failed",
                                        [OUTCOME_NO_EVIDENCE] = "no-evidence"};
    return names[outcome];
}

double labels_map_drop(const LabelScores *labels)
{
    double before = labels->precision[REFERENCE].map50_95;
    return before > 0 ? 100 * (1 - labels->precision[CANDIDATE].map50_95 / before) : 0;
}

static const char *describe_nan(Arena *arena, const NanSighting *nan)
{
    return arena_printf(arena, "output '%s' %s NaN%s%s", printable(arena, nan->output),
                        nan->side == REFERENCE ? "of the original model is" : "has become",
                        nan->origin ? ", which begins at " : "", nan->origin ? nan->origin : "");
}

static Lack find_lack(Arena *arena, const Fidelity *fidelity, const Scoring *scoring)
{
    if (fidelity->nan.output)
        return (Lack){
            describe_nan(arena, &fidelity->nan),
            fidelity->nan.side == REFERENCE
                ? "check the samples and their preprocessing; onnx-run shows the tensors there"
                : "keep the layers before that in float"};
    if (fidelity->lack.reason || !scoring->limits_map_drop)
        return fidelity->lack;
    if (fidelity->labels.objects == 0)
        return (Lack){"--max-map-drop has no mAP to go by",
                      "it needs a detector whose boxes are recognized, and images with labels"};
    if (fidelity->labels.precision[REFERENCE].map50_95 == 0)
        return (Lack){"the original model finds none of the labelled objects",
                      "check the preprocessing, and that the labels have the model's classes"};
    return (Lack){0};
}

static const Score *worst_with_evidence(const Fidelity *fidelity)
{
    const Score *worst = NULL;
    for (size_t i = 0; i < fidelity->scores.count; i++) {
        const Score *score = &fidelity->scores.items[i];
        if (score->total.evidence > 0 && (!worst || score->total.value < worst->total.value))
            worst = score;
    }
    return worst;
}

static const char *find_failure(Arena *arena, const Fidelity *fidelity, double minimum,
                                const Scoring *scoring)
{
    const Score *worst = worst_with_evidence(fidelity);
    if (fidelity->nan.output && (minimum > 0 || scoring->limits_map_drop))
        return describe_nan(arena, &fidelity->nan);
    if (worst && worst->total.value < minimum)
        return arena_printf(
            arena, "fidelity %.3f is below %g, by %s of '%s'", worst->total.value, minimum,
            worst->metric->name,
            printable(arena, worst->outputs.count > 0 ? worst->outputs.items[0] : ""));
    const LabelScores *labels = &fidelity->labels;
    if (scoring->limits_map_drop && labels_map_drop(labels) > scoring->max_map_drop)
        return arena_printf(arena,
                            "mAP50-95 falls by %.2f%%, from %.4f to %.4f, which is more than %g%%",
                            labels_map_drop(labels), labels->precision[REFERENCE].map50_95,
                            labels->precision[CANDIDATE].map50_95, scoring->max_map_drop);
    return NULL;
}

Verdict verdict_decide(Arena *arena, const Fidelity *fidelity, double minimum,
                       const Scoring *scoring)
{
    static const Scoring usual = {0};
    scoring = scoring ? scoring : &usual;
    /* Noise can miss a minimum that the user names, but says nothing of the model's job. */
    if (minimum == DEFAULT_FIDELITY)
        minimum = fidelity->is_on_noise ? 0 : USUAL_MINIMUM;
    Lack lack = find_lack(arena, fidelity, scoring);
    const char *failure =
        fidelity->is_baseless ? NULL : find_failure(arena, fidelity, minimum, scoring);
    if (failure) {
        bool may_be_chance = fidelity->value < minimum && fidelity->high >= minimum;
        return (Verdict){
            OUTCOME_FAILED, minimum, failure,
            may_be_chance
                ? "the samples are too few to be sure of that, so more of them may change it"
                : NULL};
    }
    if (!scoring->limits_map_drop && (minimum == 0 || (fidelity->is_on_noise && !lack.reason)))
        return (Verdict){OUTCOME_NOT_MEASURED, minimum, lack.reason, lack.advice};
    return (Verdict){lack.reason ? OUTCOME_NO_EVIDENCE : OUTCOME_PASSED, minimum, lack.reason,
                     lack.advice};
}
