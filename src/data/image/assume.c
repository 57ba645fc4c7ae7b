#include "data/image/assume.h"

#include "data/ultralytics.h"

enum { IMAGE_RANK = 3, MOST_BATCH = 4096 };

/* A mean or a deviation above this is in pixels, not in fractions of white. */
static const double most_fraction = 2;

static const ImageOptions presets[] = {
    [PRESET_ULTRALYTICS] = {.size = {640, 640},
                            .resize = RESIZE_LETTERBOX,
                            .crop_fraction = 1,
                            .channels = CHANNELS_RGB,
                            .scale = 1.0 / 255},
    [PRESET_MMYOLO] = {.size = {640, 640},
                       .resize = RESIZE_LETTERBOX,
                       .crop_fraction = 1,
                       .channels = CHANNELS_RGB,
                       .scale = 1,
                       .std = {1, {255}}},
    [PRESET_IMAGENET] = {.size = {224, 224},
                         .resize = RESIZE_CROP,
                         .crop_fraction = 0.875,
                         .channels = CHANNELS_RGB,
                         .scale = 1.0 / 255,
                         .mean = {3, {0.485, 0.456, 0.406}},
                         .std = {3, {0.229, 0.224, 0.225}}},
};

static const char *const preset_names[] = {[PRESET_ULTRALYTICS] = "Ultralytics",
                                           [PRESET_MMYOLO] = "MMYOLO",
                                           [PRESET_IMAGENET] = "ImageNet"};

static ImageOptions yolov5_classifier(void)
{
    ImageOptions options = presets[PRESET_IMAGENET];
    options.crop_fraction = 1;
    options.interpolation = INTERPOLATION_OPENCV;
    return options;
}

/* The sizes of an image input; FREE_SIZE where the model leaves one open. */
typedef struct {
    int64_t batch, channels, height, width;
} Geometry;

static Geometry geometry_of(const Input *input, PixelLayout layout)
{
    if (!input->has_shape)
        return (Geometry){FREE_SIZE, FREE_SIZE, FREE_SIZE, FREE_SIZE};
    const int64_t *last = input->dims + input->rank - IMAGE_RANK;
    int64_t batch = input->rank > IMAGE_RANK ? input->dims[0] : 1;
    if (layout == LAYOUT_NHWC)
        return (Geometry){batch, last[2], last[0], last[1]};
    return (Geometry){batch, last[0], last[1], last[2]};
}

static bool within(int64_t size, int64_t most)
{
    return size == FREE_SIZE || (size >= 1 && size <= most);
}

static bool suits(const Input *input, PixelLayout layout)
{
    if (input->has_shape && (input->rank < IMAGE_RANK || input->rank > IMAGE_RANK + 1))
        return false;
    Geometry sizes = geometry_of(input, layout);
    return within(sizes.channels, RGB_CHANNELS) && sizes.channels != 2 &&
           within(sizes.batch, MOST_BATCH) && within(sizes.height, MOST_IMAGE_SIDE) &&
           within(sizes.width, MOST_IMAGE_SIDE);
}

bool input_takes_images(const Input *input)
{
    return input->element != ELEMENT_BOOL &&
           (suits(input, LAYOUT_NCHW) || suits(input, LAYOUT_NHWC));
}

static PixelLayout likely_layout(const Input *input)
{
    if (!suits(input, LAYOUT_NCHW))
        return LAYOUT_NHWC;
    if (!suits(input, LAYOUT_NHWC))
        return LAYOUT_NCHW;
    int64_t first = geometry_of(input, LAYOUT_NCHW).channels;
    int64_t last = geometry_of(input, LAYOUT_NHWC).channels;
    return first != RGB_CHANNELS && last > first ? LAYOUT_NHWC : LAYOUT_NCHW;
}

/* [batch, classes], or as a global pooling leaves it: [batch, classes, 1, 1]. */
static bool holds_a_row_each(const Type *type)
{
    bool is_row = type->has_shape && type->rank >= 2;
    for (size_t i = 2; is_row && i < type->rank; i++)
        is_row = type->dims[i].has_value && type->dims[i].value == 1;
    return is_row;
}

/* Of YOLOv5's exports only a classifier gives rows, however short they are. */
static bool looks_like_classifier(const Model *model, const Geometry *sizes, bool is_yolov5)
{
    const PortList *outputs = &model->graph->outputs;
    const Type *type = outputs->count == 1 ? outputs->items[0].type : NULL;
    return type && holds_a_row_each(type) && element_is_float(type->element) &&
           (!type->dims[0].has_value || type->dims[0].value == sizes->batch) &&
           type->dims[1].has_value && sizes->channels == RGB_CHANNELS &&
           (is_yolov5 || sizes->height != FREE_SIZE || type->dims[1].value >= 100);
}

