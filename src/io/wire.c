/*
 * protobuf-c copies every payload, recurses without bound, cuts a string at a NUL and fails without
 * a reason. So the bytes are walked once first. The walk checks them and copies all but the
 * payloads to a skeleton, which protobuf-c unpacks; the payloads are then attached where they lie.
 */
#include "io/wire.h"

#include "base/text.h"
#include "ir/model.h"

enum {
    FLOAT_DATA_FIELD = 4,
    RAW_DATA_FIELD = 9,
    LENGTH_SIZE = 5,
    MAX_MESSAGE_DEPTH = 4 * MAX_GRAPH_DEPTH,
    MAX_MESSAGES = 12 * MAX_NODES,
};

typedef struct {
    uint64_t number;
    unsigned wire_type;
    size_t tag_size;
    Bytes whole;    /* from the tag on */
    Bytes contents; /* of a field with a length */
} Field;

typedef enum { FIELD_READ, FIELD_CUT_OFF, FIELD_DAMAGED } FieldResult;

/* Stands in the skeleton as a tensor's raw_data. */
typedef struct {
    Bytes payload;
    uint64_t field_number;
} Placeholder;

typedef struct {
    Bytes file;
    const Mapping *mapping;
    Text skeleton;
    size_t messages, nodes, depth, graph_depth;
} Walk;

static void skip(Bytes *rest, size_t size)
{
    rest->data += size;
    rest->size -= size;
}

static FieldResult read_varint(uint64_t *value, Bytes *rest)
{
    *value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        if (rest->size == 0)
            return FIELD_CUT_OFF;
        uint8_t byte = rest->data[0];
        skip(rest, 1);
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return FIELD_READ;
    }
    return FIELD_DAMAGED;
}

static FieldResult read_size(uint64_t *size, Bytes *rest, unsigned wire_type)
{
    uint64_t ignored;
    *size = 0;
    switch (wire_type) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        return read_varint(&ignored, rest);
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        return read_varint(size, rest);
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        *size = sizeof(uint32_t);
        return FIELD_READ;
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        *size = sizeof(uint64_t);
        return FIELD_READ;
    default:
        return FIELD_DAMAGED;
    }
}

static FieldResult read_field(Field *field, Bytes *rest)
{
    *field = (Field){.whole = *rest};
    uint64_t tag;
    FieldResult result = read_varint(&tag, rest);
    if (result != FIELD_READ)
        return result;
    field->number = tag >> 3;
    field->wire_type = tag & 7;
    field->tag_size = field->whole.size - rest->size;
    uint64_t size;
    result = read_size(&size, rest, field->wire_type);
    if (field->number == 0 || tag > UINT32_MAX || size > MAX_MESSAGE_SIZE)
        return FIELD_DAMAGED;
    field->contents = (Bytes){rest->data, size};
    if (result != FIELD_READ || size > rest->size)
        return result == FIELD_READ ? FIELD_CUT_OFF : result;
    skip(rest, size);
    field->whole.size -= rest->size;
    return FIELD_READ;
}

static Status fail_on_field(const Walk *walk, const Field *field, FieldResult result, Error *error)
{
    size_t offset = (size_t)(field->whole.data - walk->file.data);
    if (result == FIELD_DAMAGED || walk->depth > 1) {
        error_set(error, STATUS_INVALID, "is damaged at byte %zu", offset);
        return error_hint(error, "download or export it again, and copy it as binary, not as text");
    }
    size_t needed = walk->file.size + 1;
    if (field->contents.data)
        needed =
            MAX(needed, (size_t)(field->contents.data - walk->file.data) + field->contents.size);
    error_set(error, STATUS_INVALID, "is cut off: it has %zu bytes of at least %zu",
              walk->file.size, needed);
    error_hint(error, "download or export it again");
    return STATUS_INVALID;
}

/* Floats in one packed run have the layout of raw data, so they too can stay in the file. */
static bool has_one_run_of_floats(Bytes tensor)
{
    size_t runs = 0;
    Field field;
    while (tensor.size > 0 && read_field(&field, &tensor) == FIELD_READ) {
        bool is_floats = field.number == FLOAT_DATA_FIELD;
        if (field.number == RAW_DATA_FIELD || (is_floats && field.contents.size % sizeof(float)))
            return false;
        runs += is_floats;
    }
    return runs == 1;
}

