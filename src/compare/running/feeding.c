#include "compare/running/feeding.h"

#include "data/pixels.h"
#include "data/samples.h"
#include "passes/device/batch.h"

enum { BATCHED_IMAGE_RANK = 4 };

static const Type *first_input_type(const Model *model)
{
    static const Type unknown = {.kind = TYPE_UNKNOWN};
    const PortList *inputs = &model->graph->inputs;
    return inputs->count > 0 && inputs->items[0].type ? inputs->items[0].type : &unknown;
}

static bool are_alike(ElementType a, ElementType b)
{
    return a == b || (element_is_float(a) && element_is_float(b));
}

static size_t first_image_axis(const Type *type)
{
    return type->rank == BATCHED_IMAGE_RANK;
}

/* Not so if one takes raw pixels and the other floats, or if their axes or sizes differ. */
static bool are_fed_alike(const Model *a, const Model *b)
{
    const Type *ours = first_input_type(a), *theirs = first_input_type(b);
    bool alike = are_alike(ours->element, theirs->element);
    for (size_t i = first_image_axis(ours); i < MIN(ours->rank, theirs->rank); i++)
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

static bool takes_images(const Type *type, const Tensor *images)
{
    bool takes = type->kind == TYPE_UNKNOWN || are_alike(type->element, images->type);
    for (size_t i = first_image_axis(type); i < MIN(type->rank, images->rank); i++)
        takes &= type->dims[i].value <= 0 || type->dims[i].value == images->dims[i];
    return takes;
}

static bool has_free_size(const Type *type)
{
    for (size_t i = first_image_axis(type); i < type->rank; i++)
        if (type->dims[i].value <= 0)
            return true;
    return false;
}

static void adapt_options(DataOptions *options, const Dataset *samples, const Sample *sample,
                          const Type *type)
{
    const Pixels *pixels = dataset_pixels(samples);
    if (pixels->origin >= PIXELS_FOUND && pixels->is_float)
        pixel_form_apply(&options->image, &pixels->form);
    options->image.layout = LAYOUT_AUTO;
    if (!element_is_float(type->element)) {
        options->image.scale = 0;
        options->image.mean = options->image.std = (ChannelValues){0};
    }
    options->image.size = has_free_size(type) ? sample->pictures.items->input_size : (ImageSize){0};
}

/* With the samples' batch, both datasets hold the same pictures at each index. */
static Status make_stand_in(Model **stand_in, const Model *candidate, const Tensor *images,
                            Error *error)
{
    TRY(model_clone(stand_in, candidate, error));
    if (images->rank == BATCHED_IMAGE_RANK && first_image_axis(first_input_type(candidate)) > 0)
        model_declare_batch(*stand_in, images->dims[0]);
    return model_status(*stand_in, error);
}

Status feeding_other_form(Model **stand_in, DataOptions *options, Dataset *samples,
                          const Model *candidate, Error *error)
{
    *stand_in = NULL;
    Arena arena = {0};
    Sample sample = {0};
    Status status =
        dataset_has_images(samples)
            ? sample_set_load_first(&sample, &arena, (SampleSet[]){all_samples(samples)}, error)
            : STATUS_OK;
    const Type *type = first_input_type(candidate);
    if (status == STATUS_OK && sample.pictures.count > 0 &&
        !takes_images(type, sample.inputs.items->tensor)) {
        adapt_options(options, samples, &sample, type);
        status = make_stand_in(stand_in, candidate, sample.inputs.items->tensor, error);
    }
    arena_free(&arena);
    return status;
}
