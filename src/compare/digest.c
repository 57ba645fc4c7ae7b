#include "compare/digest.h"

#include "base/random.h"

enum { MOST_KEPT_ELEMENTS = 1 << 16, KEPT_ANCHORS = 256 };

size_t excerpt_row(const Excerpt *excerpt, size_t index)
{
    if (excerpt->chosen)
        return excerpt->chosen[index];
    /* One from each stretch, at random, since a fixed step could fall in with an axis. */
    size_t first = index * excerpt->all_rows / excerpt->rows;
    size_t end = (index + 1) * excerpt->all_rows / excerpt->rows;
    return first + random_bits(&(Random){index}) % (end - first);
}

static void keep_anchors(ImageDigest *digest, Arena *arena, const Reading *reading,
                         DetectionList anchors)
{
    size_t classes = reading->layout->head.classes;
    float *scores = ARENA_ARRAY(arena, float, anchors.count *classes);
    for (size_t i = 0; scores && i < anchors.count; i++)
        for (size_t k = 0; k < classes; k++)
            scores[i * classes + k] = reading_score(reading, anchors.items[i].row, k);
    digest->anchors = detections_copy(arena, anchors);
    digest->scores = scores;
}

static Status digest_image(ImageDigest *digest, Arena *arena, const Reading *reading, size_t image,
                           Error *error)
{
    const Head *head = &reading->layout->head;
    if (head->kind == HEAD_CLASSIFIER) {
        digest->top_class = reading_top_class(reading, image);
        return STATUS_OK;
    }
    Arena scratch = {0};
    digest->detections = detections_copy(arena, reading_detections(&scratch, reading, image));
    if (head_is_dense(head))
        keep_anchors(digest, arena, reading,
                     reading_best_rows(&scratch, reading, image, KEPT_ANCHORS));
    Status status = arena_status(&scratch, error);
    arena_free(&scratch);
    return status;
}

/* Nearly all anchors hold background, so an even choice would miss what matters. */
static void choose_anchors(Excerpt *excerpt, Arena *arena, const SampleDigest *digest)
{
    VECTOR(size_t) rows = {0};
    for (size_t i = 0; i < digest->image_count; i++)
        for (size_t k = 0; k < digest->images[i].anchors.count; k++)
            VECTOR_PUSH(arena, &rows, digest->images[i].anchors.items[k].row);
    if (rows.count > 0) {
        excerpt->chosen = rows.items;
        excerpt->rows = rows.count;
    }
}

static const Tensor *copy_labels(Arena *arena, const Excerpt *excerpt, const Sheet *whole)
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
                           tensor_int(whole->labels, sheet_index(whole, row, field)));
    }
    return labels;
}

static void copy_rows(Excerpt *excerpt, Arena *arena, const Sheet *whole)
{
    const Tensor *tensor = whole->tensor;
    size_t fields = whole->fold.fields;
    float *values = ARENA_ARRAY(arena, float, excerpt->rows *fields);
    for (size_t i = 0; values && i < excerpt->rows; i++) {
        size_t row = excerpt_row(excerpt, i);
        for (size_t field = 0; field < fields; field++)
            values[field * excerpt->rows + i] = sheet_at(whole, row, field);
    }
    Tensor form = {.type = tensor->type,
                   .rank = tensor->rank,
                   .count = tensor->count,
                   .dims = arena_copy(arena, tensor->dims, tensor->rank, sizeof *tensor->dims)};
    excerpt->sheet = (Sheet){arena_copy(arena, &form, 1, sizeof form),
                             values,
                             {1, fields, excerpt->rows},
                             copy_labels(arena, excerpt, whole)};
}

static Excerpt make_excerpt(Arena *arena, const SampleDigest *digest, const Reading *reading,
                            size_t output, bool is_whole)
{
    const Sheet *sheet = &reading->sheets[output];
    const Head *head = &reading->layout->head;
    size_t rows = sheet->fold.outer * sheet->fold.inner;
    Excerpt excerpt = {*sheet, rows, rows, .is_whole = is_whole};
    if (is_whole || !sheet->tensor)
        return excerpt;
    bool is_in_head = reading->layout->outputs.items[output].is_in_head && reading->fits;
    if (sheet->tensor->count > MOST_KEPT_ELEMENTS && !(is_in_head && head_selects(head))) {
        excerpt.rows = MAX(MOST_KEPT_ELEMENTS / sheet->fold.fields, 1);
        if (is_in_head)
            choose_anchors(&excerpt, arena, digest);
    }
    copy_rows(&excerpt, arena, sheet);
    return excerpt;
}

Status digest_make(SampleDigest *digest, Arena *arena, const Reading *reading, const Sample *sample,
                   bool is_whole, Error *error)
{
    size_t outputs = reading->layout->outputs.count, images = reading->fits ? reading->images : 0;
    *digest = (SampleDigest){ARENA_ARRAY(arena, Excerpt, outputs), images,
                             ARENA_ARRAY(arena, ImageDigest, images)};
    if (!digest->excerpts || !digest->images)
        return fail_memory(error);
    for (size_t i = 0; i < images; i++) {
        digest->images[i].path =
            i < sample->pictures.count ? sample->pictures.items[i].path : sample->name;
        TRY(digest_image(&digest->images[i], arena, reading, i, error));
    }
    for (size_t i = 0; i < outputs; i++)
        digest->excerpts[i] = make_excerpt(arena, digest, reading, i, is_whole);
    return arena_status(arena, error);
}
