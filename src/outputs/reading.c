#include "outputs/reading.h"

#include "outputs/formats/formats.h"

static void measure_head(Reading *reading)
{
    const Head *head = &reading->layout->head;
    const ModelRun *run = reading->run;
    const OutputRows *boxes = &reading->outputs[head->box.output];
    if (!boxes->tensor || boxes->tensor->rank == 0)
        return;
    size_t rows = rows_count(boxes), batch = head->is_flat ? 1 : (size_t)boxes->tensor->dims[0];
    reading->rows = batch > 0 ? rows / batch : 0;
    reading->fits = rows <= UINT32_MAX;
    HeadParts parts = head_parts(head);
    for (size_t i = 0; i < parts.count; i++) {
        Field field = parts.items[i].field;
        const OutputRows *output = &reading->outputs[field.output];
        reading->fits &= output->tensor && output->fold.fields == field.form.fields &&
                         rows_count(output) == rows;
    }
    if (head->row_count.count > 0) {
        size_t counts = rows_count(&reading->outputs[head->row_count.output]);
        reading->fits &= head->is_flat ? counts > 0 : counts == batch;
        batch = counts;
    } else if (head->image_index.count > 0) {
        batch = run_batch(run);
    }
    reading->images = run_items(run, batch);
}

static OutputRows rows_as_laid_out(Arena *arena, const Tensor *tensor, const OutputLayout *output)
{
    OutputRows rows = rows_of(arena, tensor, output->axis);
    OutputRows formed =
        output->is_in_head
            ? rows_in_form(&rows, (RowForm){output->axis, output->spans, output->fields})
            : rows;
    return formed.tensor ? formed : rows;
}

Status reading_make(Reading *reading, Arena *arena, const Layout *layout, const ModelRun *run,
                    const size_t *places, Error *error)
{
    *reading = (Reading){layout, run, ARENA_ARRAY(arena, OutputRows, layout->outputs.count),
                         .size = run_input_size(run)};
    if (!reading->outputs)
        return fail_memory(error);
    for (size_t i = 0; i < layout->outputs.count; i++) {
        size_t place = places ? places[i] : i;
        if (place < run->outputs.count)
            reading->outputs[i] = rows_as_laid_out(arena, run->outputs.items[place].tensor,
                                                   &layout->outputs.items[i]);
    }
    TRY(arena_status(arena, error));
    if (head_detects(&layout->head))
        measure_head(reading);
    return STATUS_OK;
}

DetectionList reading_detections(Arena *arena, const Reading *reading, size_t image)
{
    if (!reading->fits || image >= reading->images)
        return (DetectionList){0};
    return reading->layout->head.format->decode(arena, reading, image);
}

static Point read_point(const Reading *reading, Field field, size_t row, size_t first,
                        bool is_normalized)
{
    ImageSize unit = is_normalized ? reading->size : (ImageSize){1, 1};
    return (Point){reading_field(reading, field, row, first) * (float)unit.width,
                   reading_field(reading, field, row, first + 1) * (float)unit.height};
}

/* The turned box with the centre and the mean sides of a polygon. */
static Box read_polygon(const Reading *reading, size_t row)
{
    const Head *head = &reading->layout->head;
    Point p[BOX_CORNERS];
    for (size_t i = 0; i < BOX_CORNERS; i++)
        p[i] = read_point(reading, head->box, row, 2 * i, head->is_normalized);
    Point along = {p[1].x - p[0].x + p[2].x - p[3].x, p[1].y - p[0].y + p[2].y - p[3].y};
    Point across = {p[3].x - p[0].x + p[2].x - p[1].x, p[3].y - p[0].y + p[2].y - p[1].y};
    return (Box){(p[0].x + p[1].x + p[2].x + p[3].x) / 4, (p[0].y + p[1].y + p[2].y + p[3].y) / 4,
                 hypotf(along.x, along.y) / 2, hypotf(across.x, across.y) / 2,
                 atan2f(along.y, along.x)};
}

Box reading_box(const Reading *reading, size_t row)
{
    const Head *head = &reading->layout->head;
    if (head->spelling == BOX_FOUR_CORNERS)
        return read_polygon(reading, row);
    Point a = read_point(reading, head->box, row, 0, head->is_normalized);
    Point b = read_point(reading, head->box, row, 2, head->is_normalized);
    float angle = head->angle.count > 0 ? reading_field(reading, head->angle, row, 0) : 0;
    angle *= head->is_in_degrees ? (float)M_PI / 180 : 1;
    if (head->spelling == BOX_TWO_CORNERS)
        return (Box){(a.x + b.x) / 2, (a.y + b.y) / 2, b.x - a.x, b.y - a.y, angle};
    if (head->spelling == BOX_CORNER_SIZE)
        return (Box){a.x + b.x / 2, a.y + b.y / 2, b.x, b.y, angle};
    return (Box){a.x, a.y, b.x, b.y, angle};
}

Keypoint reading_keypoint(const Reading *reading, size_t row, size_t index)
{
    const KeypointFields *fields = &reading->layout->head.keypoints;
    size_t first = index * fields->stride;
    Keypoint keypoint = {read_point(reading, fields->points, row, first, fields->are_normalized),
                         1};
    if (fields->visibility.count > 0)
        keypoint.visibility = reading_field(reading, fields->visibility, row, index);
    else if (fields->stride > 2)
        keypoint.visibility = reading_field(reading, fields->points, row, first + 2);
    keypoint.visibility = as_probability(keypoint.visibility, fields->visibility_scale);
    return keypoint;
}
