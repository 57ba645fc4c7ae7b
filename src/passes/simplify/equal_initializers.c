/*
 * Constants with the same contents become one, which lets the nodes that read them be merged too.
 * A large one is read only when its shape and both its ends match those of another.
 */
#include "analysis/flow/shield_mark.h"
#include "analysis/weights/weights.h"
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

enum { SAMPLE_BYTES = 64, BLOCK_BYTES = 1 << 20 };
enum { WEIGHT = 1, BIAS };

typedef struct {
    Value *first;
    Table by_hash; /* filled once a second candidate comes */
} Bucket;

static bool must_stay_apart(const Value *value)
{
    FOR_EACH_USE(use, value) {
        bool is_bias = use->index == BIAS && node_has_trait(use->node, OP_WEIGHTED | OP_NORMALIZES);
        if (is_bias || node_is_shield(use->node))
            return true;
    }
    return value->is_input || !value->uses || value_is_output(value);
}

/* A weight gets a scale for each channel, so its readers must agree on where those lie. */
static int channel_axis(const Value *value)
{
    FOR_EACH_USE(use, value)
        if (use->index == WEIGHT && node_has_trait(use->node, OP_WEIGHTED))
            return weight_output_axis(use->node, value->initializer->rank);
    return NO_CHANNEL_AXIS;
}

static void describe(Text *key, const Value *value)
{
    const Tensor *tensor = value->initializer;
    Bytes payload = tensor->payload;
    int64_t header[] = {tensor->type, (int64_t)tensor->rank, channel_axis(value)};
    size_t sample = MIN(payload.size, SAMPLE_BYTES);
    text_append_bytes(key, header, sizeof header);
    text_append_bytes(key, tensor->dims, tensor->rank * sizeof *tensor->dims);
    text_append_bytes(key, payload.data, sample);
    if (payload.size > sample)
        text_append_bytes(key, payload.data + payload.size - sample, sample);
}

static void release(const Tensor *tensor, Bytes part)
{
    if (tensor->mapping)
        mapping_release(tensor->mapping, part);
}

static Bytes block_at(const Tensor *tensor, size_t offset)
{
    return (Bytes){tensor->payload.data + offset, MIN(tensor->payload.size - offset, BLOCK_BYTES)};
}

/* FNV-1a */
static uint64_t hash_of(const Tensor *tensor)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t offset = 0; offset < tensor->payload.size; offset += BLOCK_BYTES) {
        Bytes block = block_at(tensor, offset);
        for (size_t i = 0; i < block.size; i++)
            hash = (hash ^ block.data[i]) * 0x100000001B3U;
        release(tensor, block);
    }
    return hash;
}

static bool same_payload(const Tensor *a, const Tensor *b)
{
    bool is_same = true;
    for (size_t offset = 0; is_same && offset < a->payload.size; offset += BLOCK_BYTES) {
        Bytes left = block_at(a, offset), right = block_at(b, offset);
        is_same = memcmp(left.data, right.data, left.size) == 0;
        release(a, left);
        release(b, right);
    }
    return is_same;
}

/* The first value of the bucket with that hash, which may be `value` itself. */
static Value *enter_by_hash(Arena *arena, Bucket *bucket, Value *value)
{
    uint64_t hash = hash_of(value->initializer);
    Value *holder = table_get_bytes(&bucket->by_hash, &hash, sizeof hash);
    const void *key = holder ? NULL : arena_copy(arena, &hash, 1, sizeof hash);
    if (key)
        table_put_bytes(&bucket->by_hash, arena, key, sizeof hash, value);
    return holder ? holder : value;
}

/* An earlier value with the same contents, or NULL. */
static Value *find_twin(Arena *arena, Table *buckets, const Text *key, Value *value)
{
    Bucket *bucket = table_get_bytes(buckets, key->data, key->length);
    if (!bucket) {
        bucket = arena_copy(arena, &(Bucket){.first = value}, 1, sizeof *bucket);
        const void *kept = arena_copy(arena, key->data, key->length, 1);
        if (bucket && kept)
            table_put_bytes(buckets, arena, kept, key->length, bucket);
        return NULL;
    }
    if (same_payload(bucket->first->initializer, value->initializer))
        return bucket->first;
    Value *twin = enter_by_hash(arena, bucket, value);
    return twin != value && same_payload(twin->initializer, value->initializer) ? twin : NULL;
}

static void merge_in(PassContext *context, const Graph *graph, Text *key)
{
    Table buckets = {0};
    FOR_EACH_INITIALIZER(value, graph) {
        if (!value_constant(value) || must_stay_apart(value))
            continue;
        text_truncate(key, 0);
        describe(key, value);
        release(value->initializer, value->initializer->payload);
        Value *twin = key->failed ? NULL : find_twin(&context->scratch, &buckets, key, value);
        if (!twin)
            continue;
        pass_report(context, "replaced %s by %s, which is equal", pass_value_name(context, value),
                    pass_value_name(context, twin));
        value_replace_uses(value, twin);
        value_remove(value);
    }
}

static Status run(PassContext *context, Error *error)
{
    Text key = {0};
    GraphList graphs = pass_graphs(context);
    for (size_t i = 0; i < graphs.count; i++)
        merge_in(context, graphs.items[i], &key);
    Status status = text_status(&key, error);
    text_free(&key);
    return status;
}

const Pass equal_initializers_pass = {
    .name = "equal-initializers",
    .summary = "merge initializers with the same contents, other than biases",
    .run = run,
};
