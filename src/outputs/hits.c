#include "outputs/hits.h"

static bool take_field(OutputRows *formed, const Reading *reading, Field field, size_t places)
{
    if (field.count == 0)
        return true;
    formed[field.output] = rows_in_form(&reading->outputs[field.output], field.form);
    return formed[field.output].tensor && rows_count(&formed[field.output]) == places;
}

LevelHits level_hits(Arena *arena, const Level *level, const Reading *reading)
{
    Field classes = level->scores.classes;
    OutputRows *formed = ARENA_ARRAY(arena, OutputRows, reading->layout->outputs.count);
    OutputRows scores = rows_in_form(&reading->outputs[classes.output], classes.form);
    LevelHits found = {formed, rows_count(&scores), {0}};
    bool fits = formed && found.places <= UINT32_MAX &&
                take_field(formed, reading, classes, found.places) &&
                take_field(formed, reading, level->scores.objectness, found.places);
    for (size_t i = 0; i < level->term_count; i++)
        fits = fits && take_field(formed, reading, level->terms[i], found.places);
    if (!fits)
        return (LevelHits){0};
    float floor = score_threshold(&level->scores) - THRESHOLD_MARGIN;
    for (size_t row = 0; row < found.places; row++) {
        RowScores read = row_scores(&level->scores, formed, row);
        size_t top = read.factor >= floor ? row_top_class(&read) : 0;
        float score = row_score(&read, top);
        if (score >= floor)
            VECTOR_PUSH(arena, &found.hits, (Hit){(uint32_t)row, (uint32_t)top, score});
    }
    return found;
}
