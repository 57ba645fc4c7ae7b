/*
 * What an operator's inference function is written with.
 *
 * A function reads facts about the inputs and states facts about the outputs; an output that it
 * leaves alone is unknown. Every helper is safe on an absent input, an index out of range, an
 * unknown or wrong rank and a failed arena, and none returns NULL unless it says so.
 *
 * When all inputs are constant and the outputs small, the engine adds the contents by itself.
 */
#ifndef INFER_RULE_H
#define INFER_RULE_H

#include "infer/facts.h"
#include "ir/attribute.h"
#include "ir/query.h"

typedef struct Engine Engine;

struct Inference {
    const Node *node; /* in a function, with the caller's attributes filled in */
    int64_t opset;    /* of the node's domain */
    Arena *arena;     /* lives as long as the facts */
    Engine *engine;
};

typedef void InferFunction(Inference *in);

/* A shape in the making. A zeroed one has an unknown rank. */
typedef struct {
    bool has_rank;
    size_t rank;
    const Expr *dims[MAX_RANK];
} Shape;

/* Integers from an input or an attribute. `count` is 0 unless `known`. */
typedef struct {
    bool given; /* the input or the attribute is there */
    bool known; /* so is its length; an item that is not known is a fresh symbol */
    size_t count;
    const Expr *const *items;
} ExprList;

typedef struct {
    bool given;
    bool known; /* every item is a number */
    size_t count;
    const int64_t *items;
} IntList;

/* As an input's index: only the attribute is read. */
#define NO_INPUT SIZE_MAX

/* Inputs */

const Fact *infer_input(Inference *in, size_t input);
bool infer_has_input(const Inference *in, size_t input);
ElementType infer_element(Inference *in, size_t input);
Shape infer_shape(Inference *in, size_t input);
/* Always of that rank: fresh sizes if the input's is unknown, and a conflict too if it differs. */
Shape infer_ranked(Inference *in, size_t input, size_t rank);
/* A negative axis counts from the end. A fresh symbol when there is no such size. */
const Expr *infer_dim(Inference *in, size_t input, int64_t axis);
/* Readable contents, or NULL. */
const Tensor *infer_constant(Inference *in, size_t input);

/* From the input if that is present, otherwise from the attribute, whose name may be NULL. */
ExprList infer_list(Inference *in, size_t input, const char *attribute);
IntList infer_ints(Inference *in, size_t input, const char *attribute);
/* The only element of an integer input, or of a constant float one, truncated; else NULL. */
const Expr *infer_scalar(Inference *in, size_t input);
/* The same when it is a number. */
bool infer_int(int64_t *value, Inference *in, size_t input);

/* Counts a negative axis from the end. One that is out of range is a conflict. */
bool infer_axis(size_t *axis, Inference *in, int64_t given, size_t rank);
/* The same for one of a list that may not repeat an axis. `seen` gains its bit. */
bool infer_distinct_axis(size_t *axis, uint64_t *seen, Inference *in, int64_t given, size_t rank);
/* Sets a bit for each axis. False if they are not known, or after a conflict. */
bool infer_axes(uint64_t *mask, Inference *in, IntList given, size_t rank);

static inline bool has_axis(uint64_t mask, size_t axis)
{
    return mask >> axis & 1;
}

/* Sizes */

const Expr *infer_number(Inference *in, int64_t value);
/* A fresh size, 0 or more, that we cannot work out. */
const Expr *infer_unknown(Inference *in);
/* A fresh size that the contents of a tensor decide. `most` may be NULL. */
const Expr *infer_data_size(Inference *in, int64_t least, const Expr *most);
/* An item of a list, or NULL, as a size: fresh unless it is proven not to be negative. */
const Expr *infer_as_size(Inference *in, const Expr *value);
/* Of the sizes from axis `first` up to, but not including, `end`; fresh without a rank. */
const Expr *infer_product(Inference *in, const Shape *shape, size_t first, size_t end);

