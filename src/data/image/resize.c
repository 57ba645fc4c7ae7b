/* Separable bilinear resampling. It rounds where Pillow does, and so gives the very same pixels. */
#include "data/image/resize.h"

#include <math.h>

enum { WEIGHT_BITS = 22, WEIGHT_ONE = 1 << WEIGHT_BITS, BLOCK = 32 };

/* The source pixels that make one pixel of the canvas. */
typedef struct {
    size_t first, count;
    const uint32_t *weights;
} Window;

/* The visible part of one axis. */
typedef struct {
    size_t start, count;
    Window *windows;
    size_t widest;
} Axis;

typedef struct {
    const Image *image;
    Axis columns, rows;
    size_t stride;  /* of a resized row */
    uint8_t *ring;  /* the last source rows, resized across */
    size_t next;    /* the first source row that was not yet put there */
    uint32_t *sums; /* of one row */
} Resampler;

static Window make_window(Arena *arena, double centre, double radius, size_t size)
{
    size_t first = (size_t)MIN(MAX(centre - radius + 0.5, 0), (double)size - 1);
    size_t end = (size_t)MIN(MAX(centre + radius + 0.5, (double)first + 1), (double)size);
    uint32_t *weights = ARENA_ARRAY(arena, uint32_t, end - first);
    if (!weights)
        return (Window){0};
    double total = 0;
    for (size_t i = first; i < end; i++)
        total += radius - fabs((double)i + 0.5 - centre);
    for (size_t i = first; i < end; i++)
        weights[i - first] =
            (uint32_t)lround((radius - fabs((double)i + 0.5 - centre)) / total * WEIGHT_ONE);
    return (Window){first, end - first, weights};
}

static Axis make_axis(Arena *arena, size_t canvas, size_t source, double offset, double extent,
                      bool antialias)
{
    double start = MAX(offset, 0), end = MIN(offset + extent, (double)canvas);
    Axis axis = {.start = (size_t)start, .count = end > start ? (size_t)(end - start) : 0};
    axis.windows = ARENA_ARRAY(arena, Window, axis.count);
    double step = (double)source / extent;
    double radius = antialias ? MAX(step, 1) : 1;
    for (size_t i = 0; axis.windows && i < axis.count; i++) {
        axis.windows[i] =
            make_window(arena, (start + (double)i - offset + 0.5) * step, radius, source);
        axis.widest = MAX(axis.widest, axis.windows[i].count);
    }
    return axis;
}

static inline uint8_t to_level(uint32_t sum)
{
    uint32_t level = (sum + WEIGHT_ONE / 2) >> WEIGHT_BITS;
    return (uint8_t)MIN(level, UINT8_MAX);
}

static void blend_across(uint8_t *out, const uint8_t *row, const Axis *columns)
{
    for (size_t x = 0; x < columns->count; x++) {
        const Window *window = &columns->windows[x];
        const uint8_t *pixel = row + window->first * RGB_CHANNELS;
        uint32_t red = 0, green = 0, blue = 0;
        for (size_t i = 0; i < window->count; i++, pixel += RGB_CHANNELS) {
            red += pixel[0] * window->weights[i];
            green += pixel[1] * window->weights[i];
            blue += pixel[2] * window->weights[i];
        }
        *out++ = to_level(red);
        *out++ = to_level(green);
        *out++ = to_level(blue);
    }
}

/* The blocks of fixed length let the compiler use vector instructions. */
static void add_weighted(uint32_t *restrict sums, const uint8_t *restrict row, size_t count,
                         uint32_t weight)
{
    size_t done = 0;
    for (; done + BLOCK <= count; done += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            sums[done + i] += row[done + i] * weight;
    for (; done < count; done++)
        sums[done] += row[done] * weight;
}

static void blend_down(uint8_t *out, Resampler *resampler, const Window *window)
{
    const Image *image = resampler->image;
    size_t stride = resampler->stride;
    uint32_t *sums = memset(resampler->sums, 0, stride * sizeof *sums);
    for (size_t y = window->first; y < window->first + window->count; y++) {
        uint8_t *row = resampler->ring + y % resampler->rows.widest * stride;
        if (y >= resampler->next) {
            blend_across(row, image->pixels + y * image->width * RGB_CHANNELS, &resampler->columns);
            resampler->next = y + 1;
        }
        add_weighted(sums, row, stride, window->weights[y - window->first]);
    }
    for (size_t i = 0; i < stride; i++)
        out[i] = to_level(sums[i]);
}

Status image_paste(Image *canvas, const Image *image, Rectangle place, bool antialias, Error *error)
{
    Arena arena = {0};
    Axis columns =
        make_axis(&arena, canvas->width, image->width, place.left, place.width, antialias);
    Axis rows =
        make_axis(&arena, canvas->height, image->height, place.top, place.height, antialias);
    size_t stride = columns.count * RGB_CHANNELS;
    Resampler resampler = {image,
                           columns,
                           rows,
                           stride,
                           .ring = arena_alloc(&arena, rows.widest, stride),
                           .sums = ARENA_ARRAY(&arena, uint32_t, stride)};
    bool is_unscaled = place.width == (double)image->width && place.height == (double)image->height;
    for (size_t y = 0; !arena.failed && stride > 0 && y < rows.count; y++) {
        uint8_t *out =
            canvas->pixels + ((rows.start + y) * canvas->width + columns.start) * RGB_CHANNELS;
        size_t first = rows.windows[y].first * image->width + columns.windows[0].first;
        if (is_unscaled)
            memcpy(out, image->pixels + first * RGB_CHANNELS, stride);
        else
            blend_down(out, &resampler, &rows.windows[y]);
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
