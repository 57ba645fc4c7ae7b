#include "outputs/reading.h"

#include "outputs/formats/formats.h"

static bool field_fits(const Reading *reading, Field field, size_t rows)
{
    const OutputRows *output = &reading->outputs[field.output];
    return field.fields == 0 ||
           (output->tensor && output->fold.fields == field.fields && rows_count(output) == rows);
}

static void measure_head(Reading *reading)
{
    const Head *head = &reading->layout->head;
    const ModelRun *run = reading->run;
    const OutputRows *scores = &reading->outputs[head->score.output];
    if (!scores->tensor || scores->tensor->rank == 0)
        return;
    size_t rows = rows_count(scores), batch = head->is_flat ? 1 : (size_t)scores->tensor->dims[0];
    reading->rows = batch > 0 ? rows / batch : 0;
    reading->fits = rows <= UINT32_MAX && field_fits(reading, head->box, rows) &&
                    field_fits(reading, head->score, rows) &&
                    field_fits(reading, head->class_index, rows);
    if (head->has_batch_field && run->input_rank > 0)
        batch = (size_t)run->input_dims[0];
    reading->images = run_items(run, batch);
}

Status reading_make(Reading *reading, Arena *arena, const Layout *layout, const ModelRun *run,
                    const size_t *places, Error *error)
{
    *reading = (Reading){layout, run, ARENA_ARRAY(arena, OutputRows, layout->outputs.count),
                         .size = {1, 1}};
    if (!reading->outputs)
        return fail_memory(error);
    for (size_t i = 0; i < layout->outputs.count; i++) {
        size_t place = places ? places[i] : i;
        if (place < run->outputs.count)
            reading->outputs[i] =
                rows_of(arena, run->outputs.items[place].tensor, layout->outputs.items[i].axis);
    }
    TRY(arena_status(arena, error));
    if (run->picture_count > 0)
        reading->size = run->pictures[0].input_size;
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

Box reading_box(const Reading *reading, size_t row)
{
    const Head *head = &reading->layout->head;
    float fields[BOX_FIELDS];
    for (size_t i = 0; i < BOX_FIELDS; i++) {
        size_t side = i % 2 == 0 ? reading->size.width : reading->size.height;
        fields[i] =
            reading_field(reading, head->box, row, i) * (head->is_normalized ? (float)side : 1);
    }
    if (head->has_corners)
        return (Box){(fields[0] + fields[2]) / 2, (fields[1] + fields[3]) / 2,
                     fields[2] - fields[0], fields[3] - fields[1], 0};
    float angle =
        head->task == TASK_ORIENTED ? reading_field(reading, head->box, row, head->extra) : 0;
    return (Box){fields[0], fields[1], fields[2], fields[3], angle};
}

float reading_objectness(const Reading *reading, size_t row)
{
    const Head *head = &reading->layout->head;
    return head->objectness.fields > 0 ? reading_field(reading, head->objectness, row, 0) : 1;
}

float reading_score(const Reading *reading, size_t row, size_t class_index)
{
    return reading_objectness(reading, row) *
           reading_field(reading, reading->layout->head.score, row, class_index);
}
