#include "quant/calibrate/file.h"

#include <inttypes.h>
#include <math.h>

#include "base/output.h"

static const char magic[] = "onnx-quant statistics\n";

enum {
    MAGIC_SIZE = sizeof magic - 1,
    DIGIT_BITS = 7,
    MORE_DIGITS = 1 << DIGIT_BITS,
    MOST_DIGITS = 10,
    HAS_HISTOGRAMS = 1 << 0,
    HAS_MOMENTS = 1 << 1,
    SMALLEST_HISTOGRAM = 2 + HISTOGRAM_BINS, /* in bytes */
};

/* Writing */

static void put_number(Text *bytes, uint64_t number)
{
    uint8_t digits[MOST_DIGITS];
    size_t count = 0;
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
        digits[count++] = (uint8_t)(number | MORE_DIGITS);
    digits[count++] = (uint8_t)number;
    text_append_bytes(bytes, digits, count);
}

/* Zigzag: small numbers of either sign get few digits. */
static void put_signed(Text *bytes, uint64_t number)
{
    put_number(bytes, (int64_t)number < 0 ? ~(number << 1) : number << 1);
}

static void put_string(Text *bytes, const char *string)
{
    put_number(bytes, strlen(string));
    text_append(bytes, string);
}

static void put_histogram(Text *bytes, const Histogram *histogram)
{
    put_number(bytes, float_bits(fabsf(histogram->extremes.least)));
    put_number(bytes, float_bits(histogram->extremes.greatest));
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        put_number(bytes, histogram->counts[bin]);
}

static void put_tensor(Text *bytes, const TensorStatistics *tensor)
{
    put_string(bytes, tensor->name);
    put_number(bytes, tensor->axis);
    put_number(bytes, tensor->channels);
    put_number(bytes,
               (tensor->histograms ? HAS_HISTOGRAMS : 0) | (tensor->moments ? HAS_MOMENTS : 0));
    for (size_t channel = 0; tensor->histograms && channel < tensor->channels; channel++)
        put_histogram(bytes, &tensor->histograms[channel]);
    if (!tensor->moments)
        return;
    put_number(bytes, tensor->moments->positions);
    for (size_t i = 0; i < tensor->moments->count; i++) {
        put_signed(bytes, tensor->moments->sums[i].whole);
        put_signed(bytes, tensor->moments->sums[i].fraction);
    }
}

Status statistics_encode(Text *bytes, const Statistics *statistics, Error *error)
{
    text_append(bytes, magic);
    put_number(bytes, STATISTICS_VERSION);
    text_append_bytes(bytes, statistics->model.bytes, DIGEST_SIZE);
    text_append_bytes(bytes, statistics->samples.bytes, DIGEST_SIZE);
    put_string(bytes, statistics->preprocessing);
    put_number(bytes, statistics->shard.index);
    put_number(bytes, statistics->shard.count);
    put_number(bytes, statistics->sample_count);
    put_number(bytes, statistics->tensors.count);
    for (size_t i = 0; i < statistics->tensors.count; i++)
        put_tensor(bytes, statistics->tensors.items[i]);
    Digest checksum = digest_bytes((Bytes){(const uint8_t *)bytes->data, bytes->length});
    text_append_bytes(bytes, checksum.bytes, DIGEST_SIZE);
    return text_status(bytes, error);
}

Status statistics_write(const Statistics *statistics, const char *path, Error *error)
{
    Text bytes = {0};
    Status status = statistics_encode(&bytes, statistics, error);
    if (status == STATUS_OK)
        status = output_write_file(path, bytes.data, bytes.length, error);
    text_free(&bytes);
    return status;
}

/* Reading. A reader that meets something wrong remembers it, and then yields zeros. */

typedef struct {
    Bytes rest;
    bool is_spoilt;
} Reader;

static bool require(Reader *reader, bool condition)
{
    reader->is_spoilt |= !condition;
    return !reader->is_spoilt;
}

/* NULL when there are too few. */
static const uint8_t *take(Reader *reader, uint64_t size)
{
    if (!require(reader, size <= reader->rest.size))
        return NULL;
    const uint8_t *taken = reader->rest.data;
    reader->rest = (Bytes){taken + size, reader->rest.size - size};
    return taken;
}

static uint64_t get_number(Reader *reader)
{
    uint64_t number = 0;
    for (size_t place = 0; require(reader, place < MOST_DIGITS); place++) {
        const uint8_t *digit = take(reader, 1);
        if (!digit)
            break;
        number |= (uint64_t)(*digit % MORE_DIGITS) << (place * DIGIT_BITS);
        if (*digit < MORE_DIGITS)
            return number;
    }
    return 0;
}

static uint64_t get_signed(Reader *reader)
{
    uint64_t number = get_number(reader);
    return number % 2 ? ~(number >> 1) : number >> 1;
}

