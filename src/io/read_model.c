#include "io/identify.h"
#include "io/io.h"
#include "io/reader.h"

enum { FIRST_IR_WITH_OPSETS = 3, READING_ATTEMPTS = 10 };

static OpsetList read_opsets(Arena *arena, Onnx__OperatorSetIdProto *const *protos, size_t count)
{
    OpsetList opsets = {0};
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, &opsets,
                    (Opset){plain_domain(protos[i]->domain), protos[i]->version, protos[i]});
    return opsets;
}

static Status read_defaults(Function *function, Reader *reader, const Onnx__FunctionProto *proto,
                            Error *error)
{
    Arena *arena = reader->arena;
    Bytes bytes;
    for (size_t i = 0; wire_find_field(&bytes, arena, &proto->base, FUNCTION_DEFAULTS_FIELD, i);
         i++) {
        ProtobufCMessage *message;
        TRY(wire_unpack(&message, arena, &onnx__attribute_proto__descriptor, bytes, NULL, error));
        const Onnx__AttributeProto *stored = (const Onnx__AttributeProto *)message;
        /* A graph needs a node to own it, so as a default it is only written back. */
        Attribute attribute = {.name = or_empty(stored->name), .origin = stored};
        if (!stored->g && stored->n_graphs == 0)
            TRY(read_attribute(&attribute, reader, stored, error));
        VECTOR_PUSH(arena, &function->defaults, attribute);
    }
    return STATUS_OK;
}

static Status read_function(Reader *reader, const Onnx__FunctionProto *proto, Error *error)
{
    Arena *arena = reader->arena;
    Function *function = ARENA_NEW(arena, Function);
    if (!function)
        return fail_memory(error);
    function->name = or_empty(proto->name);
    function->domain = plain_domain(proto->domain);
    function->overload = read_newer_string(arena, &proto->base, FUNCTION_OVERLOAD_FIELD);
    function->opsets = read_opsets(arena, proto->opset_import, proto->n_opset_import);
    function->origin = proto;
    TRY(read_defaults(function, reader, proto, error));
    TRY(read_function_body(&function->body, reader, proto, error));
    function->body->function = function;
    model_add_function(reader->model, function);
    return STATUS_OK;
}

static Status read_model(Reader *reader, Bytes bytes, Error *error)
{
    Model *model = reader->model;
    ProtobufCMessage *message;
    TRY(wire_unpack(&message, reader->arena, &onnx__model_proto__descriptor, bytes, reader->file,
                    error));
    const Onnx__ModelProto *proto = (const Onnx__ModelProto *)message;
    if (!proto->graph)
        return fail(error, STATUS_INVALID, "has no graph: it is cut off, or not an ONNX model");
    /* The imports follow the graph, so a file can end between them and still parse. */
    if (proto->n_opset_import == 0 && proto->ir_version >= FIRST_IR_WITH_OPSETS)
        return fail(error, STATUS_INVALID, "imports no opset: it is cut off or incomplete");
    model->origin = proto;
    model->ir_version = proto->ir_version;
    model->producer_name = or_empty(proto->producer_name);
    model->producer_version = or_empty(proto->producer_version);
    model->opsets = read_opsets(reader->arena, proto->opset_import, proto->n_opset_import);
    for (size_t i = 0; i < proto->n_metadata_props; i++) {
        const Onnx__StringStringEntryProto *entry = proto->metadata_props[i];
        VECTOR_PUSH(reader->arena, &model->metadata,
                    (Metadata){or_empty(entry->key), or_empty(entry->value), entry});
    }
    TRY(read_graph(&model->graph, reader, proto->graph, error));
    for (size_t i = 0; i < proto->n_functions; i++)
        TRY(read_function(reader, proto->functions[i], error));
    return model_status(model, error);
}

static Status decode(Model *model, Bytes bytes, Error *error)
{
    Reader reader = {.arena = &model->arena, .model = model};
    reader.file = model->files.count > 0 ? model->files.items[0] : NULL;
    Status status = read_model(&reader, bytes, error);
    arena_free(&reader.scratch);
    if (status == STATUS_OK || status == STATUS_NO_MEMORY)
        return status;
    return identify_mistake(bytes, error);
}

static Status load(Model *model, const char *path, bool copies, Error *error)
{
    model->path = arena_strdup(&model->arena, path);
    Mapping *file = ARENA_NEW(&model->arena, Mapping);
    if (file)
        VECTOR_PUSH(&model->arena, &model->files, file);
    if (!file || model->arena.failed)
        return fail(error, STATUS_NO_MEMORY, "%s: out of memory", path);
    TRY((copies ? mapping_open_copy : mapping_open)(file, model->path, error));
    Status status = decode(model, file->bytes, error);
    TRY(model_require_unchanged(model, error));
    return status == STATUS_OK ? status : error_prefix(error, "%s", path);
}

static Status discard_on_failure(Model **model, Status status)
{
    if (status != STATUS_OK) {
        model_free(*model);
        *model = NULL;
    }
    return status;
}

/* If the model was replaced meanwhile, the side files may be those of the new one. */
static Status read_pair(Model **model, const char *path, bool copies, Error *error)
{
    for (int attempt = 0; attempt < READING_ATTEMPTS; attempt++) {
        TRY(model_new(model, 0, error));
        TRY(discard_on_failure(model, load(*model, path, copies, error)));
        if ((*model)->files.count == 1 || mapping_is_file((*model)->files.items[0], path))
            return STATUS_OK;
        discard_on_failure(model, STATUS_IO);
    }
    return fail(error, STATUS_IO, "%s: keeps being replaced while it is read", path);
}

Status model_read(Model **model, const char *path, Error *error)
{
    return read_pair(model, path, false, error);
}

Status model_read_copy(Model **model, const char *path, Error *error)
{
    return read_pair(model, path, true, error);
}

Status model_decode(Model **model, Bytes bytes, Error *error)
{
    TRY(model_new(model, 0, error));
    return discard_on_failure(model, decode(*model, bytes, error));
}
