#include "compare/feeding.h"

#include "data/pixels.h"

static const Type *first_input_type(const Model *model)
{
    static const Type unknown = {.kind = TYPE_UNKNOWN};
    const PortList *inputs = &model->graph->inputs;
    return inputs->count > 0 && inputs->items[0].type ? inputs->items[0].type : &unknown;
}

/* Not so if one takes raw pixels and the other floats, or if their axes are in another order. */
static bool are_fed_alike(const Model *a, const Model *b)
{
    const Type *ours = first_input_type(a), *theirs = first_input_type(b);
    bool alike = ours->element == theirs->element ||
                 (element_is_float(ours->element) && element_is_float(theirs->element));
    for (size_t i = 0; i < MIN(ours->rank, theirs->rank); i++)
        alike &= MIN(ours->dims[i].value, theirs->dims[i].value) <= 0 ||
                 ours->dims[i].value == theirs->dims[i].value;
    return alike;
}

void feeding_share_preprocessing(Model *reference, const Model *candidate)
{
    static const char *const keys[] = {PREPROCESSING_KEY, GUESSED_PREPROCESSING_KEY};
    if (!are_fed_alike(reference, candidate) || model_metadata(reference, PREPROCESSING_KEY))
        return;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        model_set_metadata(reference, keys[i], model_metadata(candidate, keys[i]));
}

bool feeding_needs_other_form(DataOptions *options, const Dataset *samples, const Model *reference,
                              const Model *candidate)
{
    if (are_fed_alike(reference, candidate) || !dataset_has_images(samples))
        return false;
    const Pixels *pixels = dataset_pixels(samples);
    if (pixels->origin >= PIXELS_FOUND && pixels->is_float)
        pixel_form_apply(&options->image, &pixels->form);
    options->image.layout = LAYOUT_AUTO;
    if (!element_is_float(first_input_type(candidate)->element)) {
        options->image.scale = 0;
        options->image.mean = options->image.std = (ChannelValues){0};
    }
    return true;
}
