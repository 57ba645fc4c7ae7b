#include "data/options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { PIXEL_RANGE = 255 };

static Status parse_word(int *place, const char *words, const char *value, Error *error)
{
    *place = 0;
    for (const char *word = words; *word; *place += 1) {
        size_t length = strcspn(word, "|");
        if (strlen(value) == length && strncmp(word, value, length) == 0)
            return STATUS_OK;
        word += length + (word[length] == '|');
    }
    *place = 0;
    return fail(error, STATUS_INVALID, "'%s' is not one of %s", value, words);
}

static size_t read_side(const char **cursor)
{
    if (!isdigit((uint8_t) * *cursor))
        return 0;
    char *end;
    unsigned long side = strtoul(*cursor, &end, 10);
    *cursor = end;
    return side;
}

static Status parse_size(ImageSize *size, const char *value, Error *error)
{
    const char *cursor = value;
    size->height = size->width = read_side(&cursor);
    if (*cursor == 'x' || *cursor == ',') {
        cursor++;
        size->width = read_side(&cursor);
    }
    if (*cursor || size->height == 0 || size->width == 0)
        return fail(error, STATUS_INVALID, "'%s' is not a size such as 640 or 384x640", value);
    if (MAX(size->height, size->width) > MOST_IMAGE_SIDE)
        return fail(error, STATUS_INVALID, "%s is over the limit of %d pixels a side", value,
                    MOST_IMAGE_SIDE);
    return STATUS_OK;
}

/* Also a fraction, such as 1/255. NaN if there is none. */
static double read_number(const char **cursor)
{
    char *end;
    double number = strtod(*cursor, &end);
    if (end == *cursor)
        return NAN;
    if (*end == '/')
        number /= strtod(end + 1, &end);
    *cursor = end;
    return number;
}

static Status parse_positive(double *number, const char *value, Error *error)
{
    const char *cursor = value;
    *number = read_number(&cursor);
    if (*cursor || !isfinite(*number) || *number <= 0)
        return fail(error, STATUS_INVALID, "'%s' is not a positive number or a fraction", value);
    return STATUS_OK;
}

static Status parse_channels(ChannelValues *channels, const char *value, Error *error)
{
    *channels = (ChannelValues){0};
    for (const char *cursor = value; channels->count < MOST_CHANNELS; cursor++) {
        double number = read_number(&cursor);
        channels->values[channels->count++] = number;
        if (isfinite(number) && !*cursor && channels->count != 2)
            return STATUS_OK;
        if (!isfinite(number) || *cursor != ',')
            break;
    }
    return fail(error, STATUS_INVALID, "'%s' is not one number, or three between commas", value);
}

static Status parse_deviations(ChannelValues *std, const char *value, Error *error)
{
    TRY(parse_channels(std, value, error));
    for (size_t i = 0; i < std->count; i++)
        if (std->values[i] <= 0)
            return fail(error, STATUS_INVALID, "'%s' must be above 0", value);
    return STATUS_OK;
}

static Status parse_crop_fraction(double *fraction, const char *value, Error *error)
{
    static const double least = 0.01;
    TRY(parse_positive(fraction, value, error));
    if (*fraction < least || *fraction > 1)
        return fail(error, STATUS_INVALID, "'%s' is not between %g and 1", value, least);
    return STATUS_OK;
}

