#include "compare/preprocessing/find.h"

#include "compare/preprocessing/clues.h"
#include "compare/preprocessing/probe.h"
#include "ir/query.h"

enum { UNIT, PIXEL_VALUES, SYMMETRIC, IMAGENET, CAFFE, COMMON_FORMS };

static const PixelForm common_forms[COMMON_FORMS] = {
    [UNIT] = {CHANNELS_RGB, 1.0 / 255, {0}, {0}},
    [PIXEL_VALUES] = {CHANNELS_RGB, 1, {0}, {0}},
    [SYMMETRIC] = {CHANNELS_RGB, 1.0 / 255, {1, {0.5}}, {1, {0.5}}},
    [IMAGENET] = {CHANNELS_RGB, 1.0 / 255, {3, {0.485, 0.456, 0.406}}, {3, {0.229, 0.224, 0.225}}},
    [CAFFE] = {CHANNELS_BGR, 1, {3, {104, 117, 123}}, {0}},
};
static const PixelForm grey_imagenet = {CHANNELS_RGB, 1.0 / 255, {1, {0.449}}, {1, {0.226}}};

/* In decibels. A linear model has a steadiness of about 4, which says nothing. */
static const double least_steadiness = 6.5;
static const double misfit_weight = 2;
static const double plain_lead = 3.5; /* rules a normalization out */
static const double warning_lead = 5; /* over what the user gave */
/* The order of channels shows only faintly. These are leads of the less usual order. */
static const double order_ruled_out = -1, order_preferred = 1.5, order_certain = 3;

typedef struct {
    PixelForm form;
    Reaction reaction;
    double score;
    bool is_plausible;
} Guess;

typedef VECTOR(Guess) GuessList;

/* The dataset's own form comes first, unless the graph rules it out. */
static GuessList list_guesses(Arena *arena, const Pixels *pixels, const Model *model)
{
    const Value *input = model ? graph_find_value(model->graph, pixels->input) : NULL;
    double white = input && pixels->is_float ? white_expected_by_graph(input) : 0;
    GuessList guesses = {0};
    if (white == 0 || pixels->origin == PIXELS_GIVEN)
        VECTOR_PUSH(arena, &guesses, (Guess){.form = pixels->form});
    for (int i = 0; pixels->is_float && i < COMMON_FORMS; i++) {
        PixelForm form = pixels->is_grey && i == IMAGENET ? grey_imagenet : common_forms[i];
        /* Planes of raw pixels usually come straight from OpenCV. */
        if (i == PIXEL_VALUES && pixels->is_planar && white == 0)
            form.channels = CHANNELS_BGR;
        if (!pixels->has_open_order && form.channels != pixels->form.channels)
            form = pixel_form_swapped(form);
        bool is_ruled_out = (pixels->is_grey && i == CAFFE) ||
                            (white > 0 && i != (white > 1 ? PIXEL_VALUES : UNIT));
        if (!is_ruled_out &&
            !(guesses.count > 0 && pixel_forms_normalize_alike(&form, &guesses.items[0].form)))
            VECTOR_PUSH(arena, &guesses, (Guess){.form = form});
    }
    return guesses;
}

/* A model that fails to run gives no answer. The work that follows reports the fault. */
static Status forgive(Status status)
{
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}

static Status ask_each(Guess *guesses, size_t count, PixelProbe *probe, Error *error)
{
    const char *stage = probe->setup.workers.stage;
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        progress_report(probe->progress, stage, i, count);
        status = forgive(probe_ask(&guesses[i].reaction, probe, &guesses[i].form, error));
    }
    progress_report(probe->progress, stage, count, count);
    return status;
}

static double score_of(Reaction reaction, bool is_steady)
{
    return (is_steady ? reaction.steadiness : 0) - misfit_weight * reaction.misfit;
}

/* Returns the best. Unusual pictures can mislead either clue, so each keeps its favourite. */
static const Guess *score(Guess *guesses, size_t count)
{
    Guess *steadiest = guesses, *fittest = guesses, *best = guesses;
    for (Guess *each = guesses; each < guesses + count; each++) {
        steadiest = each->reaction.steadiness > steadiest->reaction.steadiness ? each : steadiest;
        fittest = each->reaction.misfit < fittest->reaction.misfit ? each : fittest;
    }
    bool is_steady = steadiest->reaction.steadiness >= least_steadiness;
    for (Guess *each = guesses; each < guesses + count; each++) {
        each->score = score_of(each->reaction, is_steady);
        best = each->score > best->score ? each : best;
    }
    for (Guess *each = guesses; each < guesses + count; each++)
        each->is_plausible = each->score > best->score - plain_lead ||
                             (each == steadiest && is_steady) ||
                             (each == fittest && each->reaction.misfit > 0);
    return best;
}

