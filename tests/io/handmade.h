/* Protobuf bytes written by hand, for files that our own writer would never make. */
#ifndef TESTS_IO_HANDMADE_H
#define TESTS_IO_HANDMADE_H

#include "ir/model.h"

enum { GRAPH_NODE = 1, GRAPH_INITIALIZER = 5, MODEL_GRAPH = 7, MODEL_FUNCTION = 25 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_NAME = 3, NODE_OP_TYPE = 4, NODE_ATTRIBUTE = 5 };
enum { TENSOR_DIMS = 1, TENSOR_TYPE = 2, TENSOR_NAME = 8, TENSOR_RAW = 9, TENSOR_EXTERNAL = 13 };

#define LITERAL(string) ((Bytes){(const uint8_t *)(string), sizeof(string) - 1})
#define JOIN(...) join((Bytes[]){__VA_ARGS__}, COUNT_OF(((Bytes[]){__VA_ARGS__})))

Bytes join(const Bytes *parts, size_t count);
Bytes number_field(unsigned number, uint64_t value);
Bytes bytes_field(unsigned number, Bytes contents);
Bytes string_field(unsigned number, const char *string);

/* IR version 8 and opset 17 around the fields of a graph. */
Bytes model_around(Bytes graph);
/* The initializer "w" with one size, and whatever `data` adds. */
Bytes initializer(ElementType type, uint64_t size, Bytes data);

/* These fail the test if they fail. The model is freed after it. */
Model *decoded(Bytes bytes);
Bytes encoded(const Model *model);

#endif