/* Shapes. Growing past MAX_RANK, or touching an axis that is not there, loses the rank. */

/* An initializer list of sizes: `SHAPE(batch, infer_number(in, 4))`. */
#define SHAPE(...)                                                                                 \
    shape_of((const Expr *[]){__VA_ARGS__}, COUNT_OF(((const Expr *[]){__VA_ARGS__})))

Shape shape_of(const Expr *const *dims, size_t rank);
Shape shape_scalar(void);
Shape shape_of_fact(const Fact *fact);
void shape_set(Shape *shape, size_t axis, const Expr *size);
void shape_append(Shape *shape, const Expr *size);
void shape_insert(Shape *shape, size_t axis, const Expr *size);
void shape_remove(Shape *shape, size_t axis);
/* Appends the sizes of `from` between two axes; `end` is clamped to its rank. */
void shape_extend(Shape *shape, const Shape *from, size_t first, size_t end);

Shape infer_unknown_shape(Inference *in, size_t rank);
/* The sizes that an input or an attribute lists, as ConstantOfShape reads them. */
Shape infer_listed_shape(Inference *in, size_t input, const char *attribute);

/* Demands. What cannot hold is a conflict, and what may not hold is a condition. */

/* The size that both must be. State only what every runtime enforces: it is taken as true. */
const Expr *infer_same(Inference *in, const Expr *a, const Expr *b);
/* The same for a size of each of two inputs, which lets a conflict point at them. */
const Expr *infer_same_dims(Inference *in, size_t a, int64_t a_axis, size_t b, int64_t b_axis);
/* A run in which the size is less fails. */
void infer_at_least(Inference *in, const Expr *size, int64_t least);
/* `size` / `parts`, which must leave no remainder. */
const Expr *infer_exact_share(Inference *in, const Expr *size, const Expr *parts);
/* As NumPy does. */
Shape infer_broadcast(Inference *in, const Shape *a, const Shape *b);
Shape infer_broadcast_inputs(Inference *in);

/* The node can never run: "needs an input of rank 4, not 3". Its outputs lose their shapes. */
void infer_conflict(Inference *in, const char *format, ...) PRINTF_LIKE(2);

/* Outputs. An omitted one is ignored. */

/* A tensor. The element may be undefined, and the shape NULL or without a rank. */
void infer_output(Inference *in, size_t output, ElementType element, const Shape *shape);
/* The type and shape of an input, without its contents. */
void infer_output_like(Inference *in, size_t output, size_t input);
/* Any fact, which must live in the arena. NULL is unknown. */
void infer_output_fact(Inference *in, size_t output, const Fact *fact);

/* Facts, for sequences and optionals */

const Fact *infer_tensor_fact(Inference *in, ElementType element, const Shape *shape);
/* An arena copy: `infer_fact(in, (Fact){.kind = TYPE_SEQUENCE, .item = item})`. */
const Fact *infer_fact(Inference *in, Fact fact);
/* What a type says, with a fresh symbol for each size that is not a number. Accepts NULL. */
const Fact *infer_type_fact(Inference *in, const Type *type);
/* What holds for a value that is one or the other. */
const Fact *infer_either(Inference *in, const Fact *a, const Fact *b);
/* An `item` that describes both at once. Where they differ, its size is infer_varying. */
const Fact *infer_common(Inference *in, const Fact *a, const Fact *b);
/* Only for an `item`: a size that may differ from member to member. */
const Expr *infer_varying(Inference *in);
/* One member of a sequence with that `item`: each varying size is made fresh. Accepts NULL. */
const Fact *infer_member(Inference *in, const Fact *item);
/* Infers a subgraph that runs any number of times. Read its outputs with infer_value. */
void infer_body(Inference *in, const Graph *body, const Fact *const *inputs, size_t count);
const Fact *infer_value(Inference *in, const Value *value);

#endif
