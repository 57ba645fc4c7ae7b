#include "compare/running/reframe.h"

#include <math.h>

enum { SIDES_OF_MAP = 2 };

bool frames_differ(const ModelRun *a, const ModelRun *b)
{
    if (a->picture_count == 0 || b->picture_count == 0)
        return false;
    const Picture *ours = a->pictures, *theirs = b->pictures;
    return ours->input_size.width != theirs->input_size.width ||
           ours->input_size.height != theirs->input_size.height ||
           ours->place.width != theirs->place.width || ours->place.height != theirs->place.height;
}

Point point_reframe(Point point, const Picture *from, const Picture *to)
{
    const Rectangle *a = &from->place, *b = &to->place;
    return (Point){b->left + (point.x - a->left) * b->width / a->width,
                   b->top + (point.y - a->top) * b->height / a->height};
}

void detections_reframe(DetectionList *detections, const Picture *from, const Picture *to)
{
    for (size_t i = 0; i < detections->count; i++) {
        Box *box = &detections->items[i].box;
        Point centre = point_reframe((Point){box->x, box->y}, from, to);
        *box = (Box){centre.x, centre.y, box->width * to->place.width / from->place.width,
                     box->height * to->place.height / from->place.height, box->angle};
    }
}

static ImageSize grid_of(const Tensor *map)
{
    return (ImageSize){(size_t)map->dims[map->rank - 2], (size_t)map->dims[map->rank - 1]};
}

static bool grows_with_input(size_t own, size_t wanted, size_t own_input, size_t wanted_input)
{
    return fabs((double)own - (double)wanted * (double)own_input / (double)wanted_input) <= 1;
}

static bool are_maps(const Tensor *own, const Tensor *wanted, ImageSize from, ImageSize to)
{
    if (!tensor_is_readable(own) || !wanted || own->rank <= SIDES_OF_MAP ||
        own->rank != wanted->rank || own->count == 0 || tensor_same_shape(own, wanted) ||
        memcmp(own->dims, wanted->dims, (own->rank - SIDES_OF_MAP) * sizeof *own->dims) != 0)
        return false;
    return grows_with_input(grid_of(own).height, grid_of(wanted).height, from.height, to.height) &&
           grows_with_input(grid_of(own).width, grid_of(wanted).width, from.width, to.width);
}

static float middle_of_cell(size_t cell, size_t cells, size_t pixels)
{
    return ((float)cell + 0.5F) * (float)pixels / (float)cells;
}

static size_t cell_at(float pixel, size_t cells, size_t pixels)
{
    return (size_t)fminf(fmaxf(pixel * (float)cells / (float)pixels, 0), (float)(cells - 1));
}

static const Tensor *resampled(Arena *arena, const Tensor *own, const Tensor *wanted,
                               const ModelRun *run, const ModelRun *reference)
{
    Tensor *map = tensor_new(arena, own->type, wanted->rank, wanted->dims);
    ImageSize source = grid_of(own), grid = grid_of(wanted);
    size_t last = MIN(run->picture_count, reference->picture_count) - 1;
    for (size_t i = 0; map && i < map->count; i++) {
        size_t image = MIN(i / (map->count / (size_t)map->dims[0]), last);
        const Picture *from = &run->pictures[image], *to = &reference->pictures[image];
        Point middle = {
            middle_of_cell(i % grid.width, grid.width, to->input_size.width),
            middle_of_cell(i / grid.width % grid.height, grid.height, to->input_size.height)};
        Point point = point_reframe(middle, to, from);
        size_t row = i / (grid.width * grid.height) * source.height +
                     cell_at(point.y, source.height, from->input_size.height);
        size_t column = cell_at(point.x, source.width, from->input_size.width);
        tensor_set_real(map, i, tensor_real(own, row * source.width + column));
    }
    return map;
}

void maps_reframe(ModelRun *run, Arena *arena, const ModelRun *reference, const size_t *places)
{
    NamedTensor *outputs =
        arena_copy(arena, run->outputs.items, run->outputs.count, sizeof *outputs);
    if (!outputs)
        return;
    run->outputs.items = outputs;
    for (size_t i = 0; i < reference->outputs.count; i++) {
        const Tensor *wanted = reference->outputs.items[i].tensor;
        size_t place = places ? places[i] : i;
        NamedTensor *own = place < run->outputs.count ? &outputs[place] : NULL;
        if (own && own->tensor &&
            are_maps(own->tensor, wanted, run->pictures->input_size,
                     reference->pictures->input_size))
            own->tensor = resampled(arena, own->tensor, wanted, run, reference);
    }
}
