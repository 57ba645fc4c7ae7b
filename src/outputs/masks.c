#include "outputs/masks.h"

/* Around a mask that is not cropped to its box, so that a spill is seen. */
static const float margin = 0.15F;

/* The maps that make up one row's mask. Zeroed, they do not fit. */
typedef struct {
    const float *values;
    size_t width, height, channels;
    size_t place_stride, channel_stride;
} Maps;

static Maps maps_of_row(const Reading *reading, size_t row)
{
    const MaskFields *masks = &reading->layout->head.masks;
    const OutputRows *output = &reading->outputs[masks->output];
    size_t trailing = 2 + masks->has_channels_last;
    if (!output->tensor || output->tensor->rank < trailing)
        return (Maps){0};
    const int64_t *dims = output->tensor->dims + output->tensor->rank - trailing;
    size_t places = (size_t)(dims[0] * dims[1]), channels = MAX(masks->weights.count, 1);
    size_t image = reading->layout->head.is_flat ? 0 : row / reading->rows;
    size_t first = (masks->kind == MASKS_FOR_EACH_ROW ? row : image) * places * channels;
    if (places == 0 || first + places * channels > output->tensor->count)
        return (Maps){0};
    return (Maps){output->values + first,
                  (size_t)dims[1],
                  (size_t)dims[0],
                  channels,
                  masks->has_channels_last ? channels : 1,
                  masks->has_channels_last ? 1 : places};
}

static Rectangle filled_window(const Maps *maps, ScoreScale scale)
{
    size_t left = maps->width, right = 0, top = maps->height, bottom = 0;
    float threshold = scale == SCORES_AS_THEY_ARE ? 0.5F : 0;
    for (size_t y = 0; y < maps->height; y++) {
        for (size_t x = 0; x < maps->width; x++) {
            if (maps->values[y * maps->width + x] > threshold) {
                left = MIN(left, x);
                right = MAX(right, x + 1);
                top = MIN(top, y);
                bottom = y + 1;
            }
        }
    }
    if (right == 0)
        return (Rectangle){0, 0, 1, 1};
    float width = (float)(right - left) / (float)maps->width;
    float height = (float)(bottom - top) / (float)maps->height;
    return (Rectangle){(float)left / (float)maps->width - margin * width,
                       (float)top / (float)maps->height - margin * height, (1 + 2 * margin) * width,
                       (1 + 2 * margin) * height};
}

Rectangle mask_window(const Reading *reading, const Detection *detection)
{
    const MaskFields *masks = &reading->layout->head.masks;
    if (masks->kind == MASKS_FOR_EACH_ROW) {
        Maps maps = maps_of_row(reading, detection->row);
        return filled_window(&maps, masks->scale);
    }
    Box box = detection->box;
    float width = (float)reading->size.width, height = (float)reading->size.height;
    return (Rectangle){(box.x - box.width / 2) / width, (box.y - box.height / 2) / height,
                       box.width / width, box.height / height};
}

/* The nearest of `size` places to point `index` of a window's side. */
static size_t place_along(float begin, float length, size_t index, size_t size)
{
    float place = (begin + length * ((float)index + 0.5F) / MASK_SIDE) * (float)size;
    return (size_t)fminf(fmaxf(place, 0), (float)(size - 1));
}

void mask_read(float chances[MASK_POINTS], const Reading *reading, size_t row, Rectangle window)
{
    const MaskFields *masks = &reading->layout->head.masks;
    Maps maps = maps_of_row(reading, row);
    size_t places[MASK_POINTS];
    for (size_t i = 0; i < MASK_POINTS; i++)
        chances[i] = 0;
    if (!maps.values)
        return;
    for (size_t i = 0; i < MASK_POINTS; i++)
        places[i] =
            place_along(window.top, window.height, i / MASK_SIDE, maps.height) * maps.width +
            place_along(window.left, window.width, i % MASK_SIDE, maps.width);
    for (size_t k = 0; k < maps.channels; k++) {
        float weight = masks->weights.count ? reading_field(reading, masks->weights, row, k) : 1;
        const float *map = maps.values + k * maps.channel_stride;
        for (size_t i = 0; i < MASK_POINTS; i++)
            chances[i] += weight * map[places[i] * maps.place_stride];
    }
    for (size_t i = 0; i < MASK_POINTS; i++)
        chances[i] = as_probability(chances[i], masks->scale);
}
