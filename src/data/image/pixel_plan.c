#include "data/image/pixel_plan.h"

#include "data/image/assume.h"

static ImageInput describe_input(const char *name, const Preprocessing *chosen)
{
    const ImageOptions *options = &chosen->options;
    ImageInput image = {
        .name = name, .is_planar = options->layout == LAYOUT_NCHW, .channels = chosen->channels};
    for (size_t i = 0; i < image.channels; i++) {
        double deviation = channel_value(&options->std, i, 1);
        image.gains[i] = options->scale / deviation;
        image.offsets[i] = -channel_value(&options->mean, i, 0) / deviation;
    }
    return image;
}

Status pixel_plan_make(PixelPlan *plan, Arena *arena, const Model *model, const ImageOptions *given,
                       Error *error)
{
    *plan = (PixelPlan){0};
    bool is_known = true;
    InputList inputs = {0};
    TRY(inputs_list(&inputs, arena, model, error));
    for (size_t i = 0; i < inputs.count; i++) {
        const Input *input = inputs.items[i];
        if (!element_is_float(input->element) || !input->has_shape || !input_takes_images(input))
            continue;
        Preprocessing chosen;
        TRY(preprocessing_choose(&chosen, arena, model, input, given, error));
        VECTOR_PUSH(arena, &plan->inputs, describe_input(input->name, &chosen));
        plan->assumptions = preprocessing_story(arena, &chosen);
        is_known &= chosen.pixels.origin != PIXELS_ASSUMED;
        plan->remaining = chosen.options;
    }
    TRY(arena_status(arena, error));
    if (plan->inputs.count == 0)
        return fail(error, STATUS_INVALID, "--pixel-input needs an input of float images");
    if (!is_known) {
        error_set(error, STATUS_INVALID, "nothing in the model says how its pixels are normalized");
        return error_hint(error, "give --preset, or --scale, --mean and --std, as in training");
    }
    ImageOptions *remaining = &plan->remaining;
    remaining->preset = PRESET_AUTO;
    remaining->size = given->size;
    remaining->layout = LAYOUT_NHWC;
    remaining->scale = 1;
    remaining->mean = remaining->std = (ChannelValues){0};
    if (remaining->resize != RESIZE_CROP)
        remaining->crop_fraction = 0;
    return STATUS_OK;
}

Status pixel_plan_record(Model *model, const PixelPlan *plan, Arena *arena, Error *error)
{
    InputList inputs = {0};
    Preprocessing chosen;
    TRY(inputs_list(&inputs, arena, model, error));
    const Input *input = inputs_find(&inputs, plan->inputs.items[0].name);
    if (!input)
        return STATUS_OK;
    model_set_metadata(model, PREPROCESSING_KEY, NULL);
    model_set_metadata(model, GUESSED_PREPROCESSING_KEY, NULL);
    TRY(preprocessing_choose(&chosen, arena, model, input, &plan->remaining, error));
    Text text = {0};
    text_append_image_options(&text, &chosen.options);
    const char *record = text_finish(&text, arena);
    model_set_metadata(model, PREPROCESSING_KEY, record + strspn(record, " "));
    TRY(arena_status(arena, error));
    return model_status(model, error);
}