static void append_placeholder(Walk *walk, const Field *field)
{
    Placeholder placeholder = {field->contents, field->number};
    uint8_t header[] = {RAW_DATA_FIELD << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                        sizeof placeholder};
    text_append_bytes(&walk->skeleton, header, sizeof header);
    text_append_bytes(&walk->skeleton, &placeholder, sizeof placeholder);
    /* Reading the header before a payload made much of the payload resident too. */
    if (walk->mapping)
        mapping_release(walk->mapping, field->whole);
}

static Status walk_message(Walk *walk, const ProtobufCMessageDescriptor *descriptor, Bytes rest,
                           Error *error);

/* The new length is known only afterwards, so it is written as a varint of fixed width. */
static Status walk_nested(Walk *walk, const ProtobufCMessageDescriptor *descriptor,
                          const Field *field, Error *error)
{
    text_append_bytes(&walk->skeleton, field->whole.data, field->tag_size);
    text_append_bytes(&walk->skeleton, (uint8_t[LENGTH_SIZE]){0}, LENGTH_SIZE);
    size_t start = walk->skeleton.length;
    TRY(walk_message(walk, descriptor, field->contents, error));
    TRY(text_status(&walk->skeleton, error));
    size_t length = walk->skeleton.length - start;
    uint8_t *slot = (uint8_t *)walk->skeleton.data + start - LENGTH_SIZE;
    for (size_t i = 0; i < LENGTH_SIZE; i++, length >>= 7)
        slot[i] = (length & 0x7F) | (i + 1 < LENGTH_SIZE ? 0x80 : 0);
    return STATUS_OK;
}

static Status check_limits(const Walk *walk, Error *error)
{
    if (walk->graph_depth > MAX_GRAPH_DEPTH + 1 || walk->depth > MAX_MESSAGE_DEPTH)
        return fail(error, STATUS_UNSUPPORTED, "nests subgraphs or types past the limit of %d deep",
                    MAX_GRAPH_DEPTH);
    if (walk->nodes > MAX_NODES)
        return fail(error, STATUS_UNSUPPORTED, "is past the limit of %d nodes", MAX_NODES);
    if (walk->messages > MAX_MESSAGES)
        return fail(error, STATUS_UNSUPPORTED,
                    "is past the limit of %d nodes, attributes, tensors and sizes together",
                    MAX_MESSAGES);
    return STATUS_OK;
}

static Status walk_fields(Walk *walk, const ProtobufCMessageDescriptor *descriptor, Bytes rest,
                          Error *error)
{
    bool is_tensor = descriptor == &onnx__tensor_proto__descriptor;
    bool lifts_floats = is_tensor && has_one_run_of_floats(rest);
    uint64_t seen = 0;
    while (rest.size > 0) {
        Field field;
        FieldResult result = read_field(&field, &rest);
        if (result != FIELD_READ)
            return fail_on_field(walk, &field, result, error);
        const ProtobufCFieldDescriptor *known = NULL;
        if (field.wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
            known = protobuf_c_message_descriptor_get_field(descriptor, (unsigned)field.number);
        if (known && known->type == PROTOBUF_C_TYPE_STRING &&
            memchr(field.contents.data, '\0', field.contents.size))
            return fail(error, STATUS_UNSUPPORTED, "has a NUL byte in the %s of a %s, at byte %td",
                        known->name, descriptor->short_name, field.whole.data - walk->file.data);
        if (known && known->type == PROTOBUF_C_TYPE_MESSAGE) {
            /* No writer repeats a single message, and merging the copies takes quadratic time. */
            uint64_t bit = (uint64_t)1 << (known - descriptor->fields) % 64;
            if (known->label != PROTOBUF_C_LABEL_REPEATED && seen & bit)
                return fail_on_field(walk, &field, FIELD_DAMAGED, error);
            seen |= bit;
            TRY(walk_nested(walk, known->descriptor, &field, error));
        } else if (known && is_tensor &&
                   field.number == (lifts_floats ? FLOAT_DATA_FIELD : RAW_DATA_FIELD)) {
            append_placeholder(walk, &field);
        } else {
            text_append_bytes(&walk->skeleton, field.whole.data, field.whole.size);
        }
    }
    return STATUS_OK;
}

static Status walk_message(Walk *walk, const ProtobufCMessageDescriptor *descriptor, Bytes rest,
                           Error *error)
{
    bool is_graph = descriptor == &onnx__graph_proto__descriptor;
    walk->messages++;
    walk->nodes += descriptor == &onnx__node_proto__descriptor;
    walk->depth++;
    walk->graph_depth += is_graph;
    TRY(check_limits(walk, error));
    TRY(walk_fields(walk, descriptor, rest, error));
    walk->depth--;
    walk->graph_depth -= is_graph;
    return STATUS_OK;
}

/* The pointers that a string or message field holds. */
static void *const *field_items(size_t *count, const ProtobufCMessage *message,
                                const ProtobufCFieldDescriptor *field)
{
    const void *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        *count = *(const size_t *)quantifier;
        return *(void *const *const *)member;
    }
    bool is_oneof = field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
    *count = (!is_oneof || *(const uint32_t *)quantifier == field->id) && *(void *const *)member;
    return member;
}

