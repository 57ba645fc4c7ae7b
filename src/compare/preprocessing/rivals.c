#include "compare/preprocessing/rivals.h"

#include "data/pixels.h"

enum { FIRST_SAMPLES = 32, MOST_SAMPLES = 128 };

typedef struct {
    double value, high; /* as in a Fidelity */
} Estimate;

static const char *advise(Arena *arena, const Pixels *pixels, const char *earlier)
{
    Text text = {0};
    text_printf(&text, "%s%sgive the preprocessing that the model was trained with, such as '%s'",
                earlier ? earlier : "", earlier ? "; " : "",
                pixel_form_options(arena, &pixels->form));
    for (size_t i = 0; i < pixels->rivals.count; i++)
        text_printf(&text, " or '%s'", pixel_form_options(arena, &pixels->rivals.items[i]));
    return text_finish(&text, arena);
}

static bool original_responds(const Fidelity *fidelity)
{
    bool responds =
        !fidelity->lack.reason && !(fidelity->nan.output && fidelity->nan.side == REFERENCE);
    for (size_t i = 0; i < fidelity->scores.count; i++)
        responds &= !fidelity->scores.items[i].total.doubt;
    return responds;
}

/* An original that cannot run on these pixels was not made for them, and the value stays 1. */
static Status measure(Estimate *estimate, const RunSetup *setup, RivalModels models, Error *error)
{
    *estimate = (Estimate){1, 1};
    Reference *reference;
    Status status = reference_record_as(&reference, setup, models.original, models.repaired, error);
    if (status != STATUS_OK)
        return status == STATUS_NO_MEMORY ? status : STATUS_OK;
    Arena arena = {0};
    Fidelity fidelity;
    status = fidelity_measure(&fidelity, &arena, setup, reference, models.candidate, error);
    if (status == STATUS_OK && original_responds(&fidelity))
        *estimate = fidelity.nan.output ? (Estimate){0} : (Estimate){fidelity.value, fidelity.high};
    arena_free(&arena);
    reference_free(reference);
    return status;
}

/* Each rival is another chance to miss the minimum by luck, so a near miss gets more samples. */
static Status measure_enough(Estimate *estimate, double minimum, const RunSetup *setup,
                             RivalModels models, Error *error)
{
    size_t indices[MOST_SAMPLES];
    SampleSet all = all_samples(setup->samples.dataset);
    RunSetup some = *setup;
    some.samples = sample_set_thin(indices, FIRST_SAMPLES, &setup->samples);
    some.workers.stage = "trying other preprocessing";
    some.uses_labels = false;
    TRY(measure(estimate, &some, models, error));
    if (estimate->value >= minimum || estimate->high < minimum || all.count == some.samples.count)
        return STATUS_OK;
    some.samples = sample_set_thin(indices, MOST_SAMPLES, &all);
    return measure(estimate, &some, models, error);
}

static void try_form(const RunSetup *setup, const PixelForm *form)
{
    dataset_try_pixels(setup->samples.dataset, form);
    if (setup->other_form)
        dataset_try_pixels(setup->other_form, form);
}

static Status try_each(Lack *lack, double minimum, Arena *arena, const RunSetup *setup,
                       RivalModels models, Error *error)
{
    const Pixels *pixels = dataset_pixels(setup->samples.dataset);
    for (size_t i = 0; i < pixels->rivals.count; i++) {
        Estimate estimate;
        try_form(setup, &pixels->rivals.items[i]);
        Status status = measure_enough(&estimate, minimum, setup, models, error);
        try_form(setup, NULL);
        TRY(status);
        if (estimate.value < minimum) {
            lack->reason = arena_printf(
                arena, "the preprocessing is a guess, and with '%s' the fidelity is only %.3f",
                pixel_form_options(arena, &pixels->rivals.items[i]), estimate.value);
            break;
        }
    }
    return STATUS_OK;
}

Status verdict_try_rivals(Verdict *verdict, Fidelity *fidelity, Arena *arena, const RunSetup *setup,
                          RivalModels models, Error *error)
{
    const Pixels *pixels = dataset_pixels(setup->samples.dataset);
    if (!pixels || pixels->origin != PIXELS_GUESSED)
        return STATUS_OK;
    /* A candidate that takes raw pixels has the normalization inside, which confirms the guess. */
    bool is_confirmed = setup->other_form && !dataset_pixels(setup->other_form)->is_float;
    if (verdict->outcome == OUTCOME_FAILED && !is_confirmed) {
        fidelity->lack =
            (Lack){.reason = arena_printf(arena, "the preprocessing is a guess, and with it %s",
                                          verdict->reason)};
        fidelity->is_baseless = true;
        *verdict = verdict_decide(arena, fidelity, verdict->minimum, &setup->scoring);
    } else if (verdict->outcome == OUTCOME_PASSED && !is_confirmed) {
        double minimum = verdict->minimum > 0 ? verdict->minimum : USUAL_MINIMUM;
        TRY(try_each(&fidelity->lack, minimum, arena, setup, models, error));
        *verdict = verdict_decide(arena, fidelity, verdict->minimum, &setup->scoring);
    }
    if (verdict->outcome == OUTCOME_PASSED && !is_confirmed)
        VECTOR_PUSH(
            arena, &fidelity->notes,
            "the preprocessing is a guess, but the result passes under each that is plausible");
    if (!verdict_accepts(verdict))
        verdict->advice = advise(arena, pixels, verdict->advice);
    return arena_status(arena, error);
}