Status image_options_set(ImageOptions *options, const char *name, const char *value, Error *error)
{
    if (same_string(name, "preset"))
        return parse_word((int *)&options->preset, PRESET_WORDS, value, error);
    if (same_string(name, "size"))
        return parse_size(&options->size, value, error);
    if (same_string(name, "resize"))
        return parse_word((int *)&options->resize, RESIZE_WORDS, value, error);
    if (same_string(name, "crop-fraction"))
        return parse_crop_fraction(&options->crop_fraction, value, error);
    if (same_string(name, "interpolation"))
        return parse_word((int *)&options->interpolation, INTERPOLATION_WORDS, value, error);
    if (same_string(name, "channels"))
        return parse_word((int *)&options->channels, CHANNEL_WORDS, value, error);
    if (same_string(name, "layout"))
        return parse_word((int *)&options->layout, LAYOUT_WORDS, value, error);
    if (same_string(name, "scale"))
        return parse_positive(&options->scale, value, error);
    if (same_string(name, "mean"))
        return parse_channels(&options->mean, value, error);
    if (same_string(name, "std"))
        return parse_deviations(&options->std, value, error);
    return fail(error, STATUS_INVALID, "'--%s' is no option of preprocessing", name);
}

static const char *next_word(Arena *arena, const char **line)
{
    *line += strspn(*line, " -");
    size_t length = strcspn(*line, " ");
    *line += length;
    return arena_strndup(arena, *line - length, length);
}

Status image_options_parse(ImageOptions *options, Arena *arena, const char *line, Error *error)
{
    while (*line) {
        const char *name = next_word(arena, &line);
        line += strspn(line, " ");
        const char *value = arena_strndup(arena, line, strcspn(line, " "));
        line += strcspn(line, " ");
        TRY(arena_status(arena, error));
        TRY(image_options_set(options, name, value, error));
    }
    return STATUS_OK;
}

static void append_word(Text *text, const char *name, const char *words, unsigned place)
{
    if (place == 0)
        return;
    while (place-- > 0)
        words += strcspn(words, "|") + 1;
    text_printf(text, " --%s %.*s", name, (int)strcspn(words, "|"), words);
}

static void append_channels(Text *text, const char *name, const ChannelValues *channels)
{
    for (size_t i = 0; i < channels->count; i++) {
        if (i == 0)
            text_printf(text, " --%s ", name);
        text_printf(text, "%s%.15g", i > 0 ? "," : "", channels->values[i]);
    }
}

void text_append_image_options(Text *text, const ImageOptions *options)
{
    if (options->size.height > 0)
        text_printf(text, " --size %zux%zu", options->size.height, options->size.width);
    append_word(text, "resize", RESIZE_WORDS, options->resize);
    if (options->crop_fraction > 0)
        text_printf(text, " --crop-fraction %.15g", options->crop_fraction);
    append_word(text, "interpolation", INTERPOLATION_WORDS, options->interpolation);
    append_word(text, "channels", CHANNEL_WORDS, options->channels);
    append_word(text, "layout", LAYOUT_WORDS, options->layout);
    if (options->scale == 1.0 / PIXEL_RANGE)
        text_printf(text, " --scale 1/%d", PIXEL_RANGE);
    else if (options->scale > 0)
        text_printf(text, " --scale %.15g", options->scale);
    append_channels(text, "mean", &options->mean);
    append_channels(text, "std", &options->std);
}

ImageOptions image_options_fill(ImageOptions *options, const ImageOptions *defaults)
{
    ImageOptions taken = {0};
    if (options->size.height == 0)
        options->size = taken.size = defaults->size;
    if (options->resize == RESIZE_AUTO)
        options->resize = taken.resize = defaults->resize;
    if (options->crop_fraction == 0 && options->resize == RESIZE_CROP)
        options->crop_fraction = taken.crop_fraction = defaults->crop_fraction;
    if (options->interpolation == INTERPOLATION_AUTO && options->resize == defaults->resize)
        options->interpolation = taken.interpolation = defaults->interpolation;
    if (options->channels == CHANNELS_AUTO)
        options->channels = taken.channels = defaults->channels;
    if (options->layout == LAYOUT_AUTO)
        options->layout = taken.layout = defaults->layout;
    if (options->scale == 0)
        options->scale = taken.scale = defaults->scale;
    if (options->mean.count == 0)
        options->mean = taken.mean = defaults->mean;
    if (options->std.count == 0)
        options->std = taken.std = defaults->std;
    return taken;
}
