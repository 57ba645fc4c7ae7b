/* Vectors that are read by how they differ from one another. Their common mean says nothing. */
#include <math.h>

#include "analysis/flow/quantized.h"
#include "compare/metrics/answers.h"

enum {
    LEAST_UNIT_WIDTH = 8,
    LEAST_WIDTH = 32,
    MOST_WIDTH = 1024,    /* of the values that are kept of one vector */
    MOST_VECTORS = 8,     /* that are kept of one sample */
    MOST_NEIGHBOURS = 32, /* among which the nearest is sought */
    MOST_STEPS = 3,
};

static const double unit_tolerance = 0.02;
/* Of the vectors' mean squared distance: two so near are the same thing twice. */
static const double duplicate = 0.01;
/* Of the values' variance: vectors that differ by less are better compared as plain numbers. */
static const double least_variety = 0.01;

typedef struct {
    size_t count, width;
    float *values;
} Vectors;

typedef struct {
    Vectors expected;
    const float *actual; /* zeros if the candidate has no such output */
} VectorPairs;

static Vectors read_vectors(Arena *arena, const OutputRows *output, int axis)
{
    OutputRows rows = rows_along(output, axis);
    if (!rows.tensor || rows.tensor->count == 0)
        return (Vectors){0};
    Vectors vectors = {MIN(rows_count(&rows), MOST_VECTORS), MIN(rows.fold.fields, MOST_WIDTH),
                       NULL};
    vectors.values = ARENA_ARRAY(arena, float, vectors.count *vectors.width);
    for (size_t i = 0; vectors.values && i < vectors.count; i++) {
        /* The first token often stands for the whole sample. */
        size_t row = i == 0 ? 0 : spread_index(i, vectors.count, rows_count(&rows));
        for (size_t k = 0; k < vectors.width; k++) {
            float value = rows_at(&rows, row, spread_index(k, vectors.width, rows.fold.fields));
            vectors.values[i * vectors.width + k] = isfinite(value) ? value : 0;
        }
    }
    return vectors.values ? vectors : (Vectors){0};
}

static double squared_distance(const float *a, const float *b, size_t width)
{
    double sum = 0;
    for (size_t k = 0; k < width; k++)
        sum += ((double)a[k] - b[k]) * ((double)a[k] - b[k]);
    return sum;
}

static bool has_unit_rows(const SeenValues *seen, int axis)
{
    for (size_t run = 0; run < seen->runs.count; run++) {
        OutputRows rows = rows_along(&seen->runs.items[run], axis);
        double squares = 0;
        for (size_t k = 0; k < rows.fold.fields; k++)
            squares += (double)rows_at(&rows, 0, k) * rows_at(&rows, 0, k);
        if (!(fabs(squares - 1) < unit_tolerance))
            return false;
    }
    return true;
}

/* A normalization that is spelled out ends in a Div, and perhaps a scale and an offset. */
static bool ends_in_pool_or_norm(const SeenValues *seen, bool takes_pools)
{
    static const char *const norms[] = {"LayerNormalization", "RMSNormalization",
                                        "LpNormalization"};
    static const char *const pools[] = {"GlobalAveragePool", "AveragePool", "ReduceMean",
                                        "BatchNormalization", "Tanh"};
    SeenValues at = *seen;
    for (size_t step = 0; step < MOST_STEPS && at.value; step++) {
        const Node *node = seen_maker(&at);
        for (size_t i = 0; i < COUNT_OF(norms); i++)
            if (seen_is_made_by(&at, norms[i]))
                return true;
        for (size_t i = 0; takes_pools && step == 0 && i < COUNT_OF(pools); i++)
            if (seen_is_made_by(&at, pools[i]))
                return !seen_last_layer(seen);
        if (seen_is_made_by(&at, "Div"))
            return trace_maker(node_operand(node, 1)) != NULL;
        if (!seen_is_made_by(&at, "Add") && !seen_is_made_by(&at, "Mul"))
            return false;
        at.value = node_operand(node, trace_maker(node_operand(node, 0)) ? 0 : 1);
    }
    return false;
}

static bool has_variety(const SeenValues *seen, int axis)
{
    Arena *scratch = &seen->evidence->tracer->arena;
    Vectors first = read_vectors(scratch, seen->runs.items, axis);
    Vectors last = read_vectors(scratch, &seen->runs.items[seen->runs.count - 1], axis);
    if (first.count == 0 || last.width != first.width)
        return false;
    double spread = 0;
    for (size_t k = 0; k < first.width; k++)
        spread += (first.values[k] - seen->mean) * (first.values[k] - seen->mean);
    return squared_distance(first.values, last.values + (last.count - 1) * last.width,
                            first.width) > 2 * least_variety * spread;
}

