/* From bytes to protobuf-c's messages, within limits and without copying weights. */
#ifndef IO_WIRE_H
#define IO_WIRE_H

#include "base/arena.h"
#include "base/mapping.h"
#include "onnx.pb-c.h"

/* Protobuf's own limit on a message. */
#define MAX_MESSAGE_SIZE ((size_t)INT32_MAX)

/*
 * The message lives in the arena, but for its tensors' payloads, which point into `bytes`.
 * `mapping` is the file that holds those, or NULL.
 */
Status wire_unpack(ProtobufCMessage **message, Arena *arena,
                   const ProtobufCMessageDescriptor *descriptor, Bytes bytes,
                   const Mapping *mapping, Error *error);

/*
 * Finds an occurrence of a string or message field by its number, so that fields newer than the
 * installed schema can be read.
 */
bool wire_find_field(Bytes *contents, Arena *arena, const ProtobufCMessage *message,
                     unsigned number, size_t occurrence);

#endif