typedef struct {
    ImageOptions *options;
    Preprocessing *preprocessing;
    Arena *arena;
    bool is_known; /* the metadata says what becomes of pixels */
} Choice;

static void tell(Choice *choice, const ImageOptions *taken, const char *origin, const char *name)
{
    VECTOR_PUSH(choice->arena, &choice->preprocessing->sources,
                (OptionSource){*taken, arena_printf(choice->arena, "%s%s", origin, name)});
}

static void offer(Choice *choice, const ImageOptions *defaults, const char *origin,
                  const char *name)
{
    ImageOptions taken = image_options_fill(choice->options, defaults);
    tell(choice, &taken, origin, name);
}

static Status take_shape(Choice *choice, const Input *input, Error *error)
{
    PixelLayout layout = choice->options->layout ? choice->options->layout : likely_layout(input);
    if (!input_takes_images(input) || !suits(input, layout)) {
        error_set(error, STATUS_INVALID, "input '%s' is %s, which an image of %s does not fit",
                  input->name, input->shown,
                  layout == LAYOUT_NHWC && choice->options->layout ? "[batch,height,width,3]"
                                                                   : "[batch,3,height,width]");
        return error_hint(error, "give .npy or .npz files for such an input");
    }
    Geometry sizes = geometry_of(input, layout);
    ImageSize given = choice->options->size;
    if (given.height > 0 && ((sizes.height != FREE_SIZE && (size_t)sizes.height != given.height) ||
                             (sizes.width != FREE_SIZE && (size_t)sizes.width != given.width))) {
        error_set(error, STATUS_INVALID, "--size %zux%zu does not fit input '%s', which is %s",
                  given.height, given.width, input->name, input->shown);
        return error_hint(error, "to run it so, export it again at that size");
    }
    ImageOptions shape = {.layout = layout};
    if (sizes.height != FREE_SIZE || sizes.width != FREE_SIZE)
        shape.size = (ImageSize){(size_t)(sizes.height == FREE_SIZE ? sizes.width : sizes.height),
                                 (size_t)(sizes.width == FREE_SIZE ? sizes.height : sizes.width)};
    offer(choice, &shape, "from the input", "");
    return STATUS_OK;
}

/*
 * What onnx-quant recorded gives way to a preset; a record that cannot be read is passed over.
 * Says whether it leaves nothing open, which it does after an edit of the input.
 */
static bool take_record(Choice *choice, Arena *arena, const Model *model)
{
    ImageOptions said = {0};
    Error ignored;
    const char *record = model_metadata(model, PREPROCESSING_KEY);
    if (!record || choice->options->preset != PRESET_AUTO ||
        image_options_parse(&said, arena, record, &ignored) != STATUS_OK)
        return false;
    offer(choice, &said, "from the metadata", "");
    return said.scale > 0;
}

/* As Ultralytics' predictor for the task resizes; those not named here letterbox. */
static void take_task(Choice *choice, const UltralyticsMetadata *exported)
{
    ImageOptions said = {.size = exported->size};
    ImageSize size = choice->options->size.height > 0 ? choice->options->size : exported->size;
    if (exported->is_rt_detr || same_string(exported->task, "depth")) {
        said.resize = RESIZE_STRETCH;
    } else if (same_string(exported->task, "classify")) {
        said.resize = size.height == size.width ? RESIZE_CROP : RESIZE_STRETCH;
        said.interpolation = size.height == size.width ? INTERPOLATION_AUTO : INTERPOLATION_PILLOW;
    }
    offer(choice, &said, "from the metadata", "");
}

static bool is_in_pixels(const ChannelValues *channels)
{
    return channels->count > 0 && channels->values[0] > most_fraction;
}

/* Integers hold the pixels themselves, and a mean such as 123.675 speaks of pixels too. */
static void take_preset(Choice *choice, const Input *input, ImageOptions preset, const char *origin,
                        const char *name)
{
    const ImageOptions *options = choice->options;
    if (!element_is_float(input->element) || is_in_pixels(&options->mean) ||
        is_in_pixels(&options->std)) {
        preset.scale = 1;
        preset.mean = preset.std = (ChannelValues){0};
    }
    if (input->element == ELEMENT_INT8)
        preset.mean = (ChannelValues){1, {-INT8_MIN}};
    offer(choice, &preset, origin, name);
}

