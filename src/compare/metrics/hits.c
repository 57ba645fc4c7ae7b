/* A raw head: the places at which it sees something, and the box terms there. */
#include "outputs/hits.h"

#include "compare/metrics/census.h"
#include "compare/metrics/metrics.h"

enum { MOST_KEPT_TERMS = 1 << 12 };

/* Terms that are a fifth off, against how much they vary, make boxes that miss the minimum. */
static const double term_weight = 4;
/* Of all places: no picture has objects at so many. */
static const double flooded_share = 0.25;

typedef struct {
    LevelHits found; /* without its outputs */
    size_t step;     /* every such hit has its terms kept */
    const float *terms;
} KeptLevel;

typedef struct {
    Census census; /* each level has classes of its own, so that none is lost unseen */
    size_t places;
    double harm, weight;
    TensorError terms[MOST_TERM_FIELDS];
} HitResult;

static void claim(Claiming *claiming)
{
    const Layout *layout = claiming->layout;
    if (layout->raw_head.count == 0)
        return;
    Claim *hits = claim_new(claiming, &metric_hits);
    for (size_t i = 0; i < layout->outputs.count; i++)
        if (raw_head_reads(&layout->raw_head, i))
            claim_output(claiming, hits, i);
    if (hits)
        hits->description = "raw detector head";
}

static size_t count_terms(const Level *level)
{
    size_t count = 0;
    for (size_t i = 0; i < level->term_count; i++)
        count += level->terms[i].count;
    return count;
}

static KeptLevel keep_level(Arena *arena, const Level *level, const Reading *reference)
{
    KeptLevel kept = {.found = level_hits(arena, level, reference)};
    size_t count = kept.found.hits.count, width = count_terms(level);
    kept.step = 1 + count * width / MOST_KEPT_TERMS;
    float *terms = ARENA_ARRAY(arena, float, (count / kept.step + 1) * width);
    kept.terms = terms;
    for (size_t i = 0; terms && i < count; i += kept.step)
        for (const Field *field = level->terms; field < level->terms + level->term_count; field++)
            for (size_t k = 0; k < field->count; k++)
                *terms++ = rows_at(&kept.found.outputs[field->output], kept.found.hits.items[i].row,
                                   field->offset + k);
    kept.found.outputs = NULL;
    return kept;
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)outputs;
    const RawHead *raw_head = &claim->layout->raw_head;
    KeptLevel *levels = ARENA_ARRAY(arena, KeptLevel, raw_head->count);
    for (size_t i = 0; levels && i < raw_head->count; i++)
        levels[i] = keep_level(arena, &raw_head->items[i], reference);
    return levels;
}

static void compare_terms(HitResult *result, const Level *level, const KeptLevel *kept,
                          const OutputRows *outputs)
{
    const float *expected = kept->terms;
    for (size_t i = 0; i < kept->found.hits.count; i += kept->step) {
        for (size_t f = 0; f < level->term_count; f++) {
            Field field = level->terms[f];
            for (size_t k = 0; k < field.count; k++) {
                float actual = rows_at(&outputs[field.output], kept->found.hits.items[i].row,
                                       field.offset + k);
                tensor_error_add(&result->terms[f], expected++, &actual, 1);
            }
        }
    }
}

typedef struct {
    HitResult *result;
    Arena *arena;
    const Level *level;
    size_t first_class;
} LevelTally;

static void add_hit(const LevelTally *tally, size_t class_index, double expected, double actual)
{
    census_add(&tally->result->census, tally->arena,
               (ObjectScores){tally->first_class + class_index, expected, actual, 1},
               score_threshold(&tally->level->scores));
    tally->result->harm += isfinite(actual) ? pow(actual - expected, 2) : 1;
    tally->result->weight += expected * expected;
}

static void compare_hits(const LevelTally *tally, const LevelHits *expected,
                         const LevelHits *actual)
{
    for (size_t i = 0; i < expected->hits.count; i++) {
        Hit hit = expected->hits.items[i];
        RowScores scores = actual->outputs
                               ? row_scores(&tally->level->scores, actual->outputs, hit.row)
                               : (RowScores){0};
        add_hit(tally, hit.class_index, hit.score,
                actual->outputs ? row_score(&scores, hit.class_index) : 0);
    }
    for (size_t i = 0, known = 0; i < actual->hits.count; i++) {
        Hit hit = actual->hits.items[i];
        while (known < expected->hits.count && expected->hits.items[known].row < hit.row)
            known++;
        const Hit *same = known < expected->hits.count && expected->hits.items[known].row == hit.row
                              ? &expected->hits.items[known]
                              : NULL;
        /* A runner-up that draws level was most likely close before. */
        if (!same ||
            (same->class_index != hit.class_index && hit.score > same->score + THRESHOLD_MARGIN))
            add_hit(tally, hit.class_index, 0, hit.score);
    }
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const RawHead *raw_head = &claim->layout->raw_head;
    HitResult result = {0};
    LevelTally tally = {&result, arena, .first_class = 0};
    for (size_t i = 0; i < raw_head->count; i++) {
        const KeptLevel *expected = (const KeptLevel *)kept + i;
        tally.level = &raw_head->items[i];
        LevelHits actual = level_hits(pair->scratch, tally.level, pair->actual);
        if (actual.places != expected->found.places)
            actual = (LevelHits){0};
        compare_hits(&tally, &expected->found, &actual);
        if (actual.outputs)
            compare_terms(&result, tally.level, expected, actual.outputs);
        tally.first_class += score_classes(&tally.level->scores);
        result.places += expected->found.places;
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)claim;
    HitResult sum = {0};
    for (size_t i = 0; i < count; i++) {
        const HitResult *result = samples[i].result;
        census_merge(&sum.census, scratch, &result->census);
        sum.places += result->places;
        sum.harm += result->harm;
        sum.weight += result->weight;
        for (size_t k = 0; k < MOST_TERM_FIELDS; k++)
            tensor_error_merge(&sum.terms[k], &result->terms[k]);
    }
    if (sum.census.objects == 0)
        return (Total){0};
    double share = (double)sum.census.objects / (double)sum.places, term_loss = 0;
    for (size_t k = 0; k < MOST_TERM_FIELDS; k++)
        term_loss = fmax(term_loss, pow(tensor_error_against_variation(&sum.terms[k]), 2));
    return (Total){.value = census_agreement(&sum.census) * fmax(1 - term_weight * term_loss, 0),
                   .loss = sum.harm / sum.weight + term_loss,
                   .evidence = sum.census.objects,
                   .doubt = share > flooded_share
                                ? "the original model sees an object at more than a quarter of all "
                                  "places, so the preprocessing is probably wrong"
                                : NULL};
}

const Metric metric_hits = {
    .name = "hits",
    .kind = "detector",
    .meaning = "the share of a raw head's hits that keep their score and box terms",
    .lack = "detects nothing",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = total,
};
