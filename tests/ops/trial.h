/*
 * Trials: random nodes, held against ONNX Runtime.
 *
 * A family writes one valid node, or a few, for a random opset. The model is
 * run, and the run must agree with the inferred shapes, both with static and with symbolic inputs;
 * with the evaluator; and with a run of the model after it is converted to a later opset.
 */
#ifndef TESTS_OPS_TRIAL_H
#define TESTS_OPS_TRIAL_H

#include <inttypes.h>

#include "base/random.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { LONGEST_LIST = 64 };

typedef struct {
    size_t count;
    int64_t items[LONGEST_LIST];
} List;

#define LIST(...) ((List){COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})

typedef struct {
    Random random;
    int opset;
    bool is_open;      /* sizes may stay unknown although the inputs are static */
    bool is_evaluated; /* the evaluator must compute it */
    Text source;
    Text operands, attributes; /* of the node being written */
    size_t names;
} Trial;

typedef struct {
    void (*write)(Trial *trial);
    int since; /* the first opset to try */
} Family;

/* How many to make of each kind: the variable TRIALS, if it is set. */
uint64_t trial_count(void);
void run_trials(const Family *family);

int64_t pick(Trial *trial, int64_t low, int64_t high);
bool flip(Trial *trial);
/* One of the words. */
const char *choose(Trial *trial, const char *words);
List pick_list(Trial *trial, size_t count, int64_t low, int64_t high);
/* Of small sizes. */
List pick_shape(Trial *trial, int64_t least_rank, int64_t greatest_rank);
/* One that broadcasts to `shape`. */
List pick_narrower(Trial *trial, List shape);
/* Distinct axes, in any order. */
List pick_axes(Trial *trial, size_t count, size_t rank);
/* The axis, perhaps counted from the end where the opset allows that. */
int64_t spell_axis(Trial *trial, int64_t axis, size_t rank);
List spell_axes(Trial *trial, List axes, size_t rank);

List list_join(List first, List second);
int64_t list_product(List list);
/* "1,2,3" */
const char *list_text(List list);

/* Each adds the node's next input. Data is an input of the model, with random contents. */
void add_data(Trial *trial, const char *type, List shape);
void add_weight(Trial *trial, List shape);
void add_constant(Trial *trial, const char *type, List shape, List values);
void add_ints(Trial *trial, List values);
void add_scalar(Trial *trial, const char *type, double value);
void add_name(Trial *trial, const char *name);
/* An input from that opset on, and an attribute before. */
void add_argument(Trial *trial, const char *name, List values, int since);
void add_attribute(Trial *trial, const char *format, ...) PRINTF_LIKE(2);
void add_list_attribute(Trial *trial, const char *name, List values);

/* Ends the node, and returns the name of its first output. */
const char *add_node(Trial *trial, const char *op_type, size_t outputs);

#endif
