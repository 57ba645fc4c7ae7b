/* Adding nodes and constants under fresh names. These tolerate NULL as those of ir/edit.h do. */
#ifndef IR_BUILD_H
#define IR_BUILD_H

#include "ir/model.h"

typedef struct {
    Graph *graph;
    Node *before;     /* NULL appends */
    const char *stem; /* new names begin with it; may be NULL */
} Builder;

/* An array and its length, as two arguments. */
#define VALUES(...) (Value *[]){__VA_ARGS__}, COUNT_OF(((Value *[]){__VA_ARGS__}))
#define INTS(...) (const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__}))
#define FLOATS(...) (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__}))

/* The output of a new node: `BUILD(&builder, "Add", x, y)`. */
#define BUILD(builder, op_type, ...) build_value((builder), (op_type), VALUES(__VA_ARGS__))

/* New nodes go just before or after `node`, and are named after it. */
Builder builder_before(Node *node);
Builder builder_after(Node *node);

/* Has no outputs yet. */
Node *build_node(const Builder *builder, const char *op_type, Value *const *inputs, size_t count);
Value *build_output(Node *node);
Value *build_value(const Builder *builder, const char *op_type, Value *const *inputs, size_t count);

Value *build_cast(const Builder *builder, Value *value, ElementType type);
/* The node's output now comes from a new node, which reads what the node makes instead. */
Node *build_after(Node *node, size_t index, const char *op_type);
void build_cast_after(Node *node, size_t index, ElementType type);

/* Initializers; `role` ends the name. */
Value *build_constant(const Builder *builder, const char *role, const Tensor *tensor);
Value *build_scalar(const Builder *builder, const char *role, ElementType type, double value);
Value *build_ints(const Builder *builder, const char *role, const int64_t *values, size_t count);

/* For setting attributes on what BUILD made. */
static inline Node *producer_of(const Value *value)
{
    return value ? value->producer : NULL;
}

#endif