static Status choose(Choice *choice, Arena *arena, const Model *model, const Input *input,
                     Error *error)
{
    tell(choice, choice->options, "given", "");
    TRY(take_shape(choice, input, error));
    UltralyticsMetadata exported = ultralytics_read(arena, model);
    bool is_recorded = take_record(choice, arena, model);
    if (!is_recorded)
        take_task(choice, &exported);
    choice->is_known = is_recorded ? !model_metadata(model, GUESSED_PREPROCESSING_KEY)
                                   : exported.has_stride || exported.task[0];
    Geometry sizes = geometry_of(input, choice->options->layout);
    Preset preset = choice->options->preset;
    const char *origin = preset != PRESET_AUTO ? "preset for "
                         : choice->is_known    ? "from the metadata, as for "
                                               : "assumed, as for ";
    bool is_other_classifier = !is_recorded && !exported.task[0] &&
                               looks_like_classifier(model, &sizes, exported.has_stride);
    if (preset == PRESET_AUTO && is_other_classifier && exported.has_stride) {
        take_preset(choice, input, yolov5_classifier(), origin, "YOLOv5");
        return STATUS_OK;
    }
    if (preset == PRESET_AUTO)
        preset = is_other_classifier ? PRESET_IMAGENET : PRESET_ULTRALYTICS;
    take_preset(choice, input, presets[preset], origin, preset_names[preset]);
    return STATUS_OK;
}

static void settle_shape(Preprocessing *preprocessing, const Input *input)
{
    const ImageOptions *options = &preprocessing->options;
    Geometry sizes = geometry_of(input, options->layout);
    preprocessing->element = input->element;
    preprocessing->batch = (size_t)MAX(sizes.batch, 1);
    preprocessing->channels = sizes.channels == 1 ? 1 : RGB_CHANNELS;
    int64_t *dims = preprocessing->dims;
    if (input->rank != IMAGE_RANK)
        *dims++ = (int64_t)preprocessing->batch;
    if (options->layout == LAYOUT_NCHW)
        *dims++ = (int64_t)preprocessing->channels;
    *dims++ = (int64_t)options->size.height;
    *dims++ = (int64_t)options->size.width;
    if (options->layout == LAYOUT_NHWC)
        *dims++ = (int64_t)preprocessing->channels;
    preprocessing->rank = (size_t)(dims - preprocessing->dims);
}

static Status describe_pixels(const Choice *choice, const Model *model, const Input *input,
                              const ImageOptions *given, Error *error)
{
    Pixels *pixels = &choice->preprocessing->pixels;
    bool is_grey = choice->preprocessing->channels == 1;
    *pixels = (Pixels){.form = pixel_form_of(choice->options),
                       .origin = choice->is_known ? PIXELS_FROM_METADATA : PIXELS_ASSUMED,
                       .has_open_order = !is_grey && given->channels == CHANNELS_AUTO,
                       .is_grey = is_grey,
                       .is_planar = choice->options->layout == LAYOUT_NCHW,
                       .is_float = element_is_float(input->element),
                       .input = input->name};
    if (!given->preset && given->scale == 0 && given->mean.count + given->std.count == 0)
        return STATUS_OK;
    pixels->origin = PIXELS_GIVEN;
    Preprocessing unaided = {
        .options = {.channels = pixels->form.channels, .layout = given->layout}};
    Choice other = {&unaided.options, &unaided, choice->arena, false};
    TRY(choose(&other, choice->arena, model, input, error));
    PixelForm said = pixel_form_of(&unaided.options);
    pixels->is_confirmed = other.is_known && pixel_forms_equal(&said, &pixels->form);
    return STATUS_OK;
}

Status preprocessing_choose(Preprocessing *preprocessing, Arena *arena, const Model *model,
                            const Input *input, const ImageOptions *options, Error *error)
{
    *preprocessing = (Preprocessing){.options = *options};
    if (options->crop_fraction > 0 && options->resize == RESIZE_AUTO)
        preprocessing->options.resize = RESIZE_CROP;
    else if (options->crop_fraction > 0 && options->resize != RESIZE_CROP)
        return fail(error, STATUS_INVALID, "--crop-fraction goes only with --resize crop");
    Choice choice = {&preprocessing->options, preprocessing, arena, false};
    TRY(choose(&choice, arena, model, input, error));
    settle_shape(preprocessing, input);
    TRY(describe_pixels(&choice, model, input, options, error));
    const ImageOptions *chosen = &preprocessing->options;
    if (MAX(chosen->mean.count, chosen->std.count) > preprocessing->channels)
        return fail(error, STATUS_INVALID,
                    "input '%s' has one channel, so --mean and --std take one number each",
                    input->name);
    return arena_status(arena, error);
}

const char *preprocessing_story(Arena *arena, const Preprocessing *preprocessing)
{
    Text story = {0};
    for (size_t i = 0; i < preprocessing->sources.count; i++) {
        size_t before = story.length;
        text_append_image_options(&story, &preprocessing->sources.items[i].options);
        if (story.length > before)
            text_printf(&story, " (%s)", preprocessing->sources.items[i].origin);
    }
    const char *line = text_finish(&story, arena);
    return line + strspn(line, " ");
}