static Fit recognize(Claim *claim, Arena *arena, const SeenValues *seen)
{
    int vector_axis = seen_vector_axis(seen), axis = vector_axis ? vector_axis : -1;
    if (!seen->is_float || seen->rank == 0 || (!vector_axis && seen->rank != 3 && !seen->is_forced))
        return FIT_NONE;
    size_t width = seen_size(seen, axis);
    claim->detail = arena_copy(arena, &axis, 1, sizeof axis);
    claim->description = arena_printf(arena, "embeddings of %zu values", width);
    if (seen->is_forced)
        return FIT_SURE;
    if (seen->runs.count > 1 && width >= LEAST_UNIT_WIDTH && has_unit_rows(seen, axis))
        return FIT_SURE;
    if (width < LEAST_WIDTH || !has_variety(seen, axis))
        return FIT_NONE;
    if (ends_in_pool_or_norm(seen, vector_axis != 0))
        return FIT_SURE;
    bool are_scores = seen_is_made_by(seen, "Softmax") || seen_is_made_by(seen, "Sigmoid");
    return vector_axis && !are_scores ? FIT_LIKELY : FIT_NONE;
}

static void claim(Claiming *claiming)
{
    claim_each_output(claiming, &metric_embedding, recognize);
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)outputs;
    Vectors vectors =
        read_vectors(arena, claimed_output(claim, reference), *(const int *)claim->detail);
    return arena_copy(arena, &vectors, 1, sizeof vectors);
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    OutputRows actual = comparable_output(claim, pair);
    VectorPairs pairs = {*(const Vectors *)kept,
                         read_vectors(arena, &actual, *(const int *)claim->detail).values};
    size_t size = pairs.expected.count * pairs.expected.width;
    pairs.expected.values = arena_copy(arena, pairs.expected.values, size, sizeof(float));
    if (!pairs.actual)
        pairs.actual = ARENA_ARRAY(arena, float, size);
    return arena_copy(arena, &pairs, 1, sizeof pairs);
}

typedef struct {
    const float *expected, *actual;
} VectorPair;

typedef VECTOR(VectorPair) VectorPairList;

/* The mean squared distance of the expected vectors from their mean. */
static double measure_spread(Arena *scratch, VectorPairList pairs, size_t width)
{
    double *sums = ARENA_ARRAY(scratch, double, width), squares = 0, count = (double)pairs.count;
    for (size_t i = 0; sums && i < pairs.count; i++) {
        for (size_t k = 0; k < width; k++) {
            double offset = (double)pairs.items[i].expected[k] - pairs.items[0].expected[k];
            sums[k] += offset;
            squares += offset * offset;
        }
    }
    for (size_t k = 0; sums && k < width; k++)
        squares -= sums[k] * sums[k] / count;
    return squares / MAX(count - 1, 1);
}

static double share_nearest_to_own(VectorPairList pairs, size_t width, double spread)
{
    size_t count = MIN(pairs.count, MOST_NEIGHBOURS), right = 0;
    for (size_t i = 0; i < count; i++) {
        VectorPair own = pairs.items[i * pairs.count / count];
        double miss = squared_distance(own.actual, own.expected, width);
        bool is_nearest = true;
        for (size_t k = 0; is_nearest && 4 * miss > duplicate * spread && k < count; k++) {
            const float *other = pairs.items[k * pairs.count / count].expected;
            is_nearest = squared_distance(own.actual, other, width) >= miss ||
                         squared_distance(own.expected, other, width) <= duplicate * spread;
        }
        right += is_nearest;
    }
    return (double)right / (double)count;
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    VectorPairList pairs = {0};
    size_t width = 0;
    double noise = 0, first_noise = 0, firsts = 0;
    for (size_t i = 0; i < count; i++) {
        const VectorPairs *result = samples[i].result;
        width = pairs.count == 0 ? result->expected.width : width;
        for (size_t k = 0; result->expected.width == width && k < result->expected.count; k++) {
            VectorPair pair = {result->expected.values + k * width, result->actual + k * width};
            double miss = squared_distance(pair.expected, pair.actual, width);
            noise += miss;
            first_noise += k == 0 ? miss : 0;
            firsts += k == 0;
            VECTOR_PUSH(scratch, &pairs, pair);
        }
    }
    double spread = pairs.count > 1 ? measure_spread(scratch, pairs, width) : 0;
    if (!(spread > 0))
        return total_of_parts(claim, samples, count);
    /* Sound tokens must not hide a ruined first one. */
    double loss = fmax(noise / (double)pairs.count, first_noise / firsts) / spread;
    return (Total){.value = fmax(fmin(1 - loss, share_nearest_to_own(pairs, width, spread)), 0),
                   .loss = loss,
                   .evidence = pairs.count};
}

const Metric metric_embedding = {
    .name = "embedding",
    .kind = "tensors",
    .meaning = "how much of what tells embeddings apart is kept",
    .lack = "gives no embedding",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = total,
};
