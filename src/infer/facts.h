/* What inference proves about each value of a model. */
#ifndef INFER_FACTS_H
#define INFER_FACTS_H

#include "infer/expr.h"
#include "infer/op.h"
#include "ir/model.h"

/* Tensors of more elements than this carry no symbolic ones. */
enum { MAX_ELEMENTS = 64 };

typedef struct Fact Fact;

/* A size that was cast to a float and perhaps scaled. The denominator is positive. */
typedef struct {
    const Expr *numerator;
    int64_t denominator;
} Ratio;

struct Fact {
    TypeKind kind;
    ElementType element;
    bool has_rank;
    size_t rank;
    const Expr *const *dims;     /* none is NULL; a size that is not known is a fresh symbol */
    const Expr *const *elements; /* of a small integer or bool tensor, or NULL */
    const Ratio *ratios;         /* of a small float tensor computed from sizes, or NULL */
    const Tensor *constant;      /* its contents on every run, when stored or cheap; or NULL */
    const Fact *item;            /* of a sequence or an optional, or NULL */
    const Expr *length;          /* of a sequence, or NULL; an optional's is 0 or 1 */
    const Fact *const *members;  /* of a sequence whose length is a number, or NULL */
};

typedef struct Facts Facts;

/* Only memory can fail it. Conflicts and unknown operators are among the facts. */
Status facts_infer(Facts **result, const Model *model, Error *error);
/* Infers again if the model was edited since, or if `*facts` is NULL. */
Status facts_refresh(Facts **facts, const Model *model, Error *error);
/* Whether the questions asked since, which may build expressions, found their memory. */
Status facts_status(const Facts *facts, Error *error);
/* Accepts NULL. A tensor taken from a fact dies with the facts unless it is an initializer. */
void facts_free(Facts *facts);

/* Never NULL: nothing is known about an omitted input or about a value made since. */
const Fact *fact_of(const Facts *facts, const Value *value);

/* Whether its kind is known, and for a tensor its element type and its rank. */
bool fact_is_complete(const Fact *fact);
/* Whether every size is a number; `dims` has room for MAX_RANK. */
bool fact_static_shape(int64_t *dims, const Fact *fact);
/* Whether it has that many elements on every run. `count` may be NULL. */
bool fact_static_count(size_t *count, const Fact *fact);
/* Whether both have the same rank and sizes. */
Answer fact_same_shape(const Fact *a, const Fact *b);
/* Whether it has no elements. Input sizes are taken to be at least 1. */
Answer fact_is_empty(const Fact *fact);
bool fact_depends_on_data(const Fact *fact);

/* The name by which a declared size is equal to others; NULL for a number, "?" and the like. */
const char *dimension_name(const Dimension *dimension);
/* What a dynamic size of an input is called when it has no such name: "images_dim2". */
const char *unnamed_size_name(Arena *arena, const Value *input, size_t axis);

/* Printable: "float32[batch,3,height,width]", and the bracketed part alone. */
void text_append_fact(Text *text, const Fact *fact);
void text_append_shape(Text *text, const Fact *fact);

#endif