/* Puts the likelier order first in `forms`, and the other after it if it stays plausible. */
static Status choose_order(PixelFormList *forms, Arena *arena, const Guess *chosen,
                           PixelProbe *probe, Error *error)
{
    Guess orders[] = {*chosen, {.form = pixel_form_swapped(chosen->form)}};
    TRY(ask_each(&orders[1], 1, probe, error));
    score(orders, COUNT_OF(orders));
    double lead = orders[1].score - orders[0].score;
    VECTOR_PUSH(arena, forms, orders[lead >= order_preferred].form);
    if (lead > order_ruled_out && lead < order_certain)
        VECTOR_PUSH(arena, forms, orders[lead < order_preferred].form);
    return arena_status(arena, error);
}

static Status settle(Arena *arena, Dataset *dataset, GuessList guesses, PixelProbe *probe,
                     Error *error)
{
    TRY(ask_each(guesses.items, guesses.count, probe, error));
    const Guess *best = score(guesses.items, guesses.count);
    const Guess *chosen = guesses.items[0].score > best->score - plain_lead ? guesses.items : best;
    PixelFormList forms = {0};
    if (dataset_pixels(dataset)->has_open_order)
        TRY(choose_order(&forms, arena, chosen, probe, error));
    else
        VECTOR_PUSH(arena, &forms, chosen->form);
    TRY(arena_status(arena, error));

    bool is_swapped = forms.items[0].channels != chosen->form.channels;
    for (size_t at = 0; at < guesses.count; at++) {
        const Guess *each = &guesses.items[at];
        bool swaps = is_swapped && each->form.channels == chosen->form.channels;
        if (each != chosen && each->is_plausible)
            VECTOR_PUSH(arena, &forms, swaps ? pixel_form_swapped(each->form) : each->form);
    }
    TRY(arena_status(arena, error));
    return dataset_settle_pixels(dataset, forms, error);
}

/* The others are tried only if the model is unsteady under the given form, which is the first. */
static Status doubt(Dataset *dataset, GuessList guesses, PixelProbe *probe, Error *error)
{
    Guess *given = &guesses.items[0];
    TRY(ask_each(given, 1, probe, error));
    if (score_of(given->reaction, true) >= least_steadiness)
        return STATUS_OK;
    TRY(ask_each(given + 1, guesses.count - 1, probe, error));
    const Guess *best = score(guesses.items, guesses.count);
    return !given->is_plausible && best->score - given->score >= warning_lead
               ? dataset_doubt_pixels(dataset, &best->form, error)
               : STATUS_OK;
}

static Status find(Arena *arena, PixelProbe *probe, Error *error)
{
    Dataset *dataset = probe->setup.samples.dataset;
    const Pixels *pixels = dataset_pixels(dataset);
    GuessList guesses = list_guesses(arena, pixels, probe->model);
    TRY(arena_status(arena, error));
    if (guesses.count == 0)
        return STATUS_OK;
    return pixels->origin == PIXELS_GIVEN ? doubt(dataset, guesses, probe, error)
                                          : settle(arena, dataset, guesses, probe, error);
}

Status preprocessing_find(const RunSetup *setup, const Model *model, Error *error)
{
    const Pixels *pixels = dataset_pixels(setup->samples.dataset);
    bool is_unchecked =
        pixels && pixels->origin == PIXELS_GIVEN && pixels->is_float && !pixels->is_confirmed;
    if (!is_unchecked && !(pixels && pixels->origin == PIXELS_ASSUMED))
        return STATUS_OK;
    PixelProbe probe;
    Status status = forgive(probe_open(&probe, setup, model, error));
    if (status == STATUS_OK)
        status = find(&probe.arena, &probe, error);
    probe_close(&probe);
    return status;
}

Status preprocessing_adopt(bool *has_changed, Arena *arena, Dataset *dataset, const char *recorded,
                           Error *error)
{
    const Pixels *pixels = dataset_pixels(dataset);
    ImageOptions options = {0};
    bool is_read = image_options_parse(&options, arena, recorded, error) == STATUS_OK;
    PixelForm saved = pixel_form_of(&options);
    *has_changed = is_read && saved.scale > 0 && pixels && pixels->origin >= PIXELS_FOUND &&
                   (pixels->has_open_order || saved.channels == pixels->form.channels) &&
                   !pixel_forms_equal(&saved, &pixels->form);
    if (!*has_changed)
        return arena_status(arena, error);
    PixelFormList forms = {0};
    VECTOR_PUSH(arena, &forms, saved);
    VECTOR_PUSH(arena, &forms, pixels->form);
    for (size_t i = 0; i < pixels->rivals.count; i++)
        if (!pixel_forms_equal(&saved, &pixels->rivals.items[i]))
            VECTOR_PUSH(arena, &forms, pixels->rivals.items[i]);
    TRY(arena_status(arena, error));
    return dataset_settle_pixels(dataset, forms, error);
}