static void attach_payload(Onnx__TensorProto *tensor)
{
    Placeholder placeholder;
    if (!tensor->has_raw_data || tensor->raw_data.len != sizeof placeholder)
        return;
    memcpy(&placeholder, tensor->raw_data.data, sizeof placeholder);
    void *data = (void *)placeholder.payload.data;
    tensor->has_raw_data = placeholder.field_number == RAW_DATA_FIELD;
    tensor->raw_data = (ProtobufCBinaryData){0};
    if (tensor->has_raw_data) {
        tensor->raw_data = (ProtobufCBinaryData){placeholder.payload.size, data};
    } else {
        tensor->float_data = data;
        tensor->n_float_data = placeholder.payload.size / sizeof(float);
    }
}

static void attach_payloads(ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *descriptor = message->descriptor;
    if (descriptor == &onnx__tensor_proto__descriptor)
        attach_payload((Onnx__TensorProto *)message);
    for (size_t i = 0; i < descriptor->n_fields; i++) {
        if (descriptor->fields[i].type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        size_t count;
        void *const *items = field_items(&count, message, &descriptor->fields[i]);
        for (size_t j = 0; j < count; j++)
            attach_payloads(items[j]);
    }
}

static void *allocate(void *arena, size_t size)
{
    return arena_alloc(arena, size, 1);
}

static void keep(void *arena, void *block)
{
    (void)arena, (void)block;
}

static Status unpack(ProtobufCMessage **message, Arena *arena,
                     const ProtobufCMessageDescriptor *descriptor, Walk *walk, Error *error)
{
    if (walk->file.size > MAX_MESSAGE_SIZE) {
        error_set(error, STATUS_UNSUPPORTED, "is past the limit of 2 GiB for one file");
        error_hint(error, "export it with its weights as external data");
        return STATUS_UNSUPPORTED;
    }
    TRY(walk_message(walk, descriptor, walk->file, error));
    TRY(text_status(&walk->skeleton, error));
    ProtobufCAllocator allocator = {allocate, keep, arena};
    *message = protobuf_c_message_unpack(descriptor, &allocator, walk->skeleton.length,
                                         (const uint8_t *)text_string(&walk->skeleton));
    TRY(arena_status(arena, error));
    if (!*message)
        return fail(error, STATUS_INVALID, "is damaged: its fields do not fit ONNX's schema");
    attach_payloads(*message);
    return STATUS_OK;
}

Status wire_unpack(ProtobufCMessage **message, Arena *arena,
                   const ProtobufCMessageDescriptor *descriptor, Bytes bytes,
                   const Mapping *mapping, Error *error)
{
    Walk walk = {.file = bytes, .mapping = mapping};
    Status status = unpack(message, arena, descriptor, &walk, error);
    text_free(&walk.skeleton);
    return status;
}

static bool find_known_field(Bytes *contents, Arena *arena, const ProtobufCMessage *message,
                             const ProtobufCFieldDescriptor *field, size_t occurrence)
{
    size_t count;
    void *const *items = field_items(&count, message, field);
    if (occurrence >= count)
        return false;
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        *contents = (Bytes){items[occurrence], strlen(items[occurrence])};
        return true;
    }
    uint8_t *packed = arena_alloc(arena, protobuf_c_message_get_packed_size(items[occurrence]), 1);
    if (packed)
        *contents = (Bytes){packed, protobuf_c_message_pack(items[occurrence], packed)};
    return packed != NULL;
}

bool wire_find_field(Bytes *contents, Arena *arena, const ProtobufCMessage *message,
                     unsigned number, size_t occurrence)
{
    const ProtobufCFieldDescriptor *known =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    if (known)
        return find_known_field(contents, arena, message, known, occurrence);
    for (size_t i = 0; i < message->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
        if (field->tag != number || field->wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED ||
            occurrence-- > 0)
            continue;
        uint64_t length;
        *contents = (Bytes){field->data, field->len};
        return read_varint(&length, contents) == FIELD_READ;
    }
    return false;
}
