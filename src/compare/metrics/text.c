/* Lines of text, decoded greedily from CTC frames: repeats are merged, then blanks dropped. */
#include <math.h>

#include "compare/metrics/answers.h"

enum {
    LEAST_FRAMES = 8,
    LEAST_SYMBOLS = 3,
    LEAST_LOGIT_SYMBOLS = 10,
    SHORT_LINE = 32, /* one wrong symbol spoils such a line */
    WORD_PAIR = 12,  /* a longer one scores the chance that so many symbols in a row are right */
    MOST_EDIT_LENGTH = 4096,
};

static const double least_blank_share = 0.3, confident = 0.6, confident_logit = 4;

typedef struct {
    ClassAxis classes;
    int32_t blank;
    bool is_time_major; /* [frames, batch, classes] */
} TextReading;

typedef VECTOR(int32_t) Line;
typedef VECTOR(Line) LineList;

static Fit recognize_labels(TextReading *reading, const SeenValues *seen)
{
    *reading = (TextReading){0};
    bool is_mostly_blank = seen->rank == 2 && seen_size(seen, -1) >= LEAST_FRAMES &&
                           seen->greatest >= LEAST_LOGIT_SYMBOLS &&
                           seen_share_between(seen, -1, 1) >= least_blank_share;
    return seen->rank == 2 &&
                   (seen->is_forced || (is_mostly_blank && seen_is_made_by(seen, "ArgMax")))
               ? FIT_SURE
               : FIT_NONE;
}

static Fit recognize_scores(TextReading *reading, const SeenValues *seen, int axis)
{
    size_t symbols = seen_size(seen, axis);
    if (symbols < LEAST_SYMBOLS)
        return FIT_NONE;
    const ModelRun *run = seen->evidence->runs.items;
    int64_t batch = run->input_rank > 0 ? run->input_dims[0] : 1;
    ScoreProfile profile = seen_profile(seen, axis);
    bool is_last = profile.commonest == (int64_t)symbols - 1;
    *reading = (TextReading){{.axis = axis},
                             is_last ? (int32_t)profile.commonest : 0,
                             axis == -1 && seen->dims[0] != batch && seen->dims[1] == batch};
    size_t frames = (size_t)seen->dims[reading->is_time_major ? 0 : axis == -1 ? 1 : 2];
    bool has_blank =
        profile.commonest == reading->blank && profile.commonest_share >= least_blank_share;
    bool is_confident = profile.is_distribution
                            ? profile.confidence >= confident
                            : axis == -1 && symbols >= LEAST_LOGIT_SYMBOLS &&
                                  profile.lead >= confident_logit && seen_last_layer(seen);
    return frames >= LEAST_FRAMES && has_blank && is_confident ? FIT_SURE : FIT_NONE;
}

static Fit recognize(Claim *claim, Arena *arena, const SeenValues *seen)
{
    TextReading reading = {0};
    Fit fit = FIT_NONE;
    if (!seen->is_float) {
        fit = recognize_labels(&reading, seen);
    } else if (seen->rank == 3) {
        fit = recognize_scores(&reading, seen, -2);
        if (fit == FIT_NONE)
            fit = recognize_scores(&reading, seen, -1);
        if (seen->is_forced && reading.classes.axis != 0)
            fit = FIT_SURE;
    }
    claim->detail = arena_copy(arena, &reading, 1, sizeof reading);
    claim->description = "text recognizer";
    return fit;
}

static void claim(Claiming *claiming)
{
    claim_each_output(claiming, &metric_text, recognize);
}

static LineList decode(Arena *arena, const Claim *claim, const Reading *run)
{
    const TextReading *reading = claim->detail;
    OutputRows scores = rows_along(claimed_output(claim, run), reading->classes.axis);
    LineList lines = {0};
    if (!scores.tensor || scores.tensor->rank < 2 || scores.tensor->count == 0)
        return lines;
    size_t batch = (size_t)scores.tensor->dims[reading->is_time_major];
    size_t frames = rows_count(&scores) / batch;
    for (size_t item = 0; item < run_items(run->run, batch); item++) {
        Line line = {0};
        int32_t previous = reading->blank;
        for (size_t frame = 0; frame < frames; frame++) {
            size_t row = reading->is_time_major ? frame * batch + item : item * frames + frame;
            int32_t symbol = answer_at(&scores, reading->classes, row).top;
            if (symbol != previous && symbol != reading->blank)
                VECTOR_PUSH(arena, &line, symbol);
            previous = symbol;
        }
        VECTOR_PUSH(arena, &lines, line);
    }
    return lines;
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)outputs;
    LineList lines = decode(arena, claim, reference);
    return arena_copy(arena, &lines, 1, sizeof lines);
}

/* Levenshtein's. */
static size_t edit_distance(Arena *scratch, Line a, Line b)
{
    size_t *row = ARENA_ARRAY(scratch, size_t, b.count + 1);
    if (!row)
        return 0;
    for (size_t k = 0; k <= b.count; k++)
        row[k] = k;
    for (size_t i = 0; i < a.count; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= b.count; k++) {
            size_t replaced = diagonal + (a.items[i] != b.items[k - 1]);
            diagonal = row[k];
            row[k] = MIN(replaced, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[b.count];
}

static double line_credit(Arena *scratch, Line expected, Line actual)
{
    size_t length = MAX(expected.count, actual.count),
           surplus = length - MIN(expected.count, actual.count);
    expected.count = MIN(expected.count, MOST_EDIT_LENGTH);
    actual.count = MIN(actual.count, MOST_EDIT_LENGTH);
    size_t edits = edit_distance(scratch, expected, actual);
    if (length <= SHORT_LINE)
        return edits == 0;
    double wrong = fmax((double)edits / (double)MIN(length, MOST_EDIT_LENGTH),
                        (double)surplus / (double)length);
    return pow(1 - wrong, WORD_PAIR);
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const LineList *expected = kept;
    LineList actual = decode(pair->scratch, claim, pair->actual);
    Agreement result = {0};
    for (size_t i = 0; i < expected->count; i++) {
        Line read = i < actual.count ? actual.items[i] : (Line){0};
        if (expected->items[i].count + read.count == 0)
            continue;
        result.answers++;
        result.right += line_credit(pair->scratch, expected->items[i], read);
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

const Metric metric_text = {
    .name = "text",
    .kind = "tensors",
    .meaning = "the share of lines that are read the same",
    .lack = "reads no text",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = agreement_total,
};
