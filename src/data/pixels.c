#include "data/pixels.h"

#include "data/contents.h"

PixelForm pixel_form_of(const ImageOptions *options)
{
    return (PixelForm){options->channels, options->scale, options->mean, options->std};
}

void pixel_form_apply(ImageOptions *options, const PixelForm *form)
{
    options->channels = form->channels;
    options->scale = form->scale;
    options->mean = form->mean;
    options->std = form->std;
}

const char *pixel_form_options(Arena *arena, const PixelForm *form)
{
    ImageOptions options = {0};
    pixel_form_apply(&options, form);
    if (options.mean.count == 0)
        options.mean = (ChannelValues){1, {0}};
    if (options.std.count == 0)
        options.std = (ChannelValues){1, {1}};
    Text text = {0};
    text_append_image_options(&text, &options);
    const char *line = text_finish(&text, arena);
    return line + strspn(line, " ");
}

bool pixel_forms_equal(const PixelForm *a, const PixelForm *b)
{
    bool are_equal = a->channels == b->channels && a->scale == b->scale;
    for (size_t i = 0; i < MOST_CHANNELS; i++)
        are_equal &= channel_value(&a->mean, i, 0) == channel_value(&b->mean, i, 0) &&
                     channel_value(&a->std, i, 1) == channel_value(&b->std, i, 1);
    return are_equal;
}

static void reverse(ChannelValues *channels)
{
    ChannelValues old = *channels;
    for (size_t i = 0; i < old.count; i++)
        channels->values[i] = old.values[old.count - 1 - i];
}

PixelForm pixel_form_swapped(PixelForm form)
{
    form.channels = form.channels == CHANNELS_BGR ? CHANNELS_RGB : CHANNELS_BGR;
    reverse(&form.mean);
    reverse(&form.std);
    return form;
}

bool pixel_forms_normalize_alike(const PixelForm *a, const PixelForm *b)
{
    PixelForm swapped = pixel_form_swapped(*b);
    return pixel_forms_equal(a, b) || pixel_forms_equal(a, &swapped);
}

const char *pixel_origin_name(PixelOrigin origin)
{
    static const char *const names[] = {"given", "metadata", "assumed", "found", "guessed"};
    return names[origin];
}

const Pixels *dataset_pixels(const Dataset *dataset)
{
    const DataSource *first = dataset_pictured_source(dataset);
    return first ? &first->preprocessing.pixels : NULL;
}

static bool follows_first(const Dataset *dataset, const DataSource *source)
{
    const Pixels *first = dataset_pixels(dataset), *own = &source->preprocessing.pixels;
    return source->has_images && own->is_grey == first->is_grey && own->is_float == first->is_float;
}

void dataset_try_pixels(Dataset *dataset, const PixelForm *form)
{
    for (size_t i = 0; i < dataset->sources.count; i++) {
        Preprocessing *preprocessing = &dataset->sources.items[i].preprocessing;
        if (follows_first(dataset, &dataset->sources.items[i]))
            pixel_form_apply(&preprocessing->options, form ? form : &preprocessing->pixels.form);
    }
}

static void settle(Preprocessing *preprocessing, Arena *arena, const PixelForm *form,
                   PixelFormList rivals)
{
    static const char *const found = "found by trying the model", *const guessed = "a guess";
    Pixels *pixels = &preprocessing->pixels;
    pixels->form = *form;
    pixels->rivals = rivals;
    pixels->origin = rivals.count > 0 ? PIXELS_GUESSED : PIXELS_FOUND;
    pixel_form_apply(&preprocessing->options, form);

    for (size_t i = 0; i < preprocessing->sources.count; i++) {
        ImageOptions *told = &preprocessing->sources.items[i].options;
        told->channels = pixels->has_open_order ? CHANNELS_AUTO : told->channels;
        if (pixels->is_float)
            pixel_form_apply(told, &(PixelForm){.channels = told->channels});
    }
    bool is_order_open = false, is_normalization_open = false;
    for (size_t i = 0; i < rivals.count; i++) {
        is_order_open |= rivals.items[i].channels != form->channels;
        is_normalization_open |= !pixel_forms_normalize_alike(&rivals.items[i], form);
    }
    OptionSource normalization = {{.scale = form->scale, .mean = form->mean, .std = form->std},
                                  is_normalization_open ? guessed : found};
    OptionSource order = {{.channels = form->channels}, is_order_open ? guessed : found};
    if (pixels->is_float)
        VECTOR_PUSH(arena, &preprocessing->sources, normalization);
    if (pixels->has_open_order)
        VECTOR_PUSH(arena, &preprocessing->sources, order);
}

Status dataset_settle_pixels(Dataset *dataset, PixelFormList forms, Error *error)
{
    Arena *arena = &dataset->arena;
    PixelFormList rivals = {0};
    for (size_t i = 1; i < forms.count; i++)
        VECTOR_PUSH(arena, &rivals, forms.items[i]);
    for (size_t i = 0; i < dataset->sources.count; i++)
        if (follows_first(dataset, &dataset->sources.items[i]))
            settle(&dataset->sources.items[i].preprocessing, arena, &forms.items[0], rivals);
    dataset_describe_preprocessing(dataset);
    return arena_status(arena, error);
}

Status dataset_doubt_pixels(Dataset *dataset, const PixelForm *rival, Error *error)
{
    for (size_t i = 0; i < dataset->sources.count; i++)
        if (follows_first(dataset, &dataset->sources.items[i]))
            VECTOR_PUSH(&dataset->arena, &dataset->sources.items[i].preprocessing.pixels.rivals,
                        *rival);
    return arena_status(&dataset->arena, error);
}

const char *dataset_pixel_doubt(Arena *arena, const Dataset *dataset)
{
    const Pixels *pixels = dataset ? dataset_pixels(dataset) : NULL;
    if (!pixels || pixels->origin != PIXELS_GIVEN || pixels->rivals.count == 0)
        return NULL;
    return arena_printf(arena,
                        "the options for images may be wrong: the model answers far better to %s",
                        pixel_form_options(arena, &pixels->rivals.items[0]));
}
