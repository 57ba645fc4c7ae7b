/* What inference proves about each value of a model. */
#ifndef INFER_FACTS_H
#define INFER_FACTS_H

#include "infer/expr.h"
#include "infer/op.h"
#include "ir/model.h"

typedef struct Fact Fact;

struct Fact {
    TypeKind kind;
    ElementType element;
    bool has_rank;
    size_t rank;
    const Expr *const *dims;     /* none is NULL; a size that is not known is a fresh symbol */
    const Expr *const *elements; /* of a small integer tensor, or NULL */
    const Tensor *constant;      /* its contents on every run, when stored or cheap; or NULL */
    const Fact *item;            /* of a sequence or an optional, or NULL */
};

typedef struct Facts Facts;

/* Only memory can fail it. Conflicts and unknown operators are among the facts. */
Status facts_infer(Facts **facts, const Model *model, Error *error);
/* Infers again if the model was edited since, or if `*facts` is NULL. */
Status facts_refresh(Facts **facts, const Model *model, Error *error);
/* Accepts NULL. A tensor taken from a fact dies with the facts unless it is an initializer. */
void facts_free(Facts *facts);

/* Never NULL: nothing is known about an omitted input or about a value made since. */
const Fact *fact_of(const Facts *facts, const Value *value);

/* Whether every size is a number; `dims` has room for MAX_RANK. */
bool fact_static_shape(int64_t *dims, const Fact *fact);
/* Whether it has no elements. Input sizes are taken to be at least 1. */
Answer fact_is_empty(const Fact *fact);
bool fact_depends_on_data(const Fact *fact);

/* Printable: "float32[batch,3,height,width]", and the bracketed part alone. */
void text_append_fact(Text *text, const Fact *fact);
void text_append_shape(Text *text, const Fact *fact);

#endif
