/* Separable bilinear resampling in fixed point, a row at a time. */
#include <math.h>

#include "data/image.h"

/* Both passes together scale by 2^24, so a pixel just fits 32 bits. */
enum { WEIGHT_BITS = 12, WEIGHT_ONE = 1 << WEIGHT_BITS, BLOCK = 32 };

/* The source pixels that make one pixel of the canvas. */
typedef struct {
    size_t first, count;
    const uint16_t *weights; /* they add up to WEIGHT_ONE */
} Window;

/* The visible part of one axis. */
typedef struct {
    size_t start, count;
    Window *windows;
} Axis;

static Window make_window(Arena *arena, double centre, double radius, size_t size)
{
    size_t first = (size_t)MIN(MAX(centre - radius + 0.5, 0), (double)size - 1);
    size_t end = (size_t)MIN(MAX(centre + radius + 0.5, (double)first + 1), (double)size);
    uint16_t *weights = ARENA_ARRAY(arena, uint16_t, end - first);
    if (!weights)
        return (Window){0};
    double total = 0;
    for (size_t i = first; i < end; i++)
        total += radius - fabs((double)i + 0.5 - centre);
    /* Rounding the running sum keeps the total exact. */
    double sum = 0;
    long given = 0;
    for (size_t i = first; i < end; i++) {
        sum += radius - fabs((double)i + 0.5 - centre);
        long due = lround(sum / total * WEIGHT_ONE);
        weights[i - first] = (uint16_t)(due - given);
        given = due;
    }
    return (Window){first, end - first, weights};
}

static Axis make_axis(Arena *arena, size_t canvas, size_t source, double offset, double extent,
                      bool antialias)
{
    double start = MAX(offset, 0), end = MIN(offset + extent, (double)canvas);
    Axis axis = {(size_t)start, end > start ? (size_t)(end - start) : 0, NULL};
    axis.windows = ARENA_ARRAY(arena, Window, axis.count);
    double step = (double)source / extent;
    double radius = antialias ? MAX(step, 1) : 1;
    for (size_t i = 0; axis.windows && i < axis.count; i++)
        axis.windows[i] =
            make_window(arena, (start + (double)i - offset + 0.5) * step, radius, source);
    return axis;
}

/* The blocks of fixed length let the compiler use vector instructions. */
static void add_weighted(uint32_t *restrict sums, const uint8_t *restrict row, size_t count,
                         uint16_t weight)
{
    size_t done = 0;
    for (; done + BLOCK <= count; done += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            sums[done + i] += (uint32_t)row[done + i] * weight;
    for (; done < count; done++)
        sums[done] += (uint32_t)row[done] * weight;
}

static void blend_rows(uint32_t *sums, const Image *image, const Window *window)
{
    size_t stride = image->width * RGB_CHANNELS;
    memset(sums, 0, stride * sizeof *sums);
    for (size_t i = 0; i < window->count; i++)
        add_weighted(sums, image->pixels + (window->first + i) * stride, stride,
                     window->weights[i]);
}

static void blend_columns(uint8_t *out, const uint32_t *sums, const Axis *columns)
{
    const uint32_t half = 1U << (2 * WEIGHT_BITS - 1);
    for (size_t x = 0; x < columns->count; x++) {
        const Window *window = &columns->windows[x];
        const uint32_t *pixel = sums + window->first * RGB_CHANNELS;
        uint32_t red = half, green = half, blue = half;
        for (size_t i = 0; i < window->count; i++, pixel += RGB_CHANNELS) {
            red += pixel[0] * window->weights[i];
            green += pixel[1] * window->weights[i];
            blue += pixel[2] * window->weights[i];
        }
        *out++ = (uint8_t)(red >> 2 * WEIGHT_BITS);
        *out++ = (uint8_t)(green >> 2 * WEIGHT_BITS);
        *out++ = (uint8_t)(blue >> 2 * WEIGHT_BITS);
    }
}

Status image_paste(Image *canvas, const Image *image, Rectangle place, bool antialias, Error *error)
{
    Arena arena = {0};
    Axis columns =
        make_axis(&arena, canvas->width, image->width, place.left, place.width, antialias);
    Axis rows =
        make_axis(&arena, canvas->height, image->height, place.top, place.height, antialias);
    uint32_t *sums = ARENA_ARRAY(&arena, uint32_t, image->width * RGB_CHANNELS);
    bool is_unscaled = place.width == (double)image->width && place.height == (double)image->height;
    for (size_t y = 0; !arena.failed && columns.count > 0 && y < rows.count; y++) {
        uint8_t *out =
            canvas->pixels + ((rows.start + y) * canvas->width + columns.start) * RGB_CHANNELS;
        if (is_unscaled) {
            size_t first = rows.windows[y].first * image->width + columns.windows[0].first;
            memcpy(out, image->pixels + first * RGB_CHANNELS, columns.count * RGB_CHANNELS);
        } else {
            blend_rows(sums, image, &rows.windows[y]);
            blend_columns(out, sums, &columns);
        }
    }
    Status status = arena_status(&arena, error);
    arena_free(&arena);
    return status;
}

Status image_resize(Image *resized, Arena *arena, const Image *image, size_t width, size_t height,
                    Error *error)
{
    Image canvas = {width, height, arena_alloc(arena, width * height, RGB_CHANNELS)};
    TRY(arena_status(arena, error));
    TRY(image_paste(&canvas, image, (Rectangle){0, 0, (float)width, (float)height}, true, error));
    *resized = canvas;
    return STATUS_OK;
}
