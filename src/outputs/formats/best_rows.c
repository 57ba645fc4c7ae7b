#include "outputs/formats/best_rows.h"

#include "outputs/formats/decode.h"

enum { MOST_OF_AN_IMAGE = 64, ENOUGH_ROWS = 8 };

static void add_run(BestRowList *rows, Arena *arena, const Reading *reading, size_t run)
{
    for (size_t image = 0; reading->fits && image < reading->images; image++) {
        DetectionList best = decode_best_rows(arena, reading, image, MOST_OF_AN_IMAGE);
        for (size_t i = 0; i < best.count && best.items[i].score > 0; i++)
            VECTOR_PUSH(arena, rows, (BestRow){reading, run, best.items[i]});
    }
}

BestRowList best_rows_find(const Evidence *evidence, const Head *head)
{
    Arena *arena = &evidence->tracer->arena;
    Layout *layout = ARENA_NEW(arena, Layout);
    Reading *readings = ARENA_ARRAY(arena, Reading, evidence->runs.count);
    BestRowList all = {0}, likely = {0};
    Error seen_in_arena;
    if (layout)
        *layout = layout_of_head(arena, evidence, head);
    for (size_t run = 0; !arena->failed && run < evidence->runs.count; run++)
        if (reading_make(&readings[run], arena, layout, &evidence->runs.items[run], NULL,
                         &seen_in_arena) == STATUS_OK)
            add_run(&all, arena, &readings[run], run);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].detection.score >= score_threshold(&head->scores) - THRESHOLD_MARGIN)
            VECTOR_PUSH(arena, &likely, all.items[i]);
    return likely.count >= ENOUGH_ROWS ? likely : all;
}

Column best_rows_column(const BestRowList *rows, const Columns *columns, size_t field)
{
    Column column = {INFINITY, -INFINITY, .is_whole = true};
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const BestRow *best = &rows->items[i];
        float value = rows_at(&columns->runs[best->run], best->detection.row, field);
        if (isfinite(value))
            column_add(&column, value, ++count);
    }
    return count > 0 ? column : columns->items[field];
}
