#include "compare/excerpt.h"

#include "base/random.h"

size_t spread_index(size_t index, size_t count, size_t all)
{
    if (count == all)
        return index;
    /* One from each stretch, at random, since a fixed step could fall in with an axis. */
    size_t first = index * all / count, end = (index + 1) * all / count;
    return first + random_bits(&(Random){index}) % (end - first);
}

size_t excerpt_row(const Excerpt *excerpt, size_t index)
{
    return excerpt->chosen ? excerpt->chosen[index]
                           : spread_index(index, excerpt->rows, excerpt->all_rows);
}

static const Tensor *copy_labels(Arena *arena, const Excerpt *excerpt, const OutputRows *whole)
{
    if (!whole->labels)
        return NULL;
    size_t fields = whole->fold.fields;
    Tensor *labels = tensor_new(arena, whole->labels->type, 2,
                                (int64_t[]){(int64_t)fields, (int64_t)excerpt->rows});
    for (size_t i = 0; labels && i < excerpt->rows; i++) {
        size_t row = excerpt_row(excerpt, i);
        for (size_t field = 0; field < fields; field++)
            tensor_set_int(labels, field * excerpt->rows + i,
                           tensor_int(whole->labels, rows_index(whole, row, field)));
    }
    return labels;
}

static void copy_rows(Excerpt *excerpt, Arena *arena, const OutputRows *whole)
{
    const Tensor *tensor = whole->tensor;
    size_t fields = whole->fold.fields;
    float *values = ARENA_ARRAY(arena, float, excerpt->rows *fields);
    for (size_t i = 0; values && i < excerpt->rows; i++) {
        size_t row = excerpt_row(excerpt, i);
        for (size_t field = 0; field < fields; field++)
            values[field * excerpt->rows + i] = rows_at(whole, row, field);
    }
    Tensor form = {.type = tensor->type,
                   .rank = tensor->rank,
                   .count = tensor->count,
                   .dims = arena_copy(arena, tensor->dims, tensor->rank, sizeof *tensor->dims)};
    excerpt->kept = (OutputRows){arena_copy(arena, &form, 1, sizeof form),
                                 values,
                                 {1, fields, excerpt->rows},
                                 copy_labels(arena, excerpt, whole)};
}

Excerpt excerpt_whole(const OutputRows *output)
{
    return (Excerpt){*output, rows_count(output), rows_count(output), .is_whole = true};
}

Excerpt excerpt_copy(Arena *arena, const OutputRows *output, size_t rows, const size_t *chosen)
{
    Excerpt excerpt = {.rows = rows, .all_rows = rows_count(output), .chosen = chosen};
    if (output->tensor)
        copy_rows(&excerpt, arena, output);
    return excerpt;
}
