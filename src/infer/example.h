/* Example sizes for a dynamic model, at which it can be run or its cost stated. */
#ifndef INFER_EXAMPLE_H
#define INFER_EXAMPLE_H

#include "infer/facts.h"
#include "infer/symbols.h"

typedef struct {
    int64_t batch;         /* the first axis of an input that has several */
    int64_t side;          /* any other of an input of rank 4 or more */
    int64_t length;        /* the rest */
    int64_t spread;        /* added for each further side or length, so that mixed-up axes show */
    const Bindings *named; /* wishes for single sizes, which go before those; may be NULL */
} SizeWishes;

/* A value for every dynamic input size, as near to the wishes as the model's conditions allow. */
Bindings facts_example_sizes(Arena *arena, const Facts *facts, SizeWishes wishes);

/* Printable: "batch=1, height=640". */
void text_append_bindings(Text *text, const Bindings *bindings);

#endif
