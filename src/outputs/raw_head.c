#include "outputs/raw_head.h"

#include "outputs/columns.h"

enum { LEAST_PLACES = 4, SMALL_GRID = 64 * 64 };
enum { MOST_OUTPUTS = 64, MOST_ANCHORS = 9, ANCHOR_TERMS = BOX_FIELDS + 1 };

/* Nearly all places are empty, so the mean of a score lies below these. */
static const double faint_logit = -2, faint_probability = 0.25;
/* An objectness is fainter still, and the terms before it are not faint at all. */
static const double faint_objectness_logit = -3, faint_objectness = 0.05, plain_term = 0.1;
static const double nearly_all = 0.85;

typedef struct {
    const Evidence *evidence;
    Columns maps[MOST_OUTPUTS];
    size_t count;
    RawHead found;
    size_t used, places; /* the outputs that it reads, and their rows */
} Search;

static bool is_faint(Column column)
{
    return column.mean < (column_is_probability(column) ? faint_probability : faint_logit);
}

static bool are_faint_logits(const Columns *map, Field part)
{
    size_t faint = 0;
    for (size_t i = part.offset; i < part.offset + part.count; i++)
        faint += map->items[i].mean < faint_logit;
    return (double)faint >= nearly_all * (double)part.count;
}

static void add_terms(Level *level, Field terms)
{
    if (terms.count > 0 && level->term_count < MOST_TERM_FIELDS)
        level->terms[level->term_count++] = terms;
}

/* Scores, of which the widest are the classes and another single one is the objectness. */
typedef struct {
    Level level;
    bool is_faint;
    size_t terms;
} Draft;

static void draft_scores(Draft *draft, ScoreFields scores, Column pool)
{
    ScoreFields *ours = &draft->level.scores;
    draft->is_faint |= is_faint(pool) || scores.background != BACKGROUND_NONE;
    if (scores.classes.count > ours->classes.count) {
        ScoreFields narrower = *ours;
        scores.objectness = ours->objectness;
        scores.objectness_scale = ours->objectness_scale;
        *ours = scores;
        scores = narrower;
    }
    if (scores.classes.count == 1 && ours->objectness.count == 0) {
        ours->objectness = scores.classes;
        ours->objectness_scale = scores.scale;
    } else {
        add_terms(&draft->level, scores.classes);
    }
}

static void draft_part(Draft *draft, const Columns *map, Field part, Interval proven)
{
    ScoreFields scores = columns_as_scores(map, part, nearly_all);
    /* The bins of a distance favour the first too, but not by that much. */
    bool has_background =
        scores.background != BACKGROUND_NONE &&
        (scores.scale == SCORES_AS_THEY_ARE ||
         columns_pool(map, part).mean - faint_logit <
             map->items[part.offset + (scores.background == BACKGROUND_LAST ? part.count - 1 : 0)]
                 .mean);
    if (interval_is_probability(proven) || has_background || are_faint_logits(map, part)) {
        draft_scores(draft, scores, columns_pool(map, part));
    } else {
        add_terms(&draft->level, part);
        draft->terms += part.count;
    }
}

static bool accept(Search *search, const Draft *draft)
{
    bool is_level = draft->is_faint && draft->terms >= BOX_FIELDS;
    if (is_level)
        VECTOR_PUSH(&search->evidence->tracer->arena, &search->found, draft->level);
    return is_level;
}

static const Value *value_of(const Search *search, const Columns *map)
{
    return search->evidence->outlets.items[map->all.output].value;
}

/* As YOLOX, YOLOv8 and NanoDet join the outputs of their branches. */
static bool find_in_seams(Search *search, const Columns *map)
{
    Segments seams = trace_seams(search->evidence->tracer, value_of(search, map), map->all.count);
    Draft draft = {0};
    for (size_t i = 0, begin = 0; i < seams.count; begin = seams.items[i++].end)
        if (seams.items[i].end > begin)
            draft_part(&draft, map, field_part(map->all, begin, seams.items[i].end - begin),
                       seams.items[i].interval);
    return accept(search, &draft);
}

static bool is_anchor(const Columns *map, Field anchor, bool are_logits)
{
    const Column *columns = map->items + anchor.offset;
    for (size_t i = 0; i < BOX_FIELDS; i++)
        if (columns[i].mean < (are_logits ? faint_logit : plain_term))
            return false;
    return columns[BOX_FIELDS].mean < (are_logits ? faint_objectness_logit : faint_objectness);
}

static void add_anchor(Search *search, const Columns *map, Field anchor, ScoreScale scale)
{
    Field scores = field_part(anchor, BOX_FIELDS, anchor.count - BOX_FIELDS);
    Level level = {{scores, .scale = scale, .objectness_scale = scale}, .term_count = 0};
    if (columns_begin_with_objectness(map, scores, scale) != OBJECTNESS_NO) {
        level.scores.objectness = field_part(scores, 0, 1);
        level.scores.classes = field_part(scores, 1, scores.count - 1);
    }
    add_terms(&level, field_part(anchor, 0, BOX_FIELDS));
    VECTOR_PUSH(&search->evidence->tracer->arena, &search->found, level);
}

