#include "compare/reference_outputs.h"

#include "outputs/formats/decode.h"

enum { KEPT_ANCHORS = 256 };

static Status keep_image(ImageOutputs *kept, Arena *arena, const Reading *reading, size_t image,
                         Error *error)
{
    const ModelRun *run = reading->run;
    Arena scratch = {0};
    kept->path = image < run->picture_count ? run->pictures[image].path : run->name;
    kept->detections = detections_copy(arena, reading_detections(&scratch, reading, image));
    if (reading->layout->head.has_anchors)
        kept->anchors =
            detections_copy(arena, decode_best_rows(&scratch, reading, image, KEPT_ANCHORS));
    Status status = arena_status(&scratch, error);
    arena_free(&scratch);
    return status;
}

static Excerpt keep_output(Arena *arena, const ReferenceOutputs *kept, const Reading *reading,
                           size_t index)
{
    const OutputRows *output = &reading->outputs[index];
    const MaskFields *masks = &reading->layout->head.masks;
    bool is_in_head = reading->layout->outputs.items[index].is_in_head && reading->fits &&
                      !(masks->kind == MASKS_FOR_EACH_ROW && masks->output == index);
    if (!output->tensor || output->tensor->count <= MOST_KEPT_ELEMENTS ||
        (is_in_head && head_selects(&reading->layout->head)))
        return excerpt_copy(arena, output, rows_count(output), NULL);
    /* Nearly all anchors hold background, so an even choice would miss what matters. */
    VECTOR(size_t) rows = {0};
    for (size_t i = 0; is_in_head && i < kept->image_count; i++)
        for (size_t k = 0; k < kept->images[i].anchors.count; k++)
            VECTOR_PUSH(arena, &rows, kept->images[i].anchors.items[k].row);
    if (rows.count > 0)
        return excerpt_copy(arena, output, rows.count, rows.items);
    return excerpt_copy(arena, output, MAX(MOST_KEPT_ELEMENTS / output->fold.fields, 1), NULL);
}

Status reference_outputs_keep(ReferenceOutputs *kept, Arena *arena, const Reading *reading,
                              bool is_whole, Error *error)
{
    size_t outputs = reading->layout->outputs.count, images = reading->fits ? reading->images : 0;
    *kept = (ReferenceOutputs){ARENA_ARRAY(arena, Excerpt, outputs), images,
                               ARENA_ARRAY(arena, ImageOutputs, images)};
    if (!kept->excerpts || !kept->images)
        return fail_memory(error);
    for (size_t i = 0; i < images; i++)
        TRY(keep_image(&kept->images[i], arena, reading, i, error));
    for (size_t i = 0; i < outputs; i++)
        kept->excerpts[i] =
            is_whole ? excerpt_whole(&reading->outputs[i]) : keep_output(arena, kept, reading, i);
    return arena_status(arena, error);
}