static float get_magnitude(Reader *reader)
{
    uint64_t number = get_number(reader);
    uint32_t bits = require(reader, number < float_bits(INFINITY)) ? (uint32_t)number : 0;
    float magnitude;
    memcpy(&magnitude, &bits, sizeof magnitude);
    return magnitude;
}

static const char *get_string(Reader *reader, Arena *arena)
{
    uint64_t length = get_number(reader);
    const uint8_t *characters = take(reader, length);
    if (!characters || !require(reader, !memchr(characters, 0, length)))
        return "";
    return arena_strndup(arena, (const char *)characters, length);
}

static void get_digest(Digest *digest, Reader *reader)
{
    const uint8_t *bytes = take(reader, DIGEST_SIZE);
    if (bytes)
        memcpy(digest->bytes, bytes, DIGEST_SIZE);
}

static void get_histogram(Histogram *histogram, Reader *reader)
{
    histogram->extremes.least = 0 - get_magnitude(reader);
    histogram->extremes.greatest = get_magnitude(reader);
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        histogram->counts[bin] = get_number(reader);
}

/* So that a short file cannot ask for much memory. */
static bool has_room(const Reader *reader, uint64_t channels, uint64_t parts)
{
    size_t room = reader->rest.size;
    return channels <= room &&
           (!(parts & HAS_HISTOGRAMS) || channels <= room / SMALLEST_HISTOGRAM) &&
           (!(parts & HAS_MOMENTS) || moments_sum_count(channels) <= room / 2);
}

static void get_tensor(Statistics *statistics, Reader *reader)
{
    const char *name = get_string(reader, &statistics->arena);
    uint64_t axis = get_number(reader), channels = get_number(reader), parts = get_number(reader);
    require(reader, axis <= AXIS_LAST && (axis == AXIS_NONE ? channels == 1 : channels > 0));
    require(reader, parts > 0 && parts <= (HAS_HISTOGRAMS | HAS_MOMENTS));
    if (!require(reader, has_room(reader, channels, parts) && !statistics_find(statistics, name)))
        return;
    TensorStatistics *tensor = statistics_add(statistics, name, (ChannelAxis)axis, channels,
                                              parts & HAS_HISTOGRAMS, parts & HAS_MOMENTS);
    if (!tensor)
        return;
    for (size_t channel = 0; tensor->histograms && channel < channels; channel++)
        get_histogram(&tensor->histograms[channel], reader);
    if (!tensor->moments)
        return;
    tensor->moments->positions = get_number(reader);
    for (size_t i = 0; i < tensor->moments->count; i++) {
        tensor->moments->sums[i].whole = get_signed(reader);
        tensor->moments->sums[i].fraction = get_signed(reader);
    }
}

static Status check_preamble(Reader *reader, Error *error)
{
    const uint8_t *start = take(reader, MAGIC_SIZE);
    if (!start || memcmp(start, magic, MAGIC_SIZE) != 0)
        return fail(error, STATUS_INVALID, "not a file of statistics from --save-stats");
    uint64_t version = get_number(reader);
    if (!reader->is_spoilt && version != STATISTICS_VERSION)
        return fail(error, STATUS_UNSUPPORTED,
                    "its format has version %" PRIu64 ", and this build reads version %d", version,
                    STATISTICS_VERSION);
    return STATUS_OK;
}

Status statistics_decode_unchecked(Statistics *statistics, Bytes bytes, Error *error)
{
    *statistics = (Statistics){0};
    Reader reader = {.rest = bytes};
    TRY(check_preamble(&reader, error));
    get_digest(&statistics->model, &reader);
    get_digest(&statistics->samples, &reader);
    statistics->preprocessing = get_string(&reader, &statistics->arena);
    Shard *shard = &statistics->shard;
    shard->index = get_number(&reader);
    shard->count = get_number(&reader);
    require(&reader, shard->index >= 1 && shard->index <= shard->count);
    statistics->sample_count = get_number(&reader);
    uint64_t count = get_number(&reader);
    for (uint64_t i = 0; i < count && !reader.is_spoilt && !statistics->arena.failed; i++)
        get_tensor(statistics, &reader);
    TRY(arena_status(&statistics->arena, error));
    if (!require(&reader, reader.rest.size == 0))
        return fail(error, STATUS_INVALID, "the file is damaged: its contents make no sense");
    return STATUS_OK;
}

Status statistics_decode(Statistics *statistics, Bytes bytes, Error *error)
{
    *statistics = (Statistics){0};
    TRY(check_preamble(&(Reader){.rest = bytes}, error));
    Bytes body = {bytes.data, bytes.size - MIN(bytes.size, DIGEST_SIZE)};
    Digest checksum = digest_bytes(body);
    if (body.size == 0 || memcmp(checksum.bytes, body.data + body.size, DIGEST_SIZE) != 0)
        return fail(error, STATUS_INVALID, "the file is damaged or cut off: its checksum is wrong");
    return statistics_decode_unchecked(statistics, body, error);
}