/* As YOLOv2 to v7 have one Conv give a box, an objectness and classes for each of some anchors. */
static bool find_anchors(Search *search, const Columns *map)
{
    bool are_logits = !column_is_probability(columns_pool(map, map->all));
    /* One anchor at each place of a plain map is more likely a class map or a feature. */
    size_t least =
        map->runs[0].tensor->rank == IMAGE_RANK && !search->evidence->says_stride ? 2 : 1;
    if (!trace_ends_in_conv(search->evidence->tracer, value_of(search, map)))
        return false;
    for (size_t anchors = MOST_ANCHORS; anchors >= least; anchors--) {
        size_t fields = map->all.count / anchors, fitting = 0;
        if (fields < ANCHOR_TERMS || fields * anchors != map->all.count)
            continue;
        for (size_t i = 0; i < anchors; i++)
            fitting += is_anchor(map, field_part(map->all, i * fields, fields), are_logits);
        if (fitting < anchors)
            continue;
        for (size_t i = 0; i < anchors; i++)
            add_anchor(search, map, field_part(map->all, i * fields, fields),
                       are_logits ? SCORES_BY_SIGMOID : SCORES_AS_THEY_ARE);
        return true;
    }
    return false;
}

static void take(Search *search, Columns *map)
{
    search->used++;
    search->places += map->rows;
    map->items = NULL;
}

/* As YuNet, SCRFD, PicoDet and SSD give each branch an output. */
static void find_in_group(Search *search, size_t first)
{
    Draft draft = {0};
    Columns *members[MOST_TERM_FIELDS];
    size_t count = 0;
    for (Columns *map = search->maps + first; map < search->maps + search->count; map++) {
        if (!map->items || count == MOST_TERM_FIELDS ||
            !columns_have_same_rows(map, &search->maps[first]))
            continue;
        members[count++] = map;
        draft_part(&draft, map, map->all,
                   range_of(search->evidence->tracer->ranges, value_of(search, map))->whole);
    }
    if (accept(search, &draft))
        for (size_t i = 0; i < count; i++)
            take(search, members[i]);
}

/* A real picture's class map has a place for each pixel, and a detector's grid is coarser. */
static bool is_grid(const Columns *map, const ModelRun *first)
{
    ImageSize size = run_input_size(first);
    size_t places = rows_count(map->runs) / run_batch(first);
    return places >= LEAST_PLACES && (places <= SMALL_GRID || places != size.width * size.height);
}

static int channel_axis(size_t rank, bool comes_last)
{
    return comes_last || rank <= 2 ? -1 : rank == 3 ? -2 : -3;
}

static void search_outputs(Search *search, bool has_channels_last)
{
    const Evidence *evidence = search->evidence;
    const TensorList *outputs = &evidence->runs.items[0].outputs;
    for (size_t i = 0; i < MIN(MIN(outputs->count, evidence->outlets.count), MOST_OUTPUTS); i++) {
        const Tensor *tensor = outputs->items[i].tensor;
        Columns *map = &search->maps[search->count];
        if (tensor && tensor->rank >= 2 && element_is_float(tensor->type) &&
            columns_along(map, evidence, i, channel_axis(tensor->rank, has_channels_last)) &&
            is_grid(map, evidence->runs.items))
            search->count++;
    }
    for (size_t i = 0; i < search->count; i++)
        if (find_in_seams(search, &search->maps[i]) || find_anchors(search, &search->maps[i]))
            take(search, &search->maps[i]);
    for (size_t i = 0; i < search->count; i++)
        if (search->maps[i].items)
            find_in_group(search, i);
}

RawHead raw_head_find(Arena *arena, const Evidence *evidence)
{
    if (!evidence->sees_images || evidence->runs.count == 0)
        return (RawHead){0};
    Search first = {.evidence = evidence}, last = {.evidence = evidence};
    search_outputs(&first, false);
    search_outputs(&last, true);
    bool is_last = last.used != first.used ? last.used > first.used : last.places > first.places;
    RawHead found = is_last ? last.found : first.found;
    found.items = arena_copy(arena, found.items, found.count, sizeof *found.items);
    found.capacity = found.count;
    return found.items ? found : (RawHead){0};
}

bool raw_head_reads(const RawHead *raw_head, size_t output)
{
    for (size_t i = 0; i < raw_head->count; i++) {
        const Level *level = &raw_head->items[i];
        if (level->scores.classes.output == output ||
            (level->scores.objectness.count > 0 && level->scores.objectness.output == output))
            return true;
        for (size_t k = 0; k < level->term_count; k++)
            if (level->terms[k].output == output)
                return true;
    }
    return false;
}
